package diagnose

import (
	"slices"

	"hookcap/internal/verdict"
)

// backgroundChild finds a child that holds the hook's output open, at the cost of its answer.
type backgroundChild struct{}

// A child that is started so holds the streams only for the instant before it redirects them.
const detachedChild pattern = `(?:>\s*\S+\s+2>\s*\S+|&>>?\s*\S+)\s*&(?:[^&]|$)`

func (backgroundChild) checkCall(r *run) []Finding {
	p, found := r.problem(verdict.HeldOpen)
	if !found || slices.ContainsFunc(r.sources(), func(src *source) bool { return detachedChild.in(src.text) }) {
		return nil
	}
	f := r.fromProblem(p)
	if p.Harmful {
		f.Severity, f.Message = Warning, "the hook's decision can be lost: "+p.Message
	}
	return one(f)
}
