package repro

import (
	"fmt"
	"slices"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/history"
	"hookcap/internal/trial"
)

// A Reading is all that a stranger can learn of a bug from a call, as short phrases.
type Reading []string

// Read returns a call's verdict, error type and findings, and what each code page
// does to its payload.
func Read(c *capture.Call) Reading {
	v := history.Verdict(c)
	r := Reading{fmt.Sprintf("the effect %q", v.Effect)}
	note := func(holds bool, phrase string) {
		if holds && !slices.Contains(r, phrase) {
			r = append(r, phrase)
		}
	}
	note(v.InputUpdated, "the updated input")
	note(v.TurnEnds, "the end of the turn")
	note(v.Failed, fmt.Sprintf("the failure %q", v.Failure))
	for _, p := range v.Problems {
		note(p.Harmful, fmt.Sprintf("the problem %q", p.Kind))
	}
	errorType := trial.SignatureOf(c).Error
	note(errorType != "" && v.Failed, fmt.Sprintf("the error %q", errorType))
	for _, f := range diagnose.Call(c) {
		note(true, fmt.Sprintf("%s[%s]", f.Severity, f.Rule))
	}
	for _, page := range codepage.All() {
		kind := codepage.Analyze(page, c.Stdin.Data).Kind
		note(kind > codepage.Garbled, fmt.Sprintf("the %s under %s", kind, page))
	}
	return r
}

// Changes says what another reading lacks, and what it has besides.
func (r Reading) Changes(other Reading) (changes []string) {
	for _, phrase := range r {
		if !slices.Contains(other, phrase) {
			changes = append(changes, "loses "+phrase)
		}
	}
	for _, phrase := range other {
		if !slices.Contains(r, phrase) {
			changes = append(changes, "adds "+phrase)
		}
	}
	return changes
}
