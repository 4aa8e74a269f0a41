package rules

import "hookcap/internal/verdict"

// exit2Ignored finds an exit 2 that the agent did not take as an objection.
func exit2Ignored(r *run) *report {
	p, found := r.problem(verdict.Exit2Ignored, verdict.MissingReason)
	if !found || p.Field != "" {
		return nil
	}
	f := r.fromProblem(p)
	if r.event.Gate == verdict.GateNone { // where it may be meant to show stderr to the user
		f.asWarning()
	}
	return f
}
