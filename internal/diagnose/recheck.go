package diagnose

import (
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/finding"
	"hookcap/internal/history"
)

// A Recheck is a hook's answer to the payload of a captured call, after the hook was edited.
type Recheck struct {
	*Analysis
	Of    string // the id of the captured call
	Under string // the circumstance, such as "in a subfolder", or ""
}

// Update adds the faults that rechecks show, in place of what the records say of the same faults.
// An edit turns all of a hook's recorded faults into history, though it may have cured only one.
func (c *Checkup) Update(rechecks []Recheck) {
	e, counted := newExam(""), map[findingKey]bool{}
	for _, r := range rechecks {
		for _, f := range r.OwnFindings() {
			if key := (findingKey{f.Rule, f.Hook, r.Of}); f.Serious() && !counted[key] {
				counted[key], f.Call = true, r.Of
				if f.Try.Call != "" {
					f.Try.Call = r.Of
				}
				f.Evidence = append(f.Evidence, finding.Remark(strings.TrimSpace("this was seen with the fixes made, when the call was run again "+r.Under)))
				e.add(&e.ofCalls, r.Command.String(), f)
			}
		}
	}
	name := func(f finding.Finding) string { return history.HookName(capture.Command{Text: f.Hook}) }
	for _, now := range e.findings() {
		c.Found = slices.DeleteFunc(c.Found, func(was finding.Finding) bool {
			return was.Call != "" && was.Also == nil && was.Rule == now.Rule && was.Detail == now.Detail && name(was) == name(now)
		})
		c.Found = append(c.Found, now)
	}
	slices.SortStableFunc(c.Found, finding.GravestFirst)
}
