package trial

import (
	"context"
	"slices"

	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/history"
)

// A Replay runs jobs, and compares each with its recorded call.
type Replay struct {
	// Page, if it is set, compares a run under it with a run under UTF-8 instead.
	Page   codepage.Page
	Repeat int // the number of runs of each job, to expose a hook that varies
	Width  int // the number of jobs that run at once

	// Answered is given each answer, in the order of the jobs.
	Answered func(*Answer) error
	// Joined is given the runs of several hooks on one occurrence of an event, after the last one's answer.
	Joined func([]*diagnose.Analysis) error
}

// A Tally counts a replay's answers.
type Tally struct {
	Same, Different, Unchecked int
	Ran, Failed                int // with nothing to compare
	excused                    int // of the unchecked
}

// Total returns the number of answers.
func (t Tally) Total() int { return t.Same + t.Different + t.Unchecked + t.Ran + t.Failed }

// Inconclusive reports that too little was checked for a pass, even if no call differed.
func (t Tally) Inconclusive() bool { return t.Unchecked > t.excused || t.Same+t.Ran == 0 }

func (t *Tally) add(a *Answer) {
	switch {
	case a.Doubt != NoDoubt:
		if t.Unchecked++; a.excusable() {
			t.excused++
		}
	case a.Differing > 0:
		t.Different++
	case a.Fails():
		t.Failed++
	case a.Want == nil:
		t.Ran++
	default:
		t.Same++
	}
}

// Run replays jobs. It fails only when ctx ends or a callback fails.
func (r Replay) Run(ctx context.Context, jobs []Job) (tally Tally, err error) {
	var group []*Answer
	err = inOrder(ctx, jobs, r.Width, r.answer, func(a *Answer) error {
		if slices.ContainsFunc(group, a.apartFrom) {
			if err := r.join(group); err != nil {
				return err
			}
			group = nil
		}
		if tally.add(a); a.Got != nil {
			group = append(group, a)
		}
		return r.Answered(a)
	})
	if err != nil {
		return tally, err
	}
	return tally, r.join(group)
}

// answer tries a job's attempts until one settles the question. Against a recorded call, an attempt
// settles it by going the same. Under a code page it does by differing, which rebased paths may bring about.
func (r Replay) answer(ctx context.Context, job Job) (best *Answer) {
	page := r.Page
	if page.IsZero() && history.PayloadOnly(&job.Call) {
		page, _ = codepage.ByNumber(job.Call.Context.CodePage) // there is no recorded run to compare with
	}
	settled := func(a *Answer) bool { return a.Doubt == NoDoubt && (a.Differing == 0) == page.IsZero() }
	try := func(attempt Job) *Answer {
		a := &Answer{Job: attempt, Page: page}
		if err := a.find(ctx, r.Repeat); err != nil {
			a.Doubt, a.Err = NotRun, err
		}
		return a
	}
	for _, attempt := range job.Attempts(page) {
		a := try(attempt)
		// A parser's error names a position, which the longer path of the transcript's copy has moved.
		if page.IsZero() && a.Differing > 0 && a.Difference.Stderr && !a.Difference.Result && a.Got.Error.Type != "" && attempt.cutsTranscript() {
			if exact := try(attempt.Under(wholeTranscript)); settled(exact) {
				a = exact
			}
		}
		// If no attempt settles it, prefer one with no doubt, and one that ran in the recorded folder.
		if best == nil || settled(a) || best.Doubt != NoDoubt && a.Doubt == NoDoubt || page.IsZero() && best.Job.Target.Dir != job.Recorded.Context.Dir {
			best = a
		}
		if settled(a) {
			break
		}
	}
	if best.Doubt == NoDoubt {
		if err := best.explain(ctx); err != nil {
			best.Doubt, best.Err = NotRun, err
		}
	}
	return best
}

// apartFrom reports whether two answers are to different occurrences of an event.
func (a *Answer) apartFrom(other *Answer) bool {
	this, that := a.Job.Recorded.Call, other.Job.Recorded.Call
	if history.PayloadOnly(this) {
		return this.ID != that.ID || this.Host != that.Host
	}
	return !history.Together(that, this)
}

func (r Replay) join(group []*Answer) error {
	if len(group) < 2 {
		return nil
	}
	var runs []*diagnose.Analysis
	for _, a := range group {
		runs = append(runs, a.Got.Analysis)
	}
	return r.Joined(runs)
}
