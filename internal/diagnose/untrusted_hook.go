package diagnose

// untrustedHook finds a hook behind the second trust gate, that of its hash.
type untrustedHook struct{}

func (untrustedHook) checkHook(h *hook) []Finding {
	d := h.entry.Distrust
	if d == nil || d.Project {
		return nil
	}
	f := Finding{Severity: Error, Message: h.host.Facts().Title + " silently skips this hook: " + d.Why, Fix: d.Fix, Evidence: d.Evidence, detail: d.Evidence[0]}
	if d.Chosen {
		f.Severity = Note
	}
	return one(f)
}
