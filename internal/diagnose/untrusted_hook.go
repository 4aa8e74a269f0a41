package diagnose

import "hookcap/internal/trust"

// untrustedHook finds a hook behind the second trust gate, that of its hash.
type untrustedHook struct{}

func (untrustedHook) checkHook(h *hook) []Finding {
	status := h.entry.Trust
	if status == nil || status.State == trust.Trusted || status.State == trust.UntrustedProject {
		return nil
	}
	f := Finding{
		Severity: Error, detail: status.Hook.Key(),
		Message:  h.host.Title + " silently skips this hook: " + status.Explain(),
		Fix:      "start " + h.host.Name + " in this folder, open /hooks, review the hook and trust it",
		Evidence: []string{"key: " + status.Hook.Key()},
	}
	switch status.State {
	case trust.Disabled:
		f.Severity, f.Fix = Note, "switch it on in /hooks, if it should run"
	case trust.ChangedHash:
		f.Evidence = append(f.Evidence, "any edit to its command, matcher or timeout takes trust away")
	case trust.Moved:
		f.Evidence = append(f.Evidence, "trust goes by position: a hook added above takes it from those below")
	case trust.OtherCase, trust.OtherPath:
		f.Evidence = append(f.Evidence, "paths are compared exactly, as the agent was given them")
		f.Fix += ", or always start it by the path that is trusted"
	}
	return one(f)
}
