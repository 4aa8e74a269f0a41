package cli

import (
	"errors"
	"slices"
	"time"

	"hookcap/internal/diagnose"
	"hookcap/internal/history"
	"hookcap/internal/render"

	"github.com/spf13/cobra"
)

func newListCommand(a *app) *cobra.Command {
	var (
		chosen                   selection
		follow, summary, actions bool
	)
	cmd := &cobra.Command{
		Use:   "list [FILE]",
		Short: "List captured calls, oldest first",
		Long: `List captured calls, oldest first, with what the agent did about each.
With --actions, each row is one thing that the agent did, with its hooks beneath.

FILE defaults to this project's log.`,
		Example: `  hookcap list --failed --since 1h
  hookcap list --actions --blocked
  hookcap list --grep "rm -rf"
  hookcap list --follow
  hookcap list --summary`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if follow && summary {
				return errors.New("--summary needs an end, and --follow has none; use one of them")
			}
			if actions && summary {
				return errors.New("--actions has a row for each action, and --summary for each hook; use one of them")
			}
			if err := chosen.open(a, cmd, args); err != nil {
				return err
			}
			listed, telling := 0, tellingCall{}
			list := func(call *diagnose.Analysis) error {
				listed++
				telling.consider(call)
				return a.render(render.Listed{Analysis: call})
			}
			listAction := func(action diagnose.Action) error {
				listed++
				telling.consider(action...)
				return a.render(render.ListedAction{Action: action})
			}
			var err error
			switch {
			case follow:
				a.out.Notef("following %s; Ctrl-C stops", chosen.Source.Path)
				ctx, stop := interruptible(cmd)
				defer stop()
				if actions {
					return chosen.FollowActions(ctx, time.Second, listAction, a.flush)
				}
				return chosen.Follow(ctx, list, a.flush)
			case actions:
				err = chosen.Actions(listAction)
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
			} else if err == nil {
				telling.suggest(a, args)
			}
			return err
		},
	}
	chosen.bind(cmd)
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on to list calls as they end")
	cmd.Flags().BoolVar(&actions, "actions", false, "one row for each thing that the agent did, with its hooks beneath")
	cmd.Flags().BoolVar(&summary, "summary", false, "one row a hook: calls, failures and latency")
	a.jsonFlag(cmd, "print one JSON object a line")
	return cmd
}

// A tellingCall is the listed call that is most worth a look: the last that failed, or else the last.
type tellingCall struct {
	id     string
	failed bool
}

func (t *tellingCall) consider(calls ...*diagnose.Analysis) {
	for _, call := range calls {
		if failed := call.Verdict.Failed(); failed || !t.failed {
			*t = tellingCall{call.ID, failed}
		}
	}
}

func (t *tellingCall) suggest(a *app, files []string) {
	if t.id == "" || slices.Contains(files, "-") { // stdin cannot be read again
		return
	}
	purpose := "see the last call in full"
	if t.failed {
		purpose = "see why the last failure happened"
	}
	a.suggest(purpose, slices.Concat([]string{"show"}, files, []string{"--id", history.ShortID(t.id)})...)
}
