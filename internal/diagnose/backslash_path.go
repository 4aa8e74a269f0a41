package diagnose

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// backslashPath finds a Windows path whose backslashes a POSIX shell removes.
type backslashPath struct{}

const (
	windowsPath   pattern = `^[A-Za-z]:\\|^\.\.?\\|\\[\w.-]+\.[A-Za-z]\w{0,3}$`
	lostSeparator pattern = `\\[\pL\pN._]`
)

func (b backslashPath) checkCall(r *run) []Finding {
	if !r.endedBadly() || !strings.Contains(r.text, `\`) || !notFound.in(r.stderr) {
		return nil
	}
	if why, changes := b.find(&r.subject); why != "" {
		return one(r.corrected(r.fault(why, "", said(notFound.line(r.stderr))), changes...))
	}
	return nil
}

func (b backslashPath) checkHook(h *hook) []Finding {
	why, changes := b.find(&h.subject)
	if why == "" || h.explained {
		return nil
	}
	h.explained = true
	f := h.corrected(h.fault(h.steps[0].missingIs2(), why, ""), changes...)
	if h.os == "" { // without Git Bash, PowerShell runs it and keeps them
		f.Severity, f.Message = Warning, "under Git Bash, "+f.Message
	}
	f.detail = h.text
	return one(f)
}

func (backslashPath) find(s *subject) (why string, changes []change) {
	if s.form != posixForm || !strings.Contains(s.text, `\`) {
		return "", nil
	}
	for _, st := range s.steps {
		for _, w := range append([]word{st.program}, st.args...) {
			runs := w.start == st.program.start || st.script != nil && w.start == st.script.start
			if !windowsPath.in(w.raw) || !runs && !isAbsolute(w.value) {
				continue
			}
			for _, part := range w.node.Parts {
				lit, unquoted := part.(*syntax.Lit)
				if !unquoted || !lostSeparator.in(strings.ReplaceAll(lit.Value, `\\`, "")) {
					continue
				}
				if why == "" {
					why = "the shell drops unquoted backslashes, and sees " + clip(unescape(w.raw, false))
				}
				slashed := strings.NewReplacer(`\ `, `\ `, `\\`, "/", `\`, "/").Replace(lit.Value)
				changes = append(changes, change{int(lit.Pos().Offset()), int(lit.End().Offset()), slashed})
			}
		}
	}
	return why, changes
}
