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
		RunE: body(o.run),
	}
	o.bind(a, cmd)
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

func (o *replayOptions) run() error {
	switch {
	case o.replay.Repeat < 1 || o.replay.Width < 1 || o.replay.Width > 256:
		return errors.New("--repeat must be at least 1, and --jobs from 1 to 256")
	case o.reproducers && len(o.files) > 0:
		return errors.New("--reproducers brings its own payloads; leave out FILE, and put a program after --")
	}
	if err := o.open(); err != nil {
		return err
	}
	if o.reproducers {
		o.Source = history.Reproducers(o.page.Page)
	}
	o.Source.Thorough = true
	planner := o.planner()
	planner.Exact = o.exact
	if o.dryRun {
		return o.plan(planner)
	}
	calls, err := o.chosen()
	if err != nil {
		return err
	}
	jobs, err := planner.Jobs(calls...)
	if err != nil {
		return err
	}
	if err := o.confirm(jobs); err != nil {
		return err
	}
	var tally trial.Tally
	var telling tellingCall
	if err := withProgress(func(ctx context.Context, progress *term.Progress) (err error) {
		done := 0
		show := func(report render.Report) error {
			progress.Clear()
			defer progress.Set(done, len(jobs), "replaying")
			return cmp.Or(o.render(report), o.flush())
		}
		progress.Set(done, len(jobs), "replaying")
		o.replay.Page = o.page.Page
		o.replay.Answered = func(answer *trial.Answer) error {
			done++
			telling.consider(answer.Job.Call.ID, answer.Doubt == trial.NoDoubt && (answer.Differing > 0 || answer.Got.Verdict.Failed()))
			return show(render.Replayed{Answer: answer})
		}
		o.replay.Joined = func(runs []*diagnose.Analysis) error { return show(render.Joined(runs)) }
		tally, err = o.replay.Run(ctx, jobs)
		return err
	}); err != nil {
		return err
	}
	err = cmp.Or(o.render(render.Tally{Tally: tally}), findings(tally.Different+tally.Failed > 0), o.Source.Damaged())
	switch {
	case telling.wrong && (o.reproducers || !o.page.IsZero()):
		o.carryOn("check a fix on the last call that went wrong", "replay", "--id", telling.id)
	case telling.wrong:
		o.carryOn("trace the last call that failed or differed", "why", "--id", telling.id)
	case err != nil:
	case tally.Inconclusive():
		o.suggest("check the settings and scripts", "doctor")
	default:
		o.carryOn(probePurpose, "probe")
	}
	if err == nil && tally.Inconclusive() {
		return exitStatus(exitFailure)
	}
	return err
}

// plan shows what would run, one call at a time.
func (o *replayOptions) plan(planner *trial.Planner) error {
	planned, verb := false, "planned"
	if o.out.Width > 0 {
		verb = ""
	}
	err := o.stream(verb, func(call *diagnose.Analysis) error {
		jobs, err := planner.Jobs(call)
		if errors.Is(err, trial.ErrNoHook) {
			return nil
		}
		for i := range jobs {
			jobs[i], planned = jobs[i].Attempts(o.page.Page)[0], true
		}
		return cmp.Or(err, o.render(render.Plan(jobs)))
	})
	if err == nil && !planned {
		return trial.ErrNoHook
	} else if err == nil {
		o.carryOn("run them", "replay")
	}
	return cmp.Or(err, o.Source.Damaged())
}
