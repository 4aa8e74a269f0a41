package rules

import "hookcap/internal/finding"

// untrustedProject finds hooks behind the first of the two trust gates.
func untrustedProject(h *hook) []finding.Finding {
	d := h.entry.Distrust
	if d == nil || !d.Project {
		return nil
	}
	f := failure(h.facts.Title+" silently skips the project's hooks", d.Why, d.Fix)
	if d.Hint != "" {
		f.Evidence = append(f.Evidence, finding.Remark(d.Hint))
	}
	if d.Asks {
		f.Severity, f.Consequence = finding.Note, "without a terminal, "+f.Consequence
	}
	return one(f)
}
