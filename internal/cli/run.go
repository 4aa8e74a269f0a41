package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"hookcap/internal/host"
	"hookcap/internal/launch"
	"hookcap/internal/phrase"
)

func newRunCommand(a *app) *cobra.Command {
	var hostName string
	cmd := &cobra.Command{
		Use:   "run [--host NAME] AGENT [ARG...]",
		Short: "Launch an agent with capture for that launch only",
		Long: `Launch claude or codex, by name or by path, with its hooks captured for that
launch only. No settings file is edited, and there is nothing to undo.

Every argument after AGENT goes to the agent, and the exit status is the
agent's. Under Codex, a hook that is not trusted and enabled stays off. Each
hook that will not be captured is named before the agent starts.`,
		Example: `  hookcap run claude
  hookcap run codex exec "run the tests"
  hookcap run --host codex ./my-launcher`,
		DisableFlagsInUseLine: true,
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if len(args) == 0 {
				return errors.New(`run needs an agent; try "hookcap run claude" or "hookcap run codex"`)
			}
			var h *host.Host
			if hostName != "" {
				if h, err = host.Named(hostName); err != nil {
					return err
				}
			}
			plan, err := launch.New(h, args[0], args[1:])
			if err != nil {
				return err
			}
			a.announce(plan)
			status, err := plan.Run()
			if err != nil {
				return err
			}
			return exitStatus(status)
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVar(&hostName, "host", "", "which agent it is, `NAME` being claude or codex (default: told by its name)")
	return cmd
}

// announce uses stderr, because stdout is the agent's.
func (a *app) announce(plan *launch.Plan) {
	for _, miss := range plan.Missed {
		h := miss.Hook
		a.notef("%s hook %s\n  %s:%d: %s", phrase.Line(h.Event), phrase.Line(miss.Reason), phrase.Line(h.File.Path), h.Line, phrase.Line(h.String()))
	}
	switch total := plan.Captured + len(plan.Missed); {
	case total == 0:
		a.notef(`%s has no hooks here; if you expected some, try "hookcap doctor"`, plan.Host.Title)
	case plan.Captured == 0:
		a.notef(`no hook will be captured; "hookcap doctor" says more`)
	default:
		a.notef(`capturing %d of %d hooks to %s; see them with "hookcap list"`, plan.Captured, total, phrase.Line(plan.Log))
	}
}
