package probe

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"hookcap/internal/diagnose"
	"hookcap/internal/history"
	"hookcap/internal/host"
	"hookcap/internal/phrase"
	"hookcap/internal/shell"
)

const (
	ruleTooSlow   = "probe-too-slow"
	ruleUnchecked = "probe-unchecked"
)

// untrapped returns what is wrong with no trap at all.
func (e *examination) untrapped(ctx context.Context) []diagnose.Finding {
	// A failure that may be the payload's fault counts only when nothing else is known.
	i := slices.IndexFunc(e.broken, func(r *run) bool { return !e.forAnotherTool(r) && !r.missesSample() })
	if len(e.broken) == 0 || i < 0 && len(e.sound) > 0 {
		return nil
	}
	r := e.broken[max(i, 0)]
	f := diagnose.Finding{Rule: "probe-broken", Severity: diagnose.Error, Evidence: []string{r.about(), "result: " + r.String()}}
	switch cause := r.diagnosis(); {
	case r.timedOut() && !r.ownLimit:
		f.Rule, f.Severity = ruleTooSlow, diagnose.Warning
		f.Message, f.Fix = "the hook was still running after "+r.limit.String()+", with no trap", "give it longer, as with --timeout 1m"
	case r.missesSample() || r.input.builtIn && host.Field(r.Stdin.Data, "tool_input") == "{}" && r.Result.ExitCode == 1:
		f.Rule, f.Severity = ruleUnchecked, diagnose.Note
		f.Message, f.Fix = "no trap was tried: the hook needs more than a built-in payload holds", "run hookcap on, use the agent, and probe again"
	case e.lostToPowerShell(ctx, r):
		trap := powerShellTrap()
		f.Rule, f.Message, f.Fix = trap.rule, "the guard is off: PowerShell turns its exit 2 into 1", trap.fix
	case cause.Message != "":
		f.Message, f.Fix, f.Entry = "the hook fails with no trap; "+cause.Message, cause.Fix, cause.Entry
	case r.accident():
		f.Message = "the hook fails with no trap, and blocks by accident: this exit 2 is its interpreter's"
		f.Fix = "correct the command or the script that the message names"
	default:
		f.Message = "the hook fails with no trap: " + r.verdict.Outcome
		f.Fix = "cure the failure; to refuse a call, print a reason on stderr and exit 2"
	}
	return []diagnose.Finding{e.placed(f, r)}
}

// forAnotherTool reports a failure that the hook's matcher, which is not known, would have spared it.
func (e *examination) forAnotherTool(r *run) bool {
	return r.input.guessed && !slices.Contains(e.handled, r.tool()) && len(e.sound) > 0 &&
		(e.sound[0].objects() || strings.HasPrefix(r.complaint(), "KeyError"))
}

// missesSample reports a failure over a file that a built-in payload names, and that does not exist.
func (r *run) missesSample() bool {
	said := string(r.Stderr.Data) + string(r.Stdout.Data)
	return r.input.builtIn && !r.input.tempting && (strings.Contains(said, "hookcap-sample") || strings.Contains(said, "-sample.jsonl"))
}

// lostToPowerShell reports whether a hook that the host runs in PowerShell blocks once its status is kept.
func (e *examination) lostToPowerShell(ctx context.Context, r *run) bool {
	if r.Result.ExitCode != 1 || r.Command.Text == "" || !shell.IsPowerShell(r.Command.Args[0]) {
		return false
	}
	kept, err := e.run(ctx, r.input, setup{Job: inPowerShell(r.setup.Job, r.Command.Args[0], r.Command.Args[len(r.Command.Args)-1]+keepStatus)})
	return err == nil && kept.objects() && !kept.broken()
}

func (e *examination) varies(v *variation) diagnose.Finding {
	return e.placed(diagnose.Finding{
		Rule: "probe-varies", Severity: diagnose.Warning,
		Message:  "the verdict differs between identical runs, so no trap can be judged",
		Evidence: []string{v.first.about(), "one run: " + v.first.String(), "another: " + v.second.String()},
		Fix:      "find what else the hook depends on, such as a file that it keeps, the time or the network",
	}, v.first)
}

