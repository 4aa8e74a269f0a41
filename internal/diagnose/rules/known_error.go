package rules

import (
	"strings"

	"hookcap/internal/verdict"
)

// knownError finds an error of a shell, an interpreter or a common tool in a call that ended well.
func knownError(r *run) *report {
	if r.verdict.Objects() || r.verdict.Failed() {
		return nil
	}
	label, text := "stderr", r.stderr
	w, known := wordingOf(text)
	if !known && r.event.Gate != verdict.GateFeedback && r.event.Gate != verdict.GateStop { // where a hook passes on a checker's errors
		label, text = "it said", r.verdict.ToUser
		w, known = wordingOf(text)
	}
	if !known {
		return nil
	}
	f := r.fault(w.cause, w.fix, quote(label, w.line)).asWarning().costs("a step of the hook failed, though it exited 0").about(string(w.pattern))
	if label == "stderr" && (!w.sure || r.answered(r.verdict) && !strings.Contains(w.line, "syntax error")) {
		f.asNote()
	}
	f.Try.Command = "why"
	return f
}
