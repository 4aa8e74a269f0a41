package rules

import (
	"strings"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/shell"
)

// scriptCRLF finds Windows line ends in a shell script, or in any script's #! line.
type scriptCRLF struct{}

// carriageReturn is a CR as shells and env show it at the end of a name.
const carriageReturn lazy.Pattern = `(?:\r|\\r|\^M)['’"]?: |bad interpreter.*\^M|: \$?'\\r'|near unexpected token .*\\r`

func (s scriptCRLF) inCall(r *run) *report {
	if !r.endedBadly() {
		return nil
	}
	for st, src := range r.scripts {
		if s.breaks(&r.subject, st, src) && r.complaints() != "" {
			return r.fault(s.why(src.Path), s.fix(src.Path), said(phrase.LastLine(r.complaints()))).in(src, 0)
		}
	}
	for _, c := range r.lines {
		if carriageReturn.In(c.line) && (!r.exited(2) || r.own(c)) {
			path := "SCRIPT"
			for _, st := range r.Steps {
				if st.Script != nil && st.Script.Known {
					path = st.Script.Value
				}
			}
			return r.fault(s.why(path), s.fix(path), said(c.line))
		}
	}
	return nil
}

func (s scriptCRLF) inHook(h *hook) *report {
	for st, src := range h.scripts {
		if s.breaks(&h.subject, st, src) {
			return h.fault(false, s.why(src.Path), s.fix(src.Path)).withEdit(dropCRs(src)).in(src, 0)
		}
	}
	return nil
}

// breaks leaves out Windows, where Git Bash may cope.
func (scriptCRLF) breaks(s *subject, st script.Step, src *script.Source) bool {
	return !s.windows() && strings.HasSuffix(src.Head, "\r") &&
		(st.Direct() && strings.HasPrefix(src.Head, "#!") || src.Language == script.Shell)
}

func (scriptCRLF) why(path string) string {
	return phrase.BaseName(path) + " has CRLF line ends, and the CR becomes part of the last word of each line, #! included"
}

func (scriptCRLF) fix(path string) string { return `perl -i -pe 's/\r$//' ` + shell.Quote(path) }
