package diagnose

import "hookcap/internal/trust"

// untrustedProject finds hooks behind the first of the two trust gates.
type untrustedProject struct{}

func (untrustedProject) checkHook(h *hook) []Finding {
	status := h.entry.Trust
	if status == nil || status.State != trust.UntrustedProject {
		return nil
	}
	return one(Finding{
		Severity: Error,
		Message:  h.host.Title + " silently skips the project's hooks: " + status.Explain(),
		Evidence: []string{"there are two gates: once the project is trusted, each hook must be too, in /hooks"},
		Fix:      "# in your own config.toml\n[projects." + jsonText(status.Project) + "]\ntrust_level = \"trusted\"",
	})
}
