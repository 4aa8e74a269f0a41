package rules

import (
	"hookcap/internal/lazy"
	"hookcap/internal/verdict"
)

// prevents is a reason which says that the call did not happen.
const prevents lazy.Pattern = `(?i)^\W*(?:blocked|denied|refused)\b|\b(?:command|call|operation|push|write|edit) (?:is |was |has been )?(?:blocked|denied|refused|not allowed)\b`

// lateRefusal finds a guard on an event that comes after the tool has run.
func lateRefusal(r *run) *report {
	if r.event.Gate != verdict.GateFeedback || r.verdict.Effect != verdict.Block || !prevents.In(r.verdict.Reason) || r.mentions(lazy.Pattern(r.payload.Fields.Response)) {
		return nil
	}
	f := warning("the call that the hook refused had already run", r.event.Name+" comes after the tool, so a block there is only feedback",
		"to stop the call, move the hook to "+r.facts.EventAt(verdict.GateTool), quote("it said", r.verdict.Reason))
	if !r.payload.Has(r.payload.Fields.Command) { // it may have looked at the file that was written
		f.asNote()
	}
	return f
}
