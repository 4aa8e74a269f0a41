package rules

import "hookcap/internal/finding"

// untrustedProject finds hooks behind the first of the two trust gates.
func untrustedProject(h *hook) []finding.Finding {
	d := h.entry.Distrust
	if d == nil || !d.Project {
		return nil
	}
	return one(failure(h.facts.Title+" silently skips the project's hooks", d.Why, d.Fix, finding.Remark(d.Hint)))
}
