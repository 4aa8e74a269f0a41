package probe

import (
	"context"

	"hookcap/internal/finding"
	"hookcap/internal/trial"
)

// A run is the outcome of one of a hook's inputs, with or without a trap.
type run struct {
	*trial.Outcome
	input *input
}

// under runs the same input in the same way, apart from some conditions.
func (r *run) under(ctx context.Context, conditions ...trial.Condition) (*run, error) {
	outcome, err := r.Job.Run(ctx, conditions...)
	return &run{outcome, r.input}, err
}

// like reports whether two runs mean the same to the agent. Wording and timing are no part of that.
func (r *run) like(other *run) bool {
	return trial.Expect(r.Outcome, trial.SameVerdict).Met(other.Outcome)
}

// A variation is two runs that went differently under the same conditions.
type variation struct{ first, second *run }

func (*variation) Error() string { return "the hook varies from run to run" }

// repeat does the run again, and returns a variation if it goes another way.
func (r *run) repeat(ctx context.Context) error {
	second, err := r.under(ctx)
	if err == nil && !r.like(second) {
		return &variation{r, second}
	}
	return err
}

func (r *run) timedOut() bool { return r.Result.Interrupted != "" }
func (r *run) tool() string   { return r.input.Recorded.Payload.Tool() }

// diagnosis returns doctor's explanation of the run, or the zero Finding.
func (r *run) diagnosis() finding.Finding {
	if found := r.OwnFindings(); len(found) > 0 && found[0].Severity == finding.Error {
		return found[0]
	}
	return finding.Finding{}
}
