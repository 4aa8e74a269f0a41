package rules

import "hookcap/internal/finding"

// untrustedHook finds a hook behind the second trust gate, that of its hash.
func untrustedHook(h *hook) *report {
	d := h.entry.Distrust
	if d == nil || d.Project {
		return nil
	}
	f := failure(h.facts.Title+" silently skips this hook", d.Why, d.Fix, finding.Quote("key", d.Key)).about(d.Key)
	if d.Hint != "" {
		f.remark(d.Hint)
	}
	if d.Chosen {
		f.asNote()
	}
	return f
}
