package rules

import (
	"strings"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/finding"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/shell"
)

// powerShellExit finds a guard whose exit 2 PowerShell's -Command turns into 1.
type powerShellExit struct{}

const (
	passesStatus lazy.Pattern = `(?i)\bexit\b`
	exitsWith2   lazy.Pattern = `(?i)exit(?:code)?[\s(=]+2\b|return 2\b`
)

func (p powerShellExit) inCall(r *run) *report {
	if !r.exited(1) || !r.event.Exit2Blocks || r.failsClosed || crashTrace.In(r.stderr) || strings.TrimSpace(r.stderr) == "" {
		return nil
	}
	const why = "PowerShell reports any failure of the program that it ran as 1, so "
	f := r.fault(why+"a guard's 2 arrived as 1", "", said(phrase.LastLine(r.stderr)))
	if r.refusal() == "" {
		f.Severity, f.Cause = finding.Warning, why+"this 1 may be a guard's 2"
	}
	return p.cure(&r.subject, f, p.lostBy(r))
}

// lostBy reports whether the agent gave PowerShell the hook's text with nothing to pass its status on.
func (powerShellExit) lostBy(r *run) bool {
	args, release := r.call.Command.Args, r.call.Context.HostVersion
	if r.call.Redacted && release != "" || len(args) < 2 { // masking leaves no word of the text
		return r.facts.LosesExit2(release)
	}
	return !passesStatus.In(args[len(args)-1])
}

func (p powerShellExit) inHook(h *hook) *report {
	if !h.event.Exit2Blocks || h.failsClosed || h.entry.Async {
		return nil
	}
	s := h.subject
	if text := h.entry.CommandWindows; text != "" && !h.windows() {
		s.Command, s.field = script.ReadPowerShell(text, h.vars), "commandWindows"
	}
	f := note("under PowerShell this hook cannot block by its status", "a program's exit 2 reaches the agent as 1", "").about(s.Text)
	// It is a fault in a guard, unless that is seen to answer in JSON.
	if h.guards() {
		f.asWarning()
	}
	for _, src := range h.sources() {
		if src.Path != "" && !exitsWith2.In(src.Text) {
			return nil
		} else if src.Path != "" {
			f.asWarning()
		}
	}
	// Settings do not say which release reads them. An agent that has Git Bash seldom uses PowerShell at all.
	release := h.facts.RunningVersion()
	if release == "" && !h.facts.GitBash && h.facts.LastToLoseExit2 != "" && s.Form == script.PowerShellForm && p.nested(&s) == nil {
		f.asNote().costs("under an older release, this hook cannot block by its status on Windows")
		release = h.facts.LastToLoseExit2
	}
	return p.cure(&s, h.at(s.field, f), h.facts.LosesExit2(release))
}

// nested returns the step in which the command itself has PowerShell run a program and drop its status, or nil.
func (powerShellExit) nested(s *subject) *script.Step {
	if len(s.Steps) != 1 || s.Steps[0].Language != script.PowerShell || !startsProgram.In(s.Steps[0].Inline) || passesStatus.In(s.Text+strings.Join(s.Args, " ")) {
		return nil
	}
	return &s.Steps[0]
}

// cure returns f with both cures, if a PowerShell that loses the status stands between a program and the agent.
func (p powerShellExit) cure(s *subject, f *report, agentLoses bool) *report {
	f.remark(`there are two cures: the one below, or exit 0 with {"decision":"block","reason":"..."}, which blocks under any shell`)
	st, outer := p.nested(s), agentLoses && s.Form == script.PowerShellForm
	if st == nil {
		if !outer || passesStatus.In(s.Text) {
			return nil
		}
		f.remark(s.facts.Exit2Releases())
		return s.corrected(f, splice(0, len(s.Text), shell.KeepStatus(s.Text)))
	}
	last, kept := st.Args[len(st.Args)-1], shell.KeepStatus(st.Inline)
	switch {
	case last.Value != st.Inline || !last.Known:
		f.Fix = "end the text of each -Command with: ; exit $LASTEXITCODE"
		return f
	case outer:
		return s.corrected(f, splice(0, len(s.Text), shell.KeepStatus(s.Text[:last.Start]+shell.QuotePowerShell(kept))))
	case s.Form == script.PowerShellForm:
		kept = shell.QuotePowerShell(kept)
	case s.Form == script.POSIXForm:
		kept = shell.Quote(kept)
	}
	return s.corrected(f, replace(last, kept))
}

// startsProgram is PowerShell text that starts with a program or a script, not with a cmdlet or an expression.
const startsProgram lazy.Pattern = `^\s*(?:&|[\w./\\:]+(?:\s|$)|\S+\.(?:ps1|exe))`
