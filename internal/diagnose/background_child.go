package diagnose

import "hookcap/internal/verdict"

// backgroundChild finds a child that holds the hook's output open, at the cost of its answer.
type backgroundChild struct{}

func (backgroundChild) checkCall(r *run) []Finding {
	if p, found := r.problem(verdict.HeldOpen); found {
		f := r.fromProblem(p)
		if p.Harmful {
			f.Severity, f.Message = Warning, "the hook's decision can be lost: "+p.Message
		}
		return one(f)
	}
	return nil
}
