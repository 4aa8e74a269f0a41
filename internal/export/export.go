// Package export makes calls fit for a bug report, and keeps the bug in them.
//
// [Mask] hides what is private, and checks by reading that the calls still say the
// same. [Export.Verify] checks it by running the hooks. [Bug.Shrink] finds the
// smallest payload that fails the same way. Package mask does the masking and package
// shrink the search; neither runs a hook.
package export

import (
	"context"
	"fmt"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/export/mask"
	"hookcap/internal/history"
	"hookcap/internal/trial"
)

// An Export is calls after masking, and what that has done to them.
type Export struct {
	Calls   []*diagnose.Analysis
	Masking mask.Summary
	// Verified holds the bugs that the hooks show on the masked payloads too.
	Verified []*Bug
	// Losses explains the first few calls that masking has changed, and More counts the rest.
	Losses []Loss
	More   int

	keep []string
	byID map[string]*capture.Call // the masked calls, by the ids that they had before
}

// A Loss is a call that masking has changed.
type Loss struct {
	ID string
	// Bug is set if the masked payload no longer shows it. Otherwise Difference says how the call reads now.
	Bug *Bug
	trial.Difference
	// Keep is what would cure it, or nil if nothing short of no masking does.
	Keep []string
}

// Mask masks calls, apart from the words, paths and fields to keep. It runs nothing.
func Mask(calls []*diagnose.Analysis, keep []string) *Export {
	e := &Export{keep: keep, byID: map[string]*capture.Call{}}
	redactor := mask.New(keep...)
	for _, c := range calls {
		masked := diagnose.Analyze(redactor.Call(c.Call))
		e.Calls, e.byID[c.ID] = append(e.Calls, masked), masked.Call
		want := trial.Expect(trial.Read(c), trial.SameDiagnosis)
		if difference := want.Compare(trial.Read(masked)); difference.Any() {
			e.lose(c.Call, Loss{Difference: difference}, func(other *capture.Call) bool { return want.Met(trial.Read(diagnose.Analyze(other))) })
		}
	}
	e.Masking = redactor.Summary()
	return e
}

// Verify runs a job of one of the calls on its real payload, and on the masked one.
func (e *Export) Verify(ctx context.Context, job trial.Job, page codepage.Page) error {
	bug, err := Observe(ctx, job, page)
	recurs := func(c *capture.Call) bool {
		var got *trial.Outcome
		if err == nil {
			got, err = bug.recur(ctx, c.Stdin.Data)
		}
		return got != nil
	}
	if recurs(e.byID[job.Call.ID]) {
		e.Verified = append(e.Verified, bug)
	} else if err == nil {
		e.lose(&job.Call, Loss{Bug: bug}, recurs)
	}
	if err != nil {
		return fmt.Errorf("call %s cannot be verified: %w", history.ShortID(job.Call.ID), err)
	}
	return nil
}

// lose records a loss. The search for what to keep is slow, so it is bounded and done for a few calls.
func (e *Export) lose(c *capture.Call, loss Loss, survives func(*capture.Call) bool) {
	const explained, tries = 5, 100
	if len(e.Losses) == explained {
		e.More++
		return
	}
	loss.ID, loss.Keep = c.ID, mask.Advise(c, e.keep, tries, survives)
	e.Losses = append(e.Losses, loss)
}
