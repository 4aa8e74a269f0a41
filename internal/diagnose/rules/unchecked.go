package rules

import (
	"fmt"

	"hookcap/internal/verdict"
)

// unchecked names what hookcap does not know, so that finding nothing there is not taken for a pass.
type unchecked struct{}

const upgrade = "look for a later hookcap"

func (unchecked) inCall(r *run) *report {
	basis := r.verdict.Basis
	switch {
	case r.verdict.State == verdict.NotJudged:
		return warning("this call was not judged", basis.String(), upgrade)
	case basis.Newer:
		return note("the verdicts may be wrong", fmt.Sprintf("%s %s is newer than %s, the last release that this hookcap was checked against", basis.Host, basis.Version, r.facts.Version), upgrade)
	}
	for _, doubt := range r.verdict.Doubts {
		if doubt.Assumption == verdict.NoAnswer {
			return note("the call may have been blocked", "the verdict assumes that "+doubt.String(), `print {"permission":"allow"} where the hook has no objection`)
		}
		if doubt.Assumption == verdict.EventUnknown {
			return note("the verdict may be wrong", "it assumes that "+doubt.String(), upgrade)
		}
	}
	return nil
}

func (unchecked) inConfig(c *config) (found *report) {
	for _, unread := range c.Unread {
		found = found.and(note("hooks may be added or switched off", "hookcap cannot read "+unread, "see /hooks in "+c.facts.Title).about(unread))
	}
	return found
}

func (unchecked) inHook(h *hook) (found *report) {
	for _, field := range h.entry.Unknown {
		f := note("this field was not checked", fmt.Sprintf("%s, the last release that hookcap knows, has no %q", h.facts.Checked(), field),
			"delete it or correct its spelling, unless a later release has it")
		found = found.and(h.at(field, f.about(field)))
	}
	return found
}
