package trial

import (
	"context"
	"runtime"
	"slices"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/finding"
	"hookcap/internal/history"
	"hookcap/internal/world"
)

// An Answer says whether one job went as it should.
type Answer struct {
	Job Job
	// Want is the recorded call, the run under UTF-8 or the first of several runs. It is
	// nil for a bare payload's only run.
	Want *Outcome
	// Got is the first run that differs from Want, or else the last. It is nil if there was none.
	Got *Outcome
	// Page is the page that was compared with UTF-8, or the zero Page.
	Page codepage.Page

	Runs, Differing int
	Difference      Difference
	Loose           Looseness
	Doubt           Doubt
	// Err is the error behind the doubts NotRun and NotEmulated.
	Err error

	// Changes is set for a run that differs from the recorded call.
	Changes []world.Change
	// Varies is set when nothing is known to have changed, and two runs went differently.
	Varies bool
}

// A Looseness is a reason to compare outcomes at the level SameEnding, and not byte for byte.
type Looseness int

// The reasons.
const (
	Exact Looseness = iota
	Redacted
	OtherSystem
	OutputVaries
)

// A Doubt is a reason why a job that showed no difference is not a pass.
type Doubt int

// The doubts.
const (
	NoDoubt     Doubt = iota
	NotRun            // hookcap could not set the run up
	NotStarted        // the hook's program cannot be started
	NotEmulated       // the code page did not reach the hook
	FailsAnyway       // the hook fails under UTF-8 as well
)

// Same reports whether the hook is known to have behaved as it should.
func (a *Answer) Same() bool { return a.Differing == 0 && a.Doubt == NoDoubt && !a.Fails() }

// Fails reports that the hook malfunctioned on a bare payload, where there is no result to compare with.
func (a *Answer) Fails() bool {
	return a.Doubt == NoDoubt && a.Differing == 0 && a.Page.IsZero() && history.PayloadOnly(a.Job.Recorded.Call) && a.Got.Broken
}

// Explained reports whether something is known to have changed since the call was recorded.
func (a *Answer) Explained() bool {
	return slices.ContainsFunc(a.Changes, func(c world.Change) bool { return c.How != world.Unknown })
}

// NewFault returns a fault that the rules find in the new run, and not in the recorded call.
func (a *Answer) NewFault() (fault finding.Finding, found bool) {
	before := a.Want.Findings()
	for _, f := range a.Got.OwnFindings() {
		if f.Serious() && f.Cause != "" && f.Fix != "" && !slices.ContainsFunc(before, func(old finding.Finding) bool { return old.Rule == f.Rule }) {
			return f, true
		}
	}
	return fault, false
}

// explain finds out why a run differs from its recorded call.
func (a *Answer) explain(ctx context.Context) error {
	if a.Differing == 0 || a.Want.Analysis != a.Job.Recorded {
		return nil
	}
	a.Changes = append([]world.Change{}, a.Job.Changes()...)
	if a.Varies = a.Differing < a.Runs; a.Varies || a.Explained() {
		return nil
	}
	again, err := a.Job.Run(ctx)
	a.Varies = err == nil && !Expect(a.Got, SameBytes).Met(again)
	return err
}

// excusable reports whether the replay can still pass on the strength of its other answers. That is
// so for a language with no code pages, and for a hook that fails anyway, as one for another tool may.
func (a *Answer) excusable() bool {
	return a.Doubt == FailsAnyway || a.Doubt == NotEmulated && a.Got.OtherLanguage()
}

// find runs the job, and fills in the answer.
func (a *Answer) find(ctx context.Context, repeat int) (err error) {
	job, recorded := a.Job, a.Job.Recorded
	bare, underPage := history.PayloadOnly(recorded.Call), !a.Page.IsZero()
	foreign := recorded.Context.OS != runtime.GOOS && recorded.Context.OS != ""
	switch {
	case underPage:
		if a.Want, err = job.Run(ctx, UTF8()); err != nil {
			return err
		}
		job = job.Under(CodePage(a.Page))
	case bare:
	case recorded.Redacted:
		a.Want, a.Loose = Read(recorded), Redacted
	case foreign:
		a.Want, a.Loose = Read(recorded), OtherSystem
	default:
		a.Want = Read(recorded)
	}
	for range repeat {
		got, err := job.Run(ctx)
		if err != nil {
			return err
		}
		if a.Runs++; a.Want == nil {
			a.Want = a.Got
		}
		difference := a.compare(ctx, got)
		if a.Differing == 0 {
			a.Got, a.Difference = got, difference
		}
		if difference.Any() {
			a.Differing++
		}
	}
	switch {
	case a.Got.missing() && (underPage && a.Want.missing() || foreign && a.Differing > 0 && !underPage):
		a.Doubt, a.Differing = NotStarted, 0 // this machine lacks a program, which says nothing of the hook
	case a.Differing > 0:
	case a.Got.Result.Status == capture.NotStarted && bare:
		a.Doubt = NotStarted
	case underPage && !a.Got.Faithful():
		a.Doubt, a.Err = NotEmulated, a.Got.Emulation.Obstacle
	case underPage && (a.Want.Verdict.Failed() || a.Want.ignoredInput() && a.Want.Result.ExitCode != 0 && a.Want.Error.Type != ""):
		a.Doubt = FailsAnyway
	}
	return nil
}

func (a *Answer) compare(ctx context.Context, got *Outcome) Difference {
	if a.Want == nil {
		return Difference{}
	}
	if a.Loose == Exact {
		exact := Expect(a.Want, SameBytes)
		difference := exact.Compare(got)
		if a.Page.IsZero() || !difference.Any() || difference.Result {
			return difference
		}
		// A second run under UTF-8 keeps a timestamp in the output from being blamed on the page.
		if again, err := a.Want.Job.Run(ctx); err != nil || exact.Met(again) {
			return difference
		}
		a.Loose = OutputVaries
	}
	return Expect(a.Want, SameEnding).Compare(got)
}

// NearMiss reports a hook that read a badly damaged payload, though this one did not change its answer.
func (a *Answer) NearMiss() bool {
	return a.Same() && a.Got.Emulation.Decoded && a.Got.Emulation.Runtime.Analyze(a.Page, a.Job.Call.Stdin.Data).Kind >= codepage.EscapeLost
}

// Blame returns the damage that made a run under a code page differ. It finds none where a
// file or an output stream refused the text, and then the traceback says which.
func (a *Answer) Blame() (damage codepage.Damage, found bool) {
	damage = a.Got.Emulation.Runtime.Analyze(a.Page, a.Job.Call.Stdin.Data)
	// Unless the hook has read a badly damaged payload as text, look for the fault on the way out.
	if !a.Got.Emulation.Decoded || damage.Kind < codepage.EscapeLost {
		for _, output := range [][]byte{a.Got.Stderr.Data, a.Got.Stdout.Data} {
			if out, legacy := codepage.AnalyzeOutput(a.Page, output); legacy && (damage.Direction == codepage.Input || out.Kind >= damage.Kind) {
				damage = out
			}
		}
	}
	damage.Runtime = a.Got.Emulation.Runtime
	return damage, a.Got.Error.Kind != BadEncoding && damage.Kind != codepage.Intact
}