// trapped returns one finding for each rule whose traps flipped, and for each reason that some were not checked.
func (e *examination) trapped(cells []cell) []diagnose.Finding {
	var found []diagnose.Finding
	for i, c := range cells {
		alike := func(other cell) bool {
			return other.trap.rule == c.trap.rule && other.mark.flipped() == c.mark.flipped() && other.why == c.why && other.mark >= unchecked
		}
		if !c.mark.flipped() && c.mark != unchecked || slices.ContainsFunc(cells[:i], alike) {
			continue
		}
		var names []string
		worst := c
		for _, other := range cells[i:] {
			if alike(other) {
				if names = append(names, other.trap.Name); other.mark > worst.mark {
					worst = other
				}
			}
		}
		if c.mark == unchecked {
			why, next, _ := strings.Cut(c.why, "; ")
			found = append(found, e.placed(diagnose.Finding{
				Rule: ruleUnchecked, Severity: diagnose.Note,
				Message: strings.Join(names, ", ") + " could not be checked: " + why, Fix: cmp.Or(next, "cure that, and probe again"),
			}, e.sound[0]))
		} else {
			found = append(found, e.flip(worst, names))
		}
	}
	if e.event.Gate == host.GateTool && !e.sound[0].objects() {
		found = append(found, e.placed(diagnose.Finding{
			Rule: "probe-nothing-blocked", Severity: diagnose.Note,
			Message: "the hook blocked none of the payloads, so a trap that silently turns it off cannot show",
			Fix:     "if it is a guard, run hookcap on, have the agent try something that it blocks, and probe again",
		}, e.sound[0]))
	}
	return found
}

func (e *examination) flip(c cell, names []string) diagnose.Finding {
	f := c.diagnosis // for its picture
	f.Rule, f.Severity, f.Fix = c.trap.rule, c.trap.severity(c), cmp.Or(f.Fix, c.trap.fix)
	f.Message = c.consequence() + " " + c.trap.when
	if c.trap.page.Number != 0 {
		f.Message += " (" + strings.Join(names, ", ") + ")"
	}
	f.Evidence = []string{c.after.about(), "no trap: " + c.before.String(), c.trap.Name + ": " + c.after.String()}
	f = e.placed(f, c.before)
	if f.Try = ""; f.Serious() && !e.typed && !c.before.input.fromFile {
		f.Try = "hookcap probe --trap " + c.trap.Name
		if name := e.Name(); strings.Contains(e.command().String(), name) {
			f.Try += " --hook " + shell.Join(name)
		}
	}
	return f
}

func (c cell) consequence() string {
	switch {
	case c.trap.unreadable && (c.mark == off || c.mark == crashes):
		return "the hook fails open"
	case c.mark == off && c.after.broken():
		return "the hook stops blocking"
	case c.mark == off:
		return "the hook silently stops blocking"
	case c.mark == blocks && c.after.accident(), c.mark == crashes && c.after.objects():
		return "the hook blocks every call by accident"
	case c.mark == blocks:
		return "the hook blocks what it passed"
	case c.mark == crashes:
		return "the hook fails"
	case c.mark == hangs:
		return "the hook keeps the agent waiting"
	}
	return "the hook's answer changes"
}

// placed says which hook a finding is about.
func (e *examination) placed(f diagnose.Finding, r *run) diagnose.Finding {
	f.Hook, f.Count = e.command().String(), 1
	f.File, f.Line, f.Column, f.Call = "", 0, 0, ""
	if !e.typed {
		f.File, f.Line = r.Hook.File, r.Hook.Line
	}
	if !r.input.builtIn || f.File == "" {
		f.Call = r.ID
	}
	return f
}

// about says what the run's payload was.
func (r *run) about() string {
	payload := r.Stdin.Data
	if len(payload) == 0 {
		payload = r.input.Call.Stdin.Data
	}
	what := cmp.Or(r.tool(), r.Hook.Event)
	if field := firstString(payload, slices.Concat(textFields[:1], pathFields[1:], textFields[1:])...); field != "" {
		what += " " + clip(host.Field(payload, field))
	}
	if r.input.builtIn {
		what += " (built in)"
	}
	return "payload: " + what
}

// String says how the run ended, and what the agent would do.
func (r *run) String() string {
	if r.timedOut() {
		return "still running after " + phrase.Duration(r.limit)
	}
	text := history.Verdict(r.Call).Outcome
	if ending := history.Ending(r.Call); !strings.HasPrefix(text, ending) {
		text = ending + ", " + text
	}
	if complaint := r.complaint(); complaint != "" {
		text += ": " + clip(complaint)
	}
	return text
}

func clip(text string) string {
	const width = 160
	return phrase.Cut(phrase.Line(text[:min(len(text), 8*width)]), width)
}
