package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"hookcap/internal/export"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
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
		RunE: body(o.run),
	}
	o.page.bind(cmd, "keep a failure that shows under this Windows code page, such as cp932")
	o.bind(a, cmd, "write the capture to `OUT`; - is stdout")
	cmd.Flags().IntVar(&o.maxRuns, "max-runs", 500, "run the hook at most `N` times")
	cmd.Flags().DurationVar(&o.maxTime, "max-time", 5*time.Minute, "stop after this long")
	return cmd
}

func (o *shrinkOptions) run() error {
	if o.maxRuns < export.LeastRuns || o.maxTime <= 0 {
		return fmt.Errorf("--max-runs must be at least %d, and --max-time more than 0", export.LeastRuns)
	}
	if err := o.prepare(); err != nil {
		return err
	}
	calls, err := o.chosen()
	if err != nil {
		return err
	}
	job, err := export.Shrinkable(o.planner(), calls)
	if err != nil {
		return err
	}
	if err := o.consent(job); err != nil {
		return err
	}
	return withProgress(func(ctx context.Context, progress *term.Progress) error {
		ctx, cancel := context.WithTimeoutCause(ctx, o.maxTime, export.Limit(fmt.Sprint("--max-time ", o.maxTime)))
		defer cancel()
		progress.Set(0, o.maxRuns, "running the hook")
		bug, err := export.Observe(ctx, job, o.page.Page)
		progress.Clear()
		say := o.messages()
		if err := say.Keeping(bug, err, !o.page.IsZero()); err != nil {
			return err
		}
		small, stop := bug.Shrink(ctx, o.maxRuns, func(size int64) { progress.Set(bug.Runs, o.maxRuns, "runs, down to "+phrase.Size(size)) })
		progress.Clear()
		if err := o.write(func(w io.Writer) error { return export.Encode(w, small) }); err != nil {
			return err
		}
		return say.Shrunk(bug, small.Call, o.output, stop)
	})
}
