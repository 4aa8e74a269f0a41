package export

import (
	"cmp"
	"context"
	"fmt"

	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/export/shrink"
	"hookcap/internal/trial"
	"hookcap/internal/version"
	"hookcap/internal/world"
)

// LeastRuns is the number of runs that it takes to see a bug.
const LeastRuns = 3

// A Limit is an error that names the flag whose limit has ended the shrinking.
type Limit string

func (l Limit) Error() string { return "stopped at " + string(l) }

// Shrinkable returns the job of calls if they are one call of one hook, whose payload can be shrunk.
func Shrinkable(planner *trial.Planner, calls []*diagnose.Analysis) (job trial.Job, err error) {
	if len(calls) > 1 {
		return job, fmt.Errorf("shrink takes one call, not %d; choose it with --id (see hookcap list) or --last 1", len(calls))
	}
	jobs, err := planner.Jobs(calls...)
	switch stdin := calls[0].Stdin; {
	case err != nil:
		return job, err
	case len(jobs) > 1:
		return job, fmt.Errorf("%d hooks of this project get that payload; name one: -- PROGRAM [ARG...]", len(jobs))
	case !stdin.Whole():
		return job, fmt.Errorf("the capture holds only %d of stdin's %d bytes; choose another call", len(stdin.Data), stdin.Size)
	}
	if err := shrink.Check(jobs[0].Call.Stdin.Data); err != nil {
		return job, fmt.Errorf("the payload cannot be shrunk, because %w; hookcap export takes it as it is", err)
	}
	return jobs[0], nil
}

// Uneventful reports that there is no bug to keep: the hook neither failed nor had any effect.
func (b *Bug) Uneventful() bool { return b.UTF8 == nil && b.Seen.Uneventful() }

// Shrink returns a run on the smallest payload that fails the same way, and with an error
// the best so far. Runs will not pass maxRuns. After each test, progress is told the best size.
func (b *Bug) Shrink(ctx context.Context, maxRuns int, progress func(size int64)) (*diagnose.Analysis, error) {
	best, runsPerTest, fields := b.Seen.Want, 1, b.job.Recorded.Payload.Fields
	problem := shrink.Problem{Payload: b.job.Call.Stdin.Data, Pinned: []string{fields.Event, fields.Tool}}
	if b.UTF8 != nil {
		// The model alone can guess whether the page does to another payload what it does to this one.
		damage := codepage.Analyze(b.Page, problem.Payload)
		runsPerTest, problem.Likely = 2, func(other []byte) bool { return damage.Like(codepage.Analyze(b.Page, other)) }
	}
	problem.Test = func(payload []byte) (bool, error) {
		// A guard can also miss a word whose first letter is swallowed. That is another bug
		// than a lost escape, though the outcomes are the same.
		if b.Silent() && !problem.Likely(payload) && codepage.KindOf(b.Page, payload) != codepage.Intact {
			return false, nil
		}
		if b.Runs+runsPerTest > maxRuns {
			return false, Limit(fmt.Sprint("--max-runs ", maxRuns))
		}
		got, err := b.recur(ctx, b.job.Under(trial.Payload(payload)))
		best = cmp.Or(got, best)
		progress(best.Stdin.Size)
		return got != nil, err
	}
	_, err := shrink.JSON(ctx, problem)
	best.Job.Moves = nil // the result is a call of this checkout
	small := best.Plain(best.Call)
	small.World = world.Observe(b.job.Scene(), "")
	if was := b.job.Call.World; was != nil {
		small.World.TranscriptSize, small.World.NoTranscript = was.TranscriptSize, was.NoTranscript
	}
	small.Redacted = false // all but the payload is new
	small.Context.HookcapVersion = version.String()
	if err != nil {
		err = cmp.Or(context.Cause(ctx), err)
	}
	return diagnose.Analyze(small), err
}
