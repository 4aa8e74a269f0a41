package rules

import "hookcap/internal/finding"

// untrustedHook finds a hook behind the second trust gate, that of its hash.
func untrustedHook(h *hook) []finding.Finding {
	d := h.entry.Distrust
	if d == nil || d.Project {
		return nil
	}
	f := about(d.Key, failure(h.facts.Title+" silently skips this hook", d.Why, d.Fix, finding.Quote("key", d.Key)))
	if d.Hint != "" {
		f.Evidence = append(f.Evidence, finding.Remark(d.Hint))
	}
	if d.Chosen {
		f.Severity = finding.Note
	}
	return one(f)
}
