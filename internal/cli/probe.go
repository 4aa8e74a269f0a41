package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"hookcap/internal/history"
	"hookcap/internal/render/term"
	"hookcap/internal/trial"
	"hookcap/internal/trial/probe"
)

type probeOptions struct {
	chosen selection
	hooks  running
	traps  []string
	asJSON bool
}

func newProbeCommand(a *app) *cobra.Command {
	var o probeOptions
	cmd := &cobra.Command{
		Use:   "probe [FILE] [-- PROGRAM [ARG...]]",
		Short: "Run hooks under the known traps, and show where the verdict flips",
		Long: `Run each hook under the conditions that are known to break hooks, and show where
the agent's verdict flips: Windows code pages, another working folder, a project
path with a space, a BOM, malformed or empty JSON, stdin left open, a large
payload, a minimal PATH, and PowerShell turning exit 2 into 1.

Payloads come from FILE, or else from this project's log and a built-in set.
Each hook really runs, some dozens of times, side effects included.

Exit status: 0 at most notes, 1 warnings or errors, 125 nothing could be probed.`,
		Example: `  hookcap probe
  hookcap probe --hook guard.py --trap cp932,cwd
  hookcap probe -- python3 guard.py
  hookcap probe --event Stop -- ./check.sh
  hookcap probe --yes --json`,
		RunE: func(cmd *cobra.Command, args []string) error { return o.run(a, cmd, args) },
	}
	o.chosen.bind(cmd)
	o.hooks.bind(cmd)
	flags := cmd.Flags()
	flags.Lookup("timeout").Usage = fmt.Sprintf("stop each run after this long, or at the hook's own timeout (default %s)", probe.DefaultTimeout)
	flags.StringSliceVar(&o.traps, "trap", nil, "only the traps with these `NAMES`, such as cp932,cwd")
	flags.BoolVar(&o.asJSON, "json", false, "print one JSON object a finding")
	all, _ := probe.Traps() // only a name can be wrong
	var names []string
	for _, trap := range all {
		names = append(names, trap.Name)
	}
	completeFlag(cmd, "trap", names)
	return cmd
}

func (o *probeOptions) run(a *app, cmd *cobra.Command, args []string) error {
	files, err := o.hooks.split(cmd, args)
	if err != nil {
		return err
	}
	traps, err := probe.Traps(o.traps...)
	if err != nil {
		return err
	}
	if err := o.chosen.open(a, cmd, files); err != nil {
		return err
	}
	hooks, err := probe.Plan(o.hooks.planner(a, &o.chosen), o.chosen.source, o.chosen.filter)
	if err != nil {
		return err
	}
	if len(hooks) == 0 {
		return o.errNothing(len(files) > 0)
	}
	if err := o.consent(a, hooks); err != nil {
		return err
	}
	results, err := o.probe(cmd, hooks, traps)
	if err != nil {
		return err
	}
	return o.report(a, traps, results)
}

func (o *probeOptions) errNothing(fromFile bool) error {
	switch {
	case o.chosen.filter != history.Filter{}:
		return errors.New("no hook or call passes the filters; hookcap status shows the hooks, and hookcap list the calls")
	case fromFile:
		return trial.ErrNoHook
	}
	return fmt.Errorf("%s has no hooks to probe; name one: hookcap probe -- python3 guard.py", o.chosen.project.Dir)
}

func (o *probeOptions) consent(a *app, hooks []*probe.Hook) error {
	if len(o.hooks.program) > 0 {
		return nil
	}
	warning := "probing runs each of these commands dozens of times, side effects included:"
	var jobs []trial.Job
	for _, hook := range hooks {
		jobs = append(jobs, hook.Jobs()...)
		if hook.Jobs()[0].Stranger {
			warning = o.chosen.source.Path + " may be someone else's file, and probing runs each of its commands dozens of times, as you:"
		}
	}
	return o.hooks.ask(a, warning, jobs)
}

func (o *probeOptions) probe(cmd *cobra.Command, hooks []*probe.Hook, traps []probe.Trap) ([]probe.Result, error) {
	ctx, stop := interruptible(cmd)
	defer stop()
	progress := term.NewProgress()
	defer progress.Clear()
	var results []probe.Result
	for i, hook := range hooks {
		done, total := i*len(traps), len(hooks)*len(traps)
		progress.Set(done, total, hook.Name())
		prober := probe.Prober{Traps: traps, Timeout: o.hooks.timeout, Starting: func(trap probe.Trap) {
			progress.Set(done, total, hook.Name()+": "+trap.Name)
			done++
		}}
		result, err := prober.Probe(ctx, hook)
		if ctx.Err() != nil {
			return nil, errors.New("interrupted")
		}
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

func (o *probeOptions) report(a *app, traps []probe.Trap, results []probe.Result) error {
	var status error
	for _, result := range results {
		for _, f := range result.Findings {
			if f.Serious() {
				status = errFindings
			}
			if o.asJSON {
				if err := a.out.JSON(f); err != nil {
					return err
				}
			}
		}
	}
	if !o.asJSON {
		probe.Print(a.out, traps, results)
	}
	if status == nil && !slices.ContainsFunc(results, func(r probe.Result) bool { return !r.Inconclusive() }) {
		return errors.New("no trap could be checked; the notes say why")
	}
	return status
}
