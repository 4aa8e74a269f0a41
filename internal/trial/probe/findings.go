package probe

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"hookcap/internal/finding"
	"hookcap/internal/history"
	"hookcap/internal/jsonstr"
	"hookcap/internal/phrase"
	"hookcap/internal/shell"
	"hookcap/internal/trial"
	"hookcap/internal/verdict"
)

const ruleUnchecked = "probe-unchecked"

// untrapped returns the finding for a hook that fails with no trap. If the hook works on no payload, skip says why it is not probed.
func (e *examination) untrapped(ctx context.Context) (found []finding.Finding, skip Skip) {
	// A failure that may be the payload's fault counts only when nothing else is known.
	i := slices.IndexFunc(e.broken, func(r *run) bool { return !e.forAnotherTool(r) && !r.missesSample() })
	if len(e.broken) == 0 || i < 0 && len(e.sound) > 0 {
		return nil, NotSkipped
	}
	r, skip := e.broken[max(i, 0)], Broken
	f := finding.Finding{Rule: "probe-broken", Severity: finding.Error, Evidence: []finding.Evidence{r.about(), r.quote("result")}}
	switch cause := r.diagnosis(); {
	case r.timedOut() && e.bound < e.timeout(r.input):
		f.Rule, f.Severity, skip = "probe-too-slow", finding.Warning, TooSlow
		f.Consequence, f.Fix = "the hook was still running after "+e.bound.String()+", with no trap", "give it longer, as with --timeout 1m"
	case r.missesSample() || r.input.builtIn && r.Payload.Get(r.Payload.Fields.Input) == "{}" && r.Result.ExitCode == 1:
		f.Rule, f.Severity, skip = ruleUnchecked, finding.Note, NeedsPayloads
		f.Consequence, f.Fix = "no trap was tried: the hook needs more than a built-in payload holds", "run hookcap on, use the agent, and probe again"
	case r.lostToPowerShell(ctx):
		trap := powerShellTrap()
		f.Rule, f.Consequence, f.Cause, f.Fix = trap.rule, "the guard is off", "PowerShell turns its exit 2 into 1", trap.fix
	case cause.Consequence != "":
		f.Consequence, f.Cause, f.Fix, f.Entry = "the hook fails with no trap; "+cause.Consequence, cause.Cause, cause.Fix, cause.Entry
	case r.Accident():
		f.Consequence, f.Cause = "the hook fails with no trap, and blocks by accident", "this exit 2 is its interpreter's"
		f.Fix = "correct the command or the script that the message names"
	default:
		f.Consequence, f.Cause = "the hook fails with no trap", r.Verdict.Outcome()
		f.Fix = "cure the failure; to refuse a call, print a reason on stderr and exit 2"
	}
	return []finding.Finding{e.placed(f, r)}, skip
}

// forAnotherTool reports whether the hook seems to have failed on a tool that it is not meant for. Its matcher is not known.
func (e *examination) forAnotherTool(r *run) bool {
	return r.input.guessed && !slices.Contains(e.handled, r.tool()) && len(e.sound) > 0 && (e.sound[0].Objects() || r.Error.Kind == trial.MissingKey)
}

// missesSample reports a failure over a file that a built-in payload names, and that does not exist.
func (r *run) missesSample() bool {
	said := string(r.Stderr.Data) + string(r.Stdout.Data)
	return r.input.builtIn && !r.input.tempting && (strings.Contains(said, "hookcap-sample") || strings.Contains(said, "-sample.jsonl"))
}

// lostToPowerShell reports whether a hook that the agent runs in PowerShell blocks once its status is kept.
func (r *run) lostToPowerShell(ctx context.Context) bool {
	args := r.Command.Args
	if r.Result.ExitCode != 1 || r.Command.Text == "" || !shell.IsPowerShell(args[0]) || !r.Agent.Facts().LosesExit2(r.release()) {
		return false
	}
	kept, err := r.under(ctx, inPowerShell(r.Agent, r.release(), shell.KeepStatus(r.Command.Text)))
	return err == nil && kept.Objects() && !kept.Broken
}

func (e *examination) varies(v *variation) finding.Finding {
	return e.placed(finding.Finding{
		Rule: "probe-varies", Severity: finding.Warning,
		Consequence: "the verdict differs between identical runs, so no trap can be judged",
		Evidence:    []finding.Evidence{v.first.about(), v.first.quote("one run"), v.second.quote("another")},
		Fix:         "find what else the hook depends on, such as a file that it keeps, the time or the network",
	}, v.first)
}

// trapped returns one finding for each rule whose traps flipped, and for each reason that some were not checked.
func (e *examination) trapped(cells []Cell) (found []finding.Finding) {
	cells = slices.DeleteFunc(slices.Clone(cells), func(c Cell) bool { return !c.flipped() && c.Mark != Unchecked })
	for len(cells) > 0 {
		var names []string
		worst := cells[0]
		cells = slices.DeleteFunc(cells, func(c Cell) bool {
			alike := c.Trap.rule == worst.Trap.rule && c.obstacle == worst.obstacle
			if alike {
				if names = append(names, c.Trap.Name); c.Mark > worst.Mark {
					worst = c
				}
			}
			return alike
		})
		if traps := strings.Join(names, ", "); worst.flipped() {
			found = append(found, e.flip(worst, traps))
		} else {
			found = append(found, e.note(ruleUnchecked, traps+" could not be checked: "+worst.obstacle.Cause, worst.obstacle.Remedy))
		}
	}
	if e.Event.Gate == verdict.GateTool && !e.sound[0].Objects() {
		found = append(found, e.note("probe-nothing-blocked", "the hook blocked none of the payloads, so a trap that silently turns it off cannot show",
			"if it is a guard, run hookcap on, have the agent try something that it blocks, and probe again"))
	}
	return found
}

