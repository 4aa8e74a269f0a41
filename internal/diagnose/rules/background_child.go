package rules

import (
	"hookcap/internal/lazy"
	"hookcap/internal/verdict"
)

// detachedChild is a background command with both streams redirected. It holds the hook's streams only for an instant.
const detachedChild lazy.Pattern = `(?:>\s*\S+\s+2>\s*\S+|&>>?\s*\S+)\s*&(?:[^&]|$)`

// backgroundChild finds a child that holds the hook's output open, at the cost of its answer.
func backgroundChild(r *run) *report {
	p, found := r.problem(verdict.HeldOpen)
	if !found || r.mentions(detachedChild) {
		return nil
	}
	f := r.fromProblem(p)
	if p.Harmful {
		f.asWarning().costs("the hook's decision can be lost")
	}
	return f
}
