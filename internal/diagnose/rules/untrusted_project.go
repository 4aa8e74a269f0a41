package rules

import "hookcap/internal/settings"

// untrustedProject finds hooks behind the first of the two trust gates.
func untrustedProject(h *hook) *report {
	d := h.entry.Distrust
	if d == nil || !d.Project {
		return nil
	}
	skipped := "the project's hooks"
	if scope := h.entry.File.Scope; scope == settings.Agent || scope == settings.Plugin {
		skipped = "the hook" // those in the settings may run even so
	}
	f := failure(h.facts.Title+" silently skips "+skipped, d.Why, d.Fix)
	if d.Hint != "" {
		f.remark(d.Hint)
	}
	if d.Asks {
		f.asNote().costs("without a terminal, " + f.Consequence)
	}
	return f
}
