package rules

// untrustedProject finds hooks behind the first of the two trust gates.
func untrustedProject(h *hook) *report {
	d := h.entry.Distrust
	if d == nil || !d.Project {
		return nil
	}
	f := failure(h.facts.Title+" silently skips the project's hooks", d.Why, d.Fix)
	if d.Hint != "" {
		f.remark(d.Hint)
	}
	if d.Asks {
		f.asNote().costs("without a terminal, " + f.Consequence)
	}
	return f
}
