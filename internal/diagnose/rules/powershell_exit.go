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

func (p powerShellExit) inCall(r *run) []finding.Finding {
	if !r.exited(1) || !r.event.Exit2Blocks || r.failsClosed || crashTrace.In(r.stderr) || strings.TrimSpace(r.stderr) == "" {
		return nil
	}
	const why = "PowerShell reports any failure of the program that it ran as 1, so "
	f := r.fault(why+"a guard's 2 arrived as 1", "", said(phrase.LastLine(r.stderr)))
	if r.refusal() == "" {
		f.Severity, f.Cause = finding.Warning, why+"this 1 may be a guard's 2"
	}
	return p.cure(&r.subject, f)
}

func (p powerShellExit) inHook(h *hook) []finding.Finding {
	if !h.event.Exit2Blocks || h.failsClosed || h.entry.Async {
		return nil
	}
	s := h.subject
	if text := h.entry.CommandWindows; text != "" && !h.windows() {
		s.Command, s.field = script.ReadPowerShell(text, h.vars), "commandWindows"
	}
	f := about(s.Text, note("under PowerShell this hook cannot block by its status", "a program's exit 2 reaches the agent as 1", ""))
	// It is a fault in a guard, unless that is seen to answer in JSON.
	if h.guards() {
		f.Severity = finding.Warning
	}
	for _, src := range h.sources() {
		if src.Path != "" && !exitsWith2.In(src.Text) {
			return nil
		} else if src.Path != "" {
			f.Severity = finding.Warning
		}
	}
	return p.cure(&s, h.at(s.field, f))
}

// cure returns f with both cures, if PowerShell stands between a program and the agent.
func (powerShellExit) cure(s *subject, f finding.Finding) []finding.Finding {
	keep := func(text string) string { return "$LASTEXITCODE = 127; " + text + "; exit $LASTEXITCODE" }
	f.Evidence = append(f.Evidence, finding.Remark(`there are two cures: the one below, or exit 0 with {"decision":"block","reason":"..."}, which blocks under any shell`))
	if s.Form == script.PowerShellForm {
		// A host that offers Git Bash too passes exit 2 on by itself.
		if s.facts.GitBash || passesStatus.In(s.Text) {
			return nil
		}
		return one(s.corrected(f, splice(0, len(s.Text), keep(s.Text))))
	}
	if len(s.Steps) != 1 {
		return nil
	}
	st := s.Steps[0]
	if st.Language != script.PowerShell || st.Inline == "" || passesStatus.In(s.Text+strings.Join(s.Args, " ")) || !startsProgram.In(st.Inline) {
		return nil
	}
	last := st.Args[len(st.Args)-1]
	if last.Value != st.Inline || !last.Known {
		f.Fix = "end the text of -Command with: ; exit $LASTEXITCODE"
		return one(f)
	}
	if s.Form == script.ExecForm {
		return one(s.corrected(f, replace(last, keep(st.Inline))))
	}
	return one(s.corrected(f, replace(last, shell.Quote(keep(st.Inline)))))
}

// startsProgram is PowerShell text that starts with a program or a script, not with a cmdlet or an expression.
const startsProgram lazy.Pattern = `^\s*(?:&|[\w./\\:]+(?:\s|$)|\S+\.(?:ps1|exe))`
