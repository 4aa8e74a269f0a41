package rules

import "hookcap/internal/verdict"

// contextLate finds context for the start of a session or a prompt that the agent does not wait for.
func contextLate(r *run) *report {
	if !r.verdict.Late || !r.event.AtStart && r.event.Gate != verdict.GatePrompt {
		return nil
	}
	return warning("the model starts work without the hook's context", "the hook is async, so the first request does not wait for it, and the context comes late or never",
		`delete "async" from the entry, and move any slow work to a second hook`, quote("context", r.verdict.ToModel))
}
