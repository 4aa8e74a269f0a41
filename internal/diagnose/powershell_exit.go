package diagnose

import (
	"strings"

	"hookcap/internal/shell"
	"hookcap/internal/verdict"
)

// powerShellExit finds a guard whose exit 2 PowerShell's -Command turns into 1.
type powerShellExit struct{}

const (
	passesStatus pattern = `(?i)\bexit\b`
	exitsWith2   pattern = `(?i)exit(?:code)?[\s(=]+2\b|return 2\b`
)

func (p powerShellExit) checkCall(r *run) []Finding {
	if !r.exited(1) || !r.event.Exit2Blocks || r.failsClosed || crashTrace.in(r.stderr) || strings.TrimSpace(r.stderr) == "" {
		return nil
	}
	f := r.fault("PowerShell reports any failure of the program that it ran as 1, so a guard's 2 arrived as 1", "", said(lastLine(r.stderr)))
	if r.refusal() == "" {
		f.Severity = Warning
		f.Message = strings.Replace(f.Message, "so a guard's 2 arrived as 1", "so this 1 may be a guard's 2", 1)
	}
	return p.cure(&r.subject, f)
}

func (p powerShellExit) checkHook(h *hook) []Finding {
	if !h.event.Exit2Blocks || h.failsClosed || h.entry.Async {
		return nil
	}
	s, field := &h.subject, "command"
	if text := h.entry.CommandWindows; text != "" {
		field = "commandWindows"
		if !h.windows() {
			s = &subject{host: h.host, file: h.file, command: powerShellCommand(text, h.vars)}
		}
	}
	f := Finding{Severity: Note, Message: "under PowerShell this hook cannot block by its status: a program's exit 2 reaches the agent as 1", detail: s.text}
	// It is a fault in a guard, unless that is seen to answer in JSON.
	if h.event.Gate == verdict.GateTool || h.event.Gate == verdict.GatePrompt {
		f.Severity = Warning
	}
	for _, src := range h.sources() {
		if src.path != "" && !exitsWith2.in(src.text) {
			return nil
		} else if src.path != "" {
			f.Severity = Warning
		}
	}
	found := p.cure(s, h.at(field, f))
	for i := range found {
		found[i].Entry = strings.Replace(found[i].Entry, "command", field, 1)
	}
	return found
}

// cure returns f with both cures, if PowerShell stands between a program and the agent.
func (powerShellExit) cure(s *subject, f Finding) []Finding {
	keep := func(text string) string { return "$LASTEXITCODE = 127; " + text + "; exit $LASTEXITCODE" }
	f.Evidence = append(f.Evidence, `there are two cures: the one below, or exit 0 with {"decision":"block","reason":"..."}, which blocks under any shell`)
	if s.form == powerShellForm {
		// A host that offers Git Bash too passes exit 2 on by itself.
		if s.host.Facts().GitBash || passesStatus.in(s.text) {
			return nil
		}
		return one(s.corrected(f, change{0, len(s.text), keep(s.text)}))
	}
	if len(s.steps) != 1 {
		return nil
	}
	st := s.steps[0]
	if st.language != powerShell || st.inline == "" || passesStatus.in(s.text+strings.Join(s.args, " ")) || !startsProgram.in(st.inline) {
		return nil
	}
	last := st.args[len(st.args)-1]
	if last.value != st.inline || !last.known {
		f.Fix = "end the text of -Command with: ; exit $LASTEXITCODE"
		return one(f)
	}
	if s.form == execForm {
		return one(s.corrected(f, last.becomes(keep(st.inline))))
	}
	return one(s.corrected(f, last.becomes(shell.Quote(keep(st.inline)))))
}

// startsProgram is PowerShell text that starts with a program or a script, not with a cmdlet or an expression.
const startsProgram pattern = `^\s*(?:&|[\w./\\:]+(?:\s|$)|\S+\.(?:ps1|exe))`
