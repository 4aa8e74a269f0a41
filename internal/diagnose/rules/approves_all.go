package rules

import "hookcap/internal/verdict"

// approvesAll finds a hook that answers "allow" to a command which it cannot know, where it means "no objection".
func approvesAll(r *run) *report {
	const unknown = "hookcap-unknown-program --now"
	command := r.payload.Fields.Command
	if r.verdict.Effect != verdict.Allow || r.verdict.InputUpdated || r.event.Gate != verdict.GateTool || !r.payload.Has(command) || !r.mentions(refuses) {
		return nil
	}
	v := r.again(r.with(command, unknown))
	if v.Effect != verdict.Allow {
		return nil
	}
	return warning("every command that the hook does not refuse is approved, and skips the permission prompt", `it answers "allow" where it has no objection`,
		"print nothing and exit 0, which leaves the call to the usual permission rules", proof("given "+unknown, v))
}
