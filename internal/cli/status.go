package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"hookcap/internal/agent/agents"
	"hookcap/internal/history"
	"hookcap/internal/home"
	"hookcap/internal/render"
	"hookcap/internal/swap"
)

func newStatusCommand(a *app) *cobra.Command {
	var all bool
	var host hostFlag
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show which hooks are captured, and where the log is",
		Long: `Show whether capture is on, each ` + agents.Default().Facts().Title + ` hook with its source and whether
it is captured, the log's path and size, and any captures that were dropped,
with the cause.

It reads the settings, so it does not see a launch by "hookcap run".`,
		Example: "  hookcap status\n  hookcap status --json | jq '.hooks[] | select(.captured | not)'",
		Args:    cobra.NoArgs,
		RunE: inProject(func(project home.Project, _ []string) error {
			if all {
				kept, err := history.Logs()
				return cmp.Or(err, a.render(render.Logs(kept)))
			}
			project = project.Here()
			swapper, err := host.swapper(swap.Current(project))
			if err != nil {
				return err
			}
			status := render.Status{Status: swap.Inspect(swapper, project), Log: history.HealthOf(project.Log()), Strays: history.Strays()}
			if status.Log.Files > 0 {
				defer a.suggest("see the captured calls", "list")
			}
			return a.render(status)
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "list the log of every project, moved and deleted ones included")
	host.bind(cmd, "show this agent's hooks, `NAME` being %s (default: the one that is captured)")
	a.jsonFlag(cmd, "print one JSON object")
	return cmd
}