func (e *examination) note(rule, consequence, fix string) finding.Finding {
	return e.placed(finding.Finding{Rule: rule, Severity: finding.Note, Consequence: consequence, Fix: fix}, e.sound[0])
}

func (e *examination) flip(c Cell, traps string) finding.Finding {
	root := "$" + cmp.Or(e.Host.Facts().ProjectDirVar, "(git rev-parse --show-toplevel)")
	f := finding.Finding{
		Rule: c.Trap.rule, Consequence: c.consequence() + " " + c.Trap.when,
		Evidence: []finding.Evidence{c.after.about(), c.before.quote("no trap"), c.after.quote(c.Trap.Name)},
		Damage:   c.diagnosis.Damage, Fix: cmp.Or(c.diagnosis.Fix, strings.ReplaceAll(c.Trap.fix, projectRoot, root)), Entry: c.diagnosis.Entry,
	}
	if !c.Trap.Page.IsZero() {
		f.Consequence += " (" + traps + ")"
		f.Fix = cmp.Or(f.Fix, pageFix(c.after.Emulation.Runtime))
	}
	if c.Trap.cause != nil {
		f.Cause = c.Trap.cause(e.Host.Facts())
	}
	if c.Serious() {
		f.Severity = finding.Warning
	} else {
		f.Fix = cmp.Or(c.Trap.ifHarmless, f.Fix)
	}
	if c.Serious() && !e.typed && !c.before.input.fromFile {
		f.Try = finding.Try{Command: "probe", Flags: []string{"--trap", c.Trap.Name}}
		if name := e.Name(); strings.Contains(e.command().String(), name) {
			f.Try.Flags = append(f.Try.Flags, "--hook", name)
		}
	}
	return e.placed(f, c.before)
}

func (c Cell) consequence() string {
	switch {
	case c.Trap.unreadable && (c.Mark == Off || c.Mark == Crashes):
		return "the hook fails open"
	case c.Mark == Off && c.after.timedOut():
		return "the guard is off, because it outlasts its timeout,"
	case c.Mark == Off && c.after.Broken:
		return "the hook stops blocking"
	case c.Mark == Off:
		return "the hook silently stops blocking"
	case c.Mark == Blocks && c.after.Accident(), c.Mark == Crashes && c.after.Objects():
		return "the hook blocks every call by accident"
	case c.Mark == Blocks:
		return "the hook blocks what it passed"
	case c.Mark == Crashes:
		return "the hook fails"
	case c.Mark == Hangs:
		return "the hook keeps the agent waiting"
	}
	return "the hook's answer changes"
}

// placed says which hook a finding is about.
func (e *examination) placed(f finding.Finding, r *run) finding.Finding {
	f.Hook, f.Count = e.command().String(), 1
	if !e.typed {
		f.File, f.Line = r.Hook.File, r.Hook.Line
	}
	if !r.input.builtIn || f.File == "" {
		f.Call = r.ID
	}
	return f
}

// about says what the run's payload was.
func (r *run) about() finding.Evidence {
	payload, what := r.Payload, cmp.Or(r.tool(), r.Hook.Event)
	if len(payload.Raw) == 0 {
		payload = r.input.Recorded.Payload
	}
	f := payload.Fields
	if field := jsonstr.First(payload.Raw, slices.Concat([]string{f.Command}, f.Files, f.Texts)...); field != "" {
		what += " " + clip(payload.Get(field))
	}
	if r.input.builtIn {
		what += " (built in)"
	}
	return finding.Quote("payload", what)
}

// quote says how the run ended, and what the agent would do.
func (r *run) quote(label string) finding.Evidence {
	if r.timedOut() {
		return finding.Quote(label, "still running after "+phrase.Duration(r.Hook.Timeout))
	}
	text := r.Verdict.Outcome()
	if ending := history.Ending(r.Call); !strings.HasPrefix(text, ending) {
		text = ending + ", " + text
	}
	complaint := cmp.Or(r.Result.Error, r.complaint())
	if r.Result.ExitCode == 0 && r.Verdict.Reason != "" { // stderr is then only its log
		complaint = phrase.LastLine(r.Verdict.Reason)
	}
	if complaint != "" {
		text += ": " + clip(complaint)
	}
	return finding.Quote(label, text)
}

// complaint returns the line of stderr in which a failed run most likely says why.
func (r *run) complaint() string {
	const tail = 4 << 10
	stderr, _ := r.Page.Text(r.Stderr.Data[max(0, len(r.Stderr.Data)-tail):])
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	for _, line := range slices.Backward(lines) {
		if strings.Contains(strings.ToLower(line), "error") {
			return strings.TrimSpace(line)
		}
	}
	return strings.TrimSpace(lines[len(lines)-1])
}

func clip(text string) string {
	const width = 160
	return phrase.Cut(phrase.Line(text[:min(len(text), 8*width)]), width)
}
