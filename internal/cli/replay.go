package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"hookcap/internal/history"
	"hookcap/internal/render/term"
	"hookcap/internal/trial"
)

type replayOptions struct {
	chosen                      selection
	hooks                       running
	page                        pageFlag
	repeat, jobs                int
	reproducers, dryRun, asJSON bool
}

func newReplayCommand(a *app) *cobra.Command {
	var o replayOptions
	cmd := &cobra.Command{
		Use:   "replay [FILE] [-- PROGRAM [ARG...]]",
		Short: "Feed captured payloads to hooks again, and compare",
		Long: `Feed captured payloads to their hooks again, and compare with what was recorded.
With --codepage, compare a run under UTF-8 with a run as on that Windows.

FILE defaults to this project's log. It may also be an export, a bare JSON
payload, JSON Lines of payloads, or payloads between "---" lines. Payloads go
to the project's hooks, unless a PROGRAM is named. Hooks really run, side
effects included.

Exit status: 0 all the same, 1 differences, 125 something could not be checked.`,
		Example: `  hookcap replay
  hookcap replay --id b27e --codepage cp932
  hookcap replay report.log -- python3 fixed_guard.py
  hookcap replay --reproducers`,
		RunE: func(cmd *cobra.Command, args []string) error { return o.run(a, cmd, args) },
	}
	o.chosen.bind(cmd)
	o.hooks.bind(cmd)
	o.page.bind(cmd, "compare UTF-8 with this Windows code page, such as cp932")
	flags := cmd.Flags()
	flags.BoolVar(&o.reproducers, "reproducers", false, "use the built-in payloads that code pages damage")
	flags.IntVar(&o.repeat, "repeat", 1, "run each call `N` times, to expose a flaky hook")
	flags.IntVarP(&o.jobs, "jobs", "j", 1, "run `N` calls at once; the output keeps its order")
	flags.BoolVarP(&o.dryRun, "dry-run", "n", false, "show what would run, and run nothing")
	flags.BoolVar(&o.asJSON, "json", false, "print one JSON object a line")
	return cmd
}

func (o *replayOptions) run(a *app, cmd *cobra.Command, args []string) error {
	files, err := o.hooks.split(cmd, args)
	switch {
	case err != nil:
		return err
	case o.repeat < 1 || o.jobs < 1 || o.jobs > 256:
		return errors.New("--repeat must be at least 1, and --jobs from 1 to 256")
	case o.reproducers && len(files) > 0:
		return errors.New("--reproducers brings its own payloads; leave out FILE, and put a program after --")
	}
	if err := o.chosen.open(a, cmd, files); err != nil {
		return err
	}
	if o.reproducers {
		o.chosen.source = history.Reproducers(o.page.Page)
	}
	chosen, err := o.chosen.source.Select(o.chosen.filter)
	if err != nil {
		return err
	}
	jobs, err := o.hooks.plan(a, &o.chosen, chosen)
	if err != nil {
		return err
	}
	report := replayReport{out: a.out, asJSON: o.asJSON}
	if o.dryRun {
		return report.plan(jobs)
	}
	if err := o.hooks.consent(a, &o.chosen, jobs); err != nil {
		return err
	}

	ctx, stop := interruptible(cmd)
	defer stop()
	progress := term.NewProgress()
	defer progress.Clear()
	progress.Set(0, len(jobs), "replaying")
	check := func(ctx context.Context, i int) (trial.Answer, error) {
		return jobs[i].Check(ctx, trial.Question{Page: o.page.Page, Repeat: o.repeat})
	}
	err = trial.InOrder(ctx, len(jobs), o.jobs, check, func(answer trial.Answer) error {
		progress.Clear()
		err := report.add(answer)
		progress.Set(report.total(), len(jobs), "replaying")
		return err
	})
	if progress.Clear(); ctx.Err() != nil {
		return errors.New("interrupted")
	}
	if err != nil {
		return err
	}
	return report.finish()
}
