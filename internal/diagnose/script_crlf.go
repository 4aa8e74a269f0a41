package diagnose

import (
	"strings"

	"hookcap/internal/shell"
)

// scriptCRLF finds Windows line ends in a shell script, or in any script's #! line.
type scriptCRLF struct{}

// carriageReturn is a CR as shells and env show it at the end of a name.
const carriageReturn pattern = `(?:\r|\\r|\^M)['’"]?: |bad interpreter.*\^M|: \$?'\\r'|near unexpected token .*\\r`

func (s scriptCRLF) checkCall(r *run) []Finding {
	if !r.endedBadly() {
		return nil
	}
	for _, st := range r.steps {
		if src := r.scriptOf(st); s.breaks(&r.subject, st, src) && r.complaints() != "" {
			return one(src.at(0, r.fault(s.why(src.path), s.fix(src.path), said(lastLine(r.complaints())))))
		}
	}
	for _, c := range r.lines() {
		if carriageReturn.in(c.line) && (!r.exited(2) || r.own(c)) {
			path := "SCRIPT"
			for _, st := range r.steps {
				if st.script != nil && st.script.known {
					path = st.script.value
				}
			}
			return one(r.fault(s.why(path), s.fix(path), said(c.line)))
		}
	}
	return nil
}

func (s scriptCRLF) checkHook(h *hook) []Finding {
	for _, st := range h.steps {
		if src := h.scriptOf(st); s.breaks(&h.subject, st, src) {
			return one(src.at(0, h.fault(false, s.why(src.path), s.fix(src.path))))
		}
	}
	return nil
}

// breaks leaves out Windows, where Git Bash may cope.
func (scriptCRLF) breaks(s *subject, st step, src *source) bool {
	return src != nil && !s.windows() && strings.HasSuffix(src.head, "\r") &&
		(st.direct() && strings.HasPrefix(src.head, "#!") || src.language == shellLanguage)
}

func (scriptCRLF) why(path string) string {
	return baseName(path) + " has CRLF line ends, and the CR becomes part of the last word of each line, #! included"
}

func (scriptCRLF) fix(path string) string { return `perl -i -pe 's/\r$//' ` + shell.Quote(path) }
