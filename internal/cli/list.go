package cli

import (
	"errors"

	"hookcap/internal/diagnose"
	"hookcap/internal/render"

	"github.com/spf13/cobra"
)

func newListCommand(a *app) *cobra.Command {
	var (
		chosen          selection
		follow, summary bool
	)
	cmd := &cobra.Command{
		Use:   "list [FILE]",
		Short: "List captured calls, oldest first",
		Long: `List captured calls, oldest first, with what the agent did about each.

FILE defaults to this project's log.`,
		Example: `  hookcap list --failed --since 1h
  hookcap list --follow
  hookcap list --summary`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if follow && summary {
				return errors.New("--summary needs an end, and --follow has none; use one of them")
			}
			if err := chosen.open(a, cmd, args); err != nil {
				return err
			}
			listed := 0
			list := func(call *diagnose.Analysis) error {
				listed++
				return a.render(render.Listed{Analysis: call})
			}
			var err error
			switch {
			case follow:
				a.out.Notef("following %s; Ctrl-C stops", chosen.Source.Path)
				ctx, stop := interruptible(cmd)
				defer stop()
				return chosen.Follow(ctx, list, a.flush)
			case summary:
				var hooks []*diagnose.HookSummary
				if hooks, err = chosen.Summarize(); err == nil {
					listed, err = len(hooks), a.render(render.Summary(hooks))
				}
			default:
				err = chosen.Each(list)
			}
			if err == nil && listed == 0 {
				a.out.Notef("%v", chosen.errNone())
			}
			return err
		},
	}
	chosen.bind(cmd)
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on to list calls as they end")
	cmd.Flags().BoolVar(&summary, "summary", false, "one row a hook: calls, failures and latency")
	a.jsonFlag(cmd, "print one JSON object a line")
	return cmd
}
