package rules

import (
	"hookcap/internal/finding"
	"hookcap/internal/lazy"
	"hookcap/internal/verdict"
)

// invitesRetry is the reason for a block that is meant to be tried again.
const invitesRetry lazy.Pattern = `(?i)retry|again|once|first time|re-?run|confirm|wait|limit|until`

// twoVerdicts finds a guard that gave one input two answers in a session.
func twoVerdicts(r *run) *report {
	s := r.past.session
	if s == nil || !r.guards() || r.verdict.Failed() || r.verdict.State != "" {
		return nil
	}
	earlier, asked := s.answers[question{r.name(), s.input}]
	if !asked || (earlier.effect == verdict.Block) == (r.verdict.Effect == verdict.Block) {
		return nil
	}
	f := note("the same input got two verdicts", "the hook depends on something besides its payload, such as a state file, the folder or the time",
		"if that is not meant, look for the state that it keeps between calls", finding.Quote("before", string(earlier.effect)+", call "+earlier.call), finding.Quote("now", string(r.verdict.Effect)))
	if earlier.turn == s.turn && earlier.effect == verdict.Block && !invitesRetry.In(earlier.reason) {
		f.asWarning().costs("a call that was blocked went through when the agent tried the same input again")
	}
	f.Try = finding.Try{Command: "why", Call: r.call.ID}
	return f
}
