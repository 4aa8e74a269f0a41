package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"hookcap/internal/diagnose"
	"hookcap/internal/export"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
	"hookcap/internal/render"
	"hookcap/internal/render/term"
	"hookcap/internal/trial"
)

type shrinkOptions struct {
	writing
	page    pageFlag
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
		RunE: func(cmd *cobra.Command, _ []string) error { return o.run(a, cmd) },
	}
	o.page.bind(cmd, "keep a failure that shows under this Windows code page, such as cp932")
	o.bind(cmd, "write the capture to `OUT`; - is stdout")
	cmd.Flags().IntVar(&o.maxRuns, "max-runs", 500, "run the hook at most `N` times")
	cmd.Flags().DurationVar(&o.maxTime, "max-time", 5*time.Minute, "stop after this long")
	return cmd
}

func (o *shrinkOptions) run(a *app, cmd *cobra.Command) error {
	if o.maxRuns < export.LeastRuns || o.maxTime <= 0 {
		return fmt.Errorf("--max-runs must be at least %d, and --max-time more than 0", export.LeastRuns)
	}
	calls, err := o.read(a, cmd)
	if err != nil {
		return err
	}
	if len(calls) > 1 {
		return fmt.Errorf("shrink takes one call, not %d; choose it with --id (see hookcap list) or --last 1", len(calls))
	}
	jobs, err := o.planner(a).Jobs(calls...)
	if err != nil {
		return err
	}
	if err := export.Shrinkable(jobs); err != nil {
		return err
	}
	if err := o.consent(a, jobs...); err != nil {
		return err
	}
	return withProgress(cmd, func(ctx context.Context, progress *term.Progress) error {
		ctx, cancel := context.WithTimeout(ctx, o.maxTime)
		defer cancel()
		return o.shrink(ctx, a, progress, jobs[0])
	})
}

func (o *shrinkOptions) shrink(ctx context.Context, a *app, progress *term.Progress, job trial.Job) error {
	progress.Set(0, o.maxRuns, "running the hook")
	bug, err := export.Observe(ctx, job, o.page.Page)
	switch progress.Clear(); {
	case errors.Is(err, context.Canceled):
		return errors.New("interrupted before the failure was seen; nothing was written")
	case errors.Is(err, context.DeadlineExceeded):
		return errors.New("--max-time ran out before the failure was seen; raise it, or cut each run short with --timeout")
	case err != nil:
		return err
	case bug.Uneventful() && o.page.given():
		return fmt.Errorf("there is no failure to keep: %s; hookcap probe looks for a payload that does fail", render.Bug(bug))
	case bug.Uneventful():
		return fmt.Errorf("there is no failure to keep: here the hook gives %s; if it fails on Windows, add --codepage cp932", render.Bug(bug))
	case !bug.AsRecorded():
		a.out.Notef("the hook goes otherwise here than in the capture, which has %s", history.Ending(&job.Call))
	}
	say := o.messages(a)
	say.Linef("Keeping: %s", phrase.Line(render.Bug(bug)))
	_ = say.Flush() // the last Flush reports the error

	small, stop := bug.Shrink(ctx, o.maxRuns, func(size int64) { progress.Set(bug.Runs, o.maxRuns, "runs, down to "+phrase.Size(size)) })
	progress.Clear()
	if err := o.write(a, export.Encode(diagnose.Analyze(small))); err != nil {
		return err
	}
	say.Shrunk(bug, small, o.output)
	const soFar = "; this is the best so far, and can be shrunk further"
	switch err := say.Flush(); {
	case err != nil || stop == nil:
		return err
	case errors.Is(ctx.Err(), context.Canceled):
		a.out.Notef("interrupted" + soFar)
	case ctx.Err() != nil:
		a.out.Notef("stopped at --max-time %s"+soFar, o.maxTime)
	case errors.Is(stop, export.ErrOutOfRuns):
		a.out.Notef("stopped at --max-runs %d"+soFar, o.maxRuns)
	default:
		return fmt.Errorf("stopped early, with the best so far written: %w", stop)
	}
	return nil
}
