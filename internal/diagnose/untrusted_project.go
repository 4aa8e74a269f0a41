package diagnose

// untrustedProject finds hooks behind the first of the two trust gates.
type untrustedProject struct{}

func (untrustedProject) checkHook(h *hook) []Finding {
	d := h.entry.Distrust
	if d == nil || !d.Project {
		return nil
	}
	return one(Finding{Severity: Error, Message: h.host.Facts().Title + " silently skips the project's hooks: " + d.Why, Fix: d.Fix, Evidence: d.Evidence})
}
