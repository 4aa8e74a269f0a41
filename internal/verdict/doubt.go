package verdict

import (
	"slices"
	"strings"
)

// A Doubt is something that hookcap had to assume to reach a verdict.
type Doubt struct {
	Assumption Assumption
	Detail     string // fills the %s of the assumption
}

// An Assumption is a kind of doubt. Its value reads well after "This assumes that".
type Assumption string

// The assumptions.
const (
	EntryUnknown   Assumption = "the hook's entry, which hookcap could not find, does not have %s"
	FieldUnknown   Assumption = "these fields of the hook's entry, which hookcap does not know, have no effect: %s"
	EventUnknown   Assumption = "%s, an event that hookcap does not know, takes the usual objections"
	Unmeasured     Assumption = "%s does as its documentation says"
	NoAnswer       Assumption = "%s takes an empty stdout for no objection, though some releases are reported to block on it"
	ResultFits     Assumption = "%s can do without the fields that the new result leaves out"
	ReleaseUnknown Assumption = "the agent's release, which hookcap was not checked against, reads %s"
)

// With returns the doubt that is the assumption with a detail.
func (a Assumption) With(detail string) Doubt { return Doubt{a, detail} }

// String returns the doubt as a clause.
func (d Doubt) String() string { return strings.Replace(string(d.Assumption), "%s", d.Detail, 1) }

// Doubt records an assumption, once.
func (v *Verdict) Doubt(d Doubt) {
	if !slices.Contains(v.Doubts, d) {
		v.Doubts = append(slices.Clip(v.Doubts), d)
	}
}
