package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"hookcap/capture"
	"hookcap/internal/export/shrink"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/repro"
	"hookcap/internal/shell"
	"hookcap/internal/trial"
)

type shrinkOptions struct {
	chosen  selection
	hooks   running
	page    pageFlag
	output  outputFile
	maxRuns int
	maxTime time.Duration
}

func newShrinkCommand(a *app) *cobra.Command {
	var o shrinkOptions
	cmd := &cobra.Command{
		Use:   "shrink [FILE] --id ID -o OUT [-- PROGRAM [ARG...]]",
		Short: "Find the smallest payload that fails the same way",
		Long: `Find the smallest payload on which a hook fails the same way, and save a run on
it as a capture. The same way means the same status, verdict and error; with a
code page, it also means that the hook still does otherwise under UTF-8.

The hook really runs, side effects included, on payloads with parts cut out: a
path or a command in them can be another than the one that was captured. At
Ctrl-C or a limit, the best so far is saved. The result is not redacted.`,
		Example: `  hookcap shrink --id b27e -o small.log
  hookcap shrink --id b27e --codepage cp932 -o small.log
  hookcap shrink payload.json -o small.log -- python3 guard.py`,
		RunE: func(cmd *cobra.Command, args []string) error { return o.run(a, cmd, args) },
	}
	o.chosen.bind(cmd)
	o.hooks.bind(cmd)
	o.page.bind(cmd, "keep a failure that shows under this Windows code page, such as cp932")
	o.output.bind(cmd, "write the capture to `OUT`; - is stdout")
	cmd.Flags().IntVar(&o.maxRuns, "max-runs", 500, "run the hook at most `N` times")
	cmd.Flags().DurationVar(&o.maxTime, "max-time", 5*time.Minute, "stop after this long")
	return cmd
}

func (o *shrinkOptions) run(a *app, cmd *cobra.Command, args []string) error {
	job, err := o.job(a, cmd, args)
	if err != nil {
		return err
	}
	interrupted, stop := interruptible(cmd)
	defer stop()
	ctx, cancel := context.WithTimeout(interrupted, o.maxTime)
	defer cancel()
	progress := term.NewProgress()
	defer progress.Clear()
	progress.Set(0, o.maxRuns, "running the hook")

	failure, err := repro.Observe(ctx, job, o.page.Page)
	switch progress.Clear(); {
	case interrupted.Err() != nil:
		return errors.New("interrupted before the failure was seen; nothing was written")
	case ctx.Err() != nil:
		return errors.New("--max-time ran out before the failure was seen; raise it, or cut each run short with --timeout")
	case err != nil:
		return err
	case failure.Uneventful() && o.page.given():
		return fmt.Errorf("there is no failure to keep: %s; hookcap probe looks for a payload that does fail", failure)
	case failure.Uneventful():
		return fmt.Errorf("there is no failure to keep: here the hook gives %s; if it fails on Windows, add --codepage cp932", failure)
	case !failure.AsRecorded():
		a.notef("the hook goes otherwise here than in the capture, which has %s", history.Ending(job.Call))
	}
	say := o.output.messages(a)
	say.Linef("Keeping: %s", phrase.Line(failure.String()))
	_ = say.Flush() // the last Flush reports the error

	small, why := failure.Shrink(ctx, o.maxRuns, func(size int) {
		progress.Set(failure.Runs, o.maxRuns, "runs, down to "+phrase.Size(int64(size)))
	})
	progress.Clear()
	if err := o.output.write(a, encodeCalls(small)); err != nil {
		return err
	}
	say.Linef("Shrunk from %s to %s in %s.", phrase.Size(job.Call.Stdin.Size), phrase.Size(small.Stdin.Size), phrase.Count(failure.Runs, "run"))
	o.describe(say, small)
	if err := say.Flush(); err != nil {
		return err
	}
	switch {
	case why == nil:
	case interrupted.Err() != nil:
		a.notef("interrupted; this is the best so far, and can be shrunk further")
	case ctx.Err() != nil:
		a.notef("stopped at --max-time %s; this is the best so far, and can be shrunk further", o.maxTime)
	case errors.Is(why, repro.ErrOutOfRuns):
		a.notef("stopped at --max-runs %d; this is the best so far, and can be shrunk further", o.maxRuns)
	default:
		return fmt.Errorf("stopped early, with the best so far written: %w", why)
	}
	return nil
}

// job returns the one hook and payload to shrink, once the user has agreed to it.
func (o *shrinkOptions) job(a *app, cmd *cobra.Command, args []string) (job trial.Job, err error) {
	const leastRuns = 3 // to see the failure
	files, err := o.hooks.split(cmd, args)
	if err != nil {
		return job, err
	}
	if o.maxRuns < leastRuns || o.maxTime <= 0 {
		return job, fmt.Errorf("--max-runs must be at least %d, and --max-time more than 0", leastRuns)
	}
	if err := o.chosen.open(a, cmd, files); err != nil {
		return job, err
	}
	if err := o.output.check(&o.chosen); err != nil {
		return job, err
	}
	chosen, err := o.chosen.source.Select(o.chosen.filter)
	if err != nil {
		return job, err
	}
	if len(chosen) > 1 {
		return job, fmt.Errorf("shrink takes one call, not %d; choose it with --id (see hookcap list) or --last 1", len(chosen))
	}
	jobs, err := o.hooks.plan(a, &o.chosen, chosen)
	if err != nil {
		return job, err
	}
	switch stdin := chosen[0].Stdin; {
	case len(jobs) > 1:
		return job, fmt.Errorf("%d hooks of this project get that payload; name one: -- PROGRAM [ARG...]", len(jobs))
	case !stdin.Whole():
		return job, fmt.Errorf("the capture holds only %d of stdin's %d bytes; choose another call", len(stdin.Data), stdin.Size)
	}
	if err := shrink.Check(chosen[0].Stdin.Data); err != nil {
		return job, fmt.Errorf("the payload cannot be shrunk, because %w; hookcap export takes it as it is", err)
	}
	return jobs[0], o.hooks.consent(a, &o.chosen, jobs)
}

func (o *shrinkOptions) describe(say *term.Printer, small *capture.Call) {
	const readable = 1000
	if len(small.Stdin.Data) <= readable {
		say.Indented("  ", string(small.Stdin.Data))
	}
	if o.output.path != "-" {
		say.Linef("Wrote %s, which is not redacted. To share it:", &o.output)
		say.Linef("  %s", phrase.Line(shell.Join("hookcap", "export", o.output.path, "-o", "report.log", "--verify")))
	}
}
