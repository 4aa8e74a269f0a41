package repro

import (
	"context"
	"errors"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/environ"
	"hookcap/internal/export/shrink"
	"hookcap/internal/trial"
	"hookcap/internal/version"
)

// ErrOutOfRuns means that shrinking has used all the runs that it was given.
var ErrOutOfRuns = errors.New("out of runs")

// Shrink returns a run on the smallest payload that fails the same way. It returns the
// best so far with any error. Runs will not pass maxRuns, unless it has already.
// progress is told that payload's size after each test.
func (f *Failure) Shrink(ctx context.Context, maxRuns int, progress func(size int)) (*capture.Call, error) {
	best, runsPerTest := f.run, 1
	problem := shrink.Problem{Payload: f.job.Call.Stdin.Data, Pinned: []string{"hook_event_name", "tool_name"}}
	if f.utf8 != nil {
		runsPerTest, problem.Likely = 2, sameDamage(f.page, problem.Payload)
	}
	problem.Test = func(payload []byte) (bool, error) {
		// A guard can also miss a word whose first letter is swallowed. That is another bug
		// than a lost escape, though the outcomes are the same.
		if f.miss() && !problem.Likely(payload) && codepage.Analyze(f.page, payload).Kind != codepage.Intact {
			return false, nil
		}
		if f.Runs+runsPerTest > maxRuns {
			return false, ErrOutOfRuns
		}
		run, err := f.recur(ctx, payload)
		if run != nil {
			best = *run
		}
		progress(len(best.Stdin.Data))
		return run != nil, err
	}
	_, err := shrink.JSON(ctx, problem)
	return f.record(best), err
}

// sameDamage returns a guess, from the model alone, at whether a page does to another
// payload what it does to this one.
func sameDamage(page codepage.Page, payload []byte) func([]byte) bool {
	want := codepage.Analyze(page, payload)
	return func(other []byte) bool {
		got := codepage.Analyze(page, other)
		return got.Kind == want.Kind && (want.Kind != codepage.ParseError || got.Consequence() == want.Consequence())
	}
}

// record adds to a run what a recording of it would hold.
func (f *Failure) record(run trial.Run) *capture.Call {
	c := *trial.Comparable(run.Call, run)
	c.Redacted = false // all but the payload is new
	x := &c.Context
	x.HookcapVersion = version.String()
	x.Env, x.EnvNames = environ.Split(f.job.Target.Env)
	x.Project = f.job.Call.Context.Project
	return &c
}
