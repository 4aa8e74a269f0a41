package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"hookcap/internal/finding"
	"hookcap/internal/render"
	"hookcap/internal/render/term"
	"hookcap/internal/trial"
	"hookcap/internal/trial/probe"
)

type probeOptions struct {
	running
	traps []string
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
		RunE: body(o.run),
	}
	o.bind(a, cmd)
	flags := cmd.Flags()
	flags.Lookup("timeout").Usage = fmt.Sprintf("stop each run after this long, or at the hook's own timeout (default %s)", probe.DefaultTimeout)
	flags.StringSliceVar(&o.traps, "trap", nil, "only the traps with these `NAMES`, such as cp932,cwd")
	a.jsonFlag(cmd, "print one JSON object a finding")
	a.formatFlag(cmd)
	all, _ := probe.Traps() // only a name can be wrong
	var names []string
	for _, trap := range all {
		names = append(names, trap.Name)
	}
	completeFlag(cmd, "trap", names)
	return cmd
}

func (o *probeOptions) run() error {
	traps, err := probe.Traps(o.traps...)
	if err != nil {
		return err
	}
	if err := o.open(); err != nil {
		return err
	}
	hooks, err := probe.Plan(o.planner(), o.Selection)
	if err != nil {
		return err
	}
	if err := o.consent(hooks); err != nil {
		return err
	}
	var survey probe.Survey
	if err := withProgress(func(ctx context.Context, progress *term.Progress) (err error) {
		survey, err = probe.Run(ctx, hooks, traps, o.timeout, progress.Set)
		return err
	}); err != nil {
		return err
	}
	switch err := o.render(render.Probe{Survey: survey}); {
	case err != nil:
		return err
	case slices.ContainsFunc(survey.Findings(), finding.Finding.Serious):
		o.carryOn("check a fix", "probe")
		return errFindings
	case !survey.Conclusive():
		return errors.New("no trap could be checked; the notes say why")
	}
	o.suggest("check the settings and scripts too", "doctor")
	return nil
}

func (o *probeOptions) consent(hooks []*probe.Hook) error {
	if len(o.program) > 0 {
		return nil
	}
	warning := "probing runs each of these commands dozens of times, side effects included:"
	var jobs []trial.Job
	for _, hook := range hooks {
		if jobs = append(jobs, hook.Jobs()...); hook.Jobs()[0].Stranger {
			warning = o.Source.Path + " may be someone else's file, and probing runs each of its commands dozens of times, as you:"
		}
	}
	return o.ask(warning, jobs)
}
