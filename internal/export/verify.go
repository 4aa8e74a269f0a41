package export

import (
	"context"
	"fmt"
	"os"
	"slices"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/history"
	"hookcap/internal/trial"
	"hookcap/internal/world"
)

// A Verified bug is one that a recipient can reproduce from the masked call.
type Verified struct {
	*Bug
	// Named is set when the recipient has to name the hook, because the project's own settings do not give it.
	Named bool
	// Plugin is set when the hook is a plugin's, of which the recipient needs a copy.
	Plugin bool
	// Outside lists the hook's other scripts that are not in the project, and so in no checkout of it.
	Outside []string
	// Uncommitted is set when the project has work that a clone would lack.
	Uncommitted bool
}

// Verify runs each job to see its bug, and then replays the masked call as a recipient would. The
// planner has made the jobs of calls, whose masked forms are in the same order. Before each job,
// progress is told how many are done.
func (e *Export) Verify(ctx context.Context, planner *trial.Planner, jobs []trial.Job, calls, masked []*diagnose.Analysis, page codepage.Page, progress func(done int)) error {
	dir, err := os.MkdirTemp("", "hookcap-verify-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) // a hook's background child may still hold a file
	to := &recipient{sender: planner}
	if err := to.setUp(ctx, dir); err != nil {
		return err
	}
	at := 0
	for done, job := range jobs {
		for calls[at].ID != job.Call.ID || !calls[at].Time.Equal(job.Call.Time) {
			at++ // a bare payload has a job for each hook that gets it, which may be none
		}
		progress(done)
		if err := e.verify(ctx, job, masked[at].Call, to, page); err != nil {
			return fmt.Errorf("call %s cannot be verified: %w", history.ShortID(job.Call.ID), err)
		}
	}
	return nil
}

func (e *Export) verify(ctx context.Context, job trial.Job, masked *capture.Call, to *recipient, page codepage.Page) error {
	bug, err := Observe(ctx, job, page)
	if err != nil {
		return err
	}
	call := job.Recorded.Call
	if !bug.AsRecorded() {
		e.lose(call, Loss{Bug: bug, Cause: Unrecorded, Needs: lacking(bug.job), Project: bug.job.Scene().Project}, nil)
		return nil
	}
	if err := to.furnish(bug.job); err != nil {
		return err
	}
	recursIn := func(attempts ...trial.Job) bool {
		return slices.ContainsFunc(attempts, func(attempt trial.Job) bool {
			var got *trial.Outcome
			if err == nil {
				got, err = bug.recur(ctx, attempt)
			}
			return got != nil
		})
	}
	recurs := func(c *capture.Call) bool {
		attempts, _ := to.attempts(bug, c, page)
		return recursIn(attempts...)
	}
	unmasked, _ := to.attempts(bug, call, page)
	rebased := unmasked[len(unmasked)-1] // the sender's folders, which the exact bytes name, are not on a recipient's disk
	switch attempts, named := to.attempts(bug, masked, page); {
	case recursIn(attempts...):
		e.Verified = append(e.Verified, Verified{bug, named, to.plugin != "", to.outside(bug.job), to.uncommitted})
	case !recursIn(rebased):
		e.lose(call, Loss{Bug: bug, Cause: Unportable, Needs: lacking(rebased), Project: rebased.Scene().Project}, nil)
	default:
		e.lose(call, Loss{Bug: bug}, recurs)
	}
	return err
}

// lacking returns what is known to differ for a job from when its call was recorded.
func lacking(job trial.Job) []world.Change {
	return slices.DeleteFunc(job.Changes(), func(c world.Change) bool { return c.How == world.Unknown })
}
