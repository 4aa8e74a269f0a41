package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/home"
	"hookcap/internal/phrase"
	"hookcap/internal/render"
	"hookcap/internal/render/term"
	"hookcap/internal/swap"
)

func newOnCommand(a *app) *cobra.Command {
	var host hostFlag
	options, facts := swap.Options{Wait: a.waitFor}, agents.Default().Facts()
	cmd := &cobra.Command{
		Use:   "on",
		Short: "Start capturing this project's " + facts.Title + " hooks",
		Long: `Start capturing this project's ` + facts.Title + ` hooks. A running agent need not
restart.

Only ` + facts.Folder + `/settings.local.json is edited. That covers the shell-form hooks of
every scope. Exec-form and PowerShell hooks are rewritten where they stand,
which in any other file takes --in-place or a yes. A hook that cannot be
captured safely is left alone and named; if no hook can be, it exits 1.

With --host cursor, the entries in .cursor/hooks.json are rewritten where they
stand. The other agents are captured by "hookcap run".

Run it in the folder where the agent starts, and again after adding such a
hook or moving hookcap. "hookcap off" undoes it.`,
		Example: "  hookcap on\n  hookcap on --in-place\n  hookcap on --host cursor",
		Args:    cobra.NoArgs,
		RunE: inProject(func(project home.Project, _ []string) error {
			swapper, err := host.swapper(agents.Default())
			if err != nil {
				return err
			}
			options.Consent = func(asked []swap.Edited) (bool, error) { return term.Confirm(render.Consent(project, asked)), nil }
			result, err := swap.On(context.Background(), swapper, project.Here(), options)
			if err != nil {
				return err
			}
			if a.out.On(result); result.Futile() && !result.ByPrefix {
				return errFindings
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&options.InPlace, "in-place", false, "also rewrite hook entries in project, user, plugin, skill and agent files")
	observeFlag(cmd, &options.Observe)
	host.bind(cmd, "capture this agent, `NAME` being %s")
	return cmd
}

func (a *app) waitFor(running agent.Agent, loadTime time.Duration) {
	a.out.Notef("waiting %s for %s to load the change", phrase.Duration(loadTime), running.Facts().Title)
	time.Sleep(loadTime)
}
