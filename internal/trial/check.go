package trial

import (
	"context"
	"runtime"
	"strings"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/codepage/emulate"
	"hookcap/internal/history"
	"hookcap/internal/verdict"
	"hookcap/replay"
)

// A Question is what to find out about a job.
type Question struct {
	// Page asks whether the hook behaves under this code page as under UTF-8.
	// The zero Page asks whether it behaves as recorded.
	Page codepage.Page
	// Repeat is the number of runs, to expose a hook that varies.
	Repeat int
}

// An Answer compares a job's run with what it should equal.
type Answer struct {
	Job Job
	// Want is the recorded call or the run under UTF-8, and nil for a bare payload's only run.
	Want *capture.Call
	// Got is the first run that differs from Want, or else the last.
	Got Run
	// Page is the page that was compared with UTF-8, or the zero Page.
	Page codepage.Page

	Runs, Differing int
	Difference      replay.Difference
	// Loose says why only status, verdict and error type were compared, if so.
	Loose string
	// Unchecked says why the question could not be answered, if so.
	Unchecked string
	// Excusable reports that the question may not apply, so other answers can still make a pass.
	Excusable bool
}

// Same reports whether the hook is known to have behaved as it should.
func (a Answer) Same() bool { return a.Differing == 0 && a.Unchecked == "" }

// Check answers a question. It fails only when ctx ends.
func (j Job) Check(ctx context.Context, q Question) (Answer, error) {
	a := Answer{Job: j, Page: q.Page}
	if page, known := codepage.ByNumber(j.Call.Context.CodePage); known && q.Page == (codepage.Page{}) && history.PayloadOnly(j.Call) {
		a.Page = page // there is no recorded run to compare with
	}
	if err := a.fill(ctx, max(1, q.Repeat)); err != nil {
		a.Unchecked = err.Error()
	}
	return a, ctx.Err()
}

func (a *Answer) fill(ctx context.Context, repeat int) error {
	j := a.Job
	if history.PayloadOnly(j.Call) {
		withFile, remove, err := j.withTranscript()
		if err != nil {
			return err
		}
		defer remove()
		j = withFile
	}
	run := j.Run
	underPage := a.Page != codepage.Page{}
	switch {
	case underPage:
		baseline, err := j.RunUTF8(ctx)
		if err != nil {
			return err
		}
		a.Want, run = baseline.Call, func(ctx context.Context) (Run, error) { return j.RunUnder(ctx, a.Page) }
	case history.PayloadOnly(j.Call):
	case j.Call.Redacted:
		a.Want, a.Loose = j.Call, "the capture is redacted"
	case j.Call.Context.OS != runtime.GOOS && j.Call.Context.OS != "":
		a.Want, a.Loose = j.Call, "the capture is from another operating system"
	default:
		a.Want = j.Call
	}
	for range repeat {
		got, err := run(ctx)
		if err != nil {
			return err
		}
		if a.Runs++; a.Want == nil && a.Runs > 1 {
			a.Want = a.Got.Call
		}
		difference := a.compare(got)
		if underPage && a.Loose == "" && difference.Any() && !difference.Result && j.differsFrom(ctx, a.Want) {
			a.Loose = "the hook's output varies from run to run"
			difference = a.compare(got)
		}
		if a.Differing == 0 {
			a.Got, a.Difference = got, difference
		}
		if difference.Any() {
			a.Differing++
		}
	}
	switch {
	case a.Differing > 0:
	case a.Got.Result.Status == capture.NotStarted && a.Want != j.Call:
		a.Unchecked = "the hook cannot be started: " + a.Got.Result.Error
	case underPage && !a.Got.Faithful():
		a.Unchecked = a.Got.Emulation.Obstacle.Error()
		a.Excusable = a.Got.Emulation.Status == emulate.NotLoaded && !strings.Contains(j.Target.Command.String(), "py")
	case underPage && failsAnyway(a.Want):
		// It may be a hook for another tool.
		a.Unchecked, a.Excusable = "the hook fails under UTF-8 as well, so this payload shows nothing", true
	}
	return nil
}

// differsFrom runs the job under UTF-8 again, so that a timestamp in its output is not blamed on the code page.
func (j Job) differsFrom(ctx context.Context, earlier *capture.Call) bool {
	again, err := j.RunUTF8(ctx)
	return err == nil && replay.Compare(earlier, again.Call).Any()
}

// failsAnyway reports a run under UTF-8 that never got as far as a decision.
func failsAnyway(c *capture.Call) bool {
	neverRead := c.Result.StdinUnread == c.Stdin.Size
	return history.Verdict(c).Failed || neverRead && c.Result.ExitCode != 0 && SignatureOf(c).Error != ""
}

func (a *Answer) compare(got Run) replay.Difference {
	if a.Want == nil {
		return replay.Difference{}
	}
	difference := replay.Compare(Comparable(a.Want, got), Comparable(got.Call, got))
	if a.Loose != "" {
		if SignatureOf(a.Want).Coarse() == SignatureOf(got.Call).Coarse() {
			return replay.Difference{}
		}
		difference.Result = true
	}
	// A background child that holds a stream can change the verdict alone.
	if (a.Want.Stdout.Held || got.Stdout.Held) && verdict.Of(a.Want).Effect != verdict.Of(got.Call).Effect {
		difference.Result = true
	}
	return difference
}

// Comparable returns c without what the emulation in run adds to any hook's output.
func Comparable(c *capture.Call, run Run) *capture.Call {
	if run.Page == (codepage.Page{}) {
		return c
	}
	plain := *c
	for _, s := range []*capture.Stream{&plain.Stdout, &plain.Stderr} {
		if s.Whole() {
			s.Data = emulate.Normalize(s.Data)
			s.Size = int64(len(s.Data))
		}
	}
	return &plain
}
