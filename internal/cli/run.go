package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/phrase"
	"hookcap/internal/swap"
)

func newRunCommand(a *app) *cobra.Command {
	var host hostFlag
	var observe bool
	var names []string
	for _, known := range agents.All() {
		if _, launches := known.(agent.Launcher); launches {
			names = append(names, known.Facts().Name)
		}
	}
	cmd := &cobra.Command{
		Use:   "run [--host NAME] [--observe] AGENT [ARG...]",
		Short: "Launch an agent with capture for that launch only",
		Long: `Launch ` + phrase.OneOf(names) + `, by name or by path, with its hooks
captured for that launch only. No settings file is edited, and there is
nothing to undo.

Every argument after AGENT goes to the agent, and the exit status is the
agent's. Under Codex, a hook that is not trusted and enabled stays off. Each
hook that will not be captured is named before the agent starts.`,
		Example: `  hookcap run claude
  hookcap run codex exec "run the tests"
  hookcap run --host codex ./my-launcher`,
		DisableFlagsInUseLine: true,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return fmt.Errorf(`run needs an agent; try "hookcap run %s"`, strings.Join(names, `" or "hookcap run `))
			}
			run, err := swap.NewRun(host.Agent, args[0], args[1:], observe)
			if err != nil {
				return err
			}
			a.out.Launch(run)
			status, err := run.Start()
			if err != nil {
				return err
			}
			return exitStatus(status)
		},
	}
	cmd.Flags().SetInterspersed(false)
	observeFlag(cmd, &observe)
	host.bind(cmd, "which agent it is, `NAME` being %s (default: told by its name)")
	return cmd
}
