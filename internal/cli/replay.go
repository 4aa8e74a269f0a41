package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"hookcap/internal/diagnose"
	"hookcap/internal/history"
	"hookcap/internal/render"
	"hookcap/internal/render/term"
	"hookcap/internal/trial"
)

type replayOptions struct {
	running
	page                       pageFlag
	replay                     trial.Replay
	reproducers, dryRun, exact bool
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
effects included. Each difference comes with what has changed since the capture.

Exit status: 0 all the same, 1 differences or a hook that fails on a bare
payload, 125 something could not be checked.`,
		Example: `  hookcap replay
  hookcap replay --id b27e --codepage cp932
  hookcap replay report.log -- python3 fixed_guard.py
  hookcap replay --reproducers`,
		RunE: func(cmd *cobra.Command, _ []string) error { return o.run(a, cmd) },
	}
	o.bind(cmd)
	o.page.bind(cmd, "compare UTF-8 with this Windows code page, such as cp932")
	flags := cmd.Flags()
	flags.BoolVar(&o.reproducers, "reproducers", false, "use the built-in payloads that code pages damage")
	flags.IntVar(&o.replay.Repeat, "repeat", 1, "run each call `N` times, to expose a flaky hook")
	flags.IntVarP(&o.replay.Width, "jobs", "j", 1, "run `N` calls at once; the output keeps its order")
	flags.BoolVar(&o.exact, "exact", false, "never try again with paths rebased to this project and home")
	flags.BoolVarP(&o.dryRun, "dry-run", "n", false, "show what would run, and run nothing")
	a.jsonFlag(cmd, "print one JSON object a line")
	return cmd
}

func (o *replayOptions) run(a *app, cmd *cobra.Command) error {
	switch {
	case o.replay.Repeat < 1 || o.replay.Width < 1 || o.replay.Width > 256:
		return errors.New("--repeat must be at least 1, and --jobs from 1 to 256")
	case o.reproducers && len(o.files) > 0:
		return errors.New("--reproducers brings its own payloads; leave out FILE, and put a program after --")
	}
	if err := o.open(a, cmd, o.files); err != nil {
		return err
	}
	if o.reproducers {
		o.Source = history.Reproducers(o.page.Page)
	}
	o.Source.Thorough = true
	planner := o.planner(a)
	planner.Exact = o.exact
	if o.dryRun {
		return o.plan(a, cmd, planner)
	}
	calls, err := o.chosen()
	if err != nil {
		return err
	}
	jobs, err := planner.Jobs(calls...)
	if err != nil {
		return err
	}
	if err := o.confirm(a, jobs); err != nil {
		return err
	}
	return withProgress(cmd, func(ctx context.Context, progress *term.Progress) error {
		done := 0
		show := func(report render.Report) error {
			progress.Clear()
			defer progress.Set(done, len(jobs), "replaying")
			return cmp.Or(a.render(report), a.flush())
		}
		progress.Set(done, len(jobs), "replaying")
		o.replay.Page = o.page.Page
		o.replay.Answered = func(answer *trial.Answer) error { done++; return show(render.Replayed{Answer: answer}) }
		o.replay.Joined = func(runs []*diagnose.Analysis) error { return show(render.Joined(runs)) }
		tally, err := o.replay.Run(ctx, jobs)
		if err == nil {
			err = show(render.Tally{Tally: tally})
		}
		switch {
		case err == nil && tally.Different+tally.Failed > 0:
			return errFindings
		case err == nil && o.Source.Damaged() != nil:
			return o.Source.Damaged()
		case err == nil && tally.Inconclusive():
			return exitStatus(exitFailure)
		}
		return err
	})
}

// plan shows what would run, one call at a time.
func (o *replayOptions) plan(a *app, cmd *cobra.Command, planner *trial.Planner) error {
	planned := false
	err := o.stream(cmd, "planned", a.out.Width == 0, func(call *diagnose.Analysis) error {
		jobs, err := planner.Jobs(call)
		if errors.Is(err, trial.ErrNoHook) {
			return nil
		}
		for i := range jobs {
			jobs[i], planned = jobs[i].Attempts(o.page.Page)[0], true
		}
		return cmp.Or(err, a.render(render.Plan(jobs)))
	})
	if err == nil && !planned {
		return trial.ErrNoHook
	}
	return cmp.Or(err, o.Source.Damaged())
}
