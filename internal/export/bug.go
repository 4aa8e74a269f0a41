package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/history"
	"hookcap/internal/trial"
)

// A Bug is what a hook does on one payload. Masked and shrunk payloads are compared with it.
type Bug struct {
	// Page is the code page that the hook runs under, or the zero Page.
	Page codepage.Page
	// Seen is how the hook goes. UTF8 is how it goes without the page, and is set only if that differs.
	Seen trial.Expectation
	UTF8 *trial.Expectation
	// Runs counts the times that the hook has been run.
	Runs int

	job trial.Job
}

// Observe runs a job to learn how it fails. With a page, or a recorded one, it also
// learns whether the hook does otherwise under UTF-8. It takes the first of the job's
// attempts that goes as the capture says.
func Observe(ctx context.Context, job trial.Job, page codepage.Page) (bug *Bug, err error) {
	for _, attempt := range job.Attempts(page) {
		if bug, err = observe(ctx, attempt, page); err != nil || bug.AsRecorded() {
			break
		}
	}
	return bug, err
}

func observe(ctx context.Context, job trial.Job, page codepage.Page) (*Bug, error) {
	recorded, _ := codepage.ByNumber(job.Call.Context.CodePage)
	b := &Bug{job: job, Page: cmp.Or(page, recorded)}
	b.job.Call.Context.CodePage = b.Page.Number
	first, err := b.run(ctx, b.job)
	if err != nil {
		return nil, err
	}
	if first.Result.Status == capture.NotStarted && (job.Call.Result.Status != capture.NotStarted || history.PayloadOnly(&job.Call)) {
		return nil, fmt.Errorf("the hook cannot be started: %s; name one that can: -- PROGRAM [ARG...]", first.Result.Error)
	}
	again, err := b.run(ctx, b.job)
	if err != nil {
		return nil, err
	}
	level := trial.SameWords
	if !trial.Expect(first, level).Met(again) {
		level = trial.SameFault // the hook may only say something else each time
	}
	if b.Seen = trial.Expect(first, level); !b.Seen.Met(again) {
		return nil, errors.New("the hook goes differently each time on the same payload; hookcap replay --repeat 10 shows how")
	}
	if b.Page.IsZero() {
		return b, nil
	}
	switch utf8, err := b.run(ctx, b.job, trial.UTF8()); {
	case err != nil:
		return nil, err
	case !b.Seen.Met(utf8):
		b.UTF8 = new(trial.Expect(utf8, level))
	case !page.IsZero() && !first.Faithful():
		return nil, fmt.Errorf("the hook could not be run under %s: %w", page, first.Emulation.Obstacle)
	}
	return b, nil
}

func (b *Bug) run(ctx context.Context, job trial.Job, conditions ...trial.Condition) (*trial.Outcome, error) {
	b.Runs++
	return job.Run(ctx, conditions...)
}

// Recorded returns the call that the bug comes from.
func (b *Bug) Recorded() *diagnose.Analysis { return b.job.Recorded }

// AsRecorded reports whether the hook went here as the capture says, if it says.
func (b *Bug) AsRecorded() bool {
	recorded := trial.Expect(trial.Read(b.Recorded()), trial.SameEnding)
	return history.PayloadOnly(&b.job.Call) || recorded.Met(b.Seen.Want) || b.UTF8 != nil && recorded.Met(b.UTF8.Want)
}

// Silent reports whether the page changes what the hook does without making it fail.
func (b *Bug) Silent() bool { return b.UTF8 != nil && !b.Seen.Want.Verdict.Failed() }

// recur returns the run of another job if the hook fails the same way there, and else nil.
func (b *Bug) recur(ctx context.Context, job trial.Job) (*trial.Outcome, error) {
	// Most changed payloads no longer make the hook act under UTF-8. That run comes first, to rule them out early.
	if b.Silent() {
		if utf8, err := b.run(ctx, job, trial.UTF8()); err != nil || !b.UTF8.Met(utf8) {
			return nil, err
		}
	}
	got, err := b.run(ctx, job)
	if err != nil || !b.Seen.Met(got) {
		return nil, err
	}
	if b.UTF8 != nil && !b.Silent() {
		// For a crash it is enough that the page is still to blame.
		utf8, err := b.run(ctx, job, trial.UTF8())
		if err != nil || utf8.Verdict.Failed() != b.UTF8.Want.Verdict.Failed() || b.Seen.Met(utf8) {
			return nil, err
		}
	}
	return got, nil
}
