package cli

import (
	"errors"
	"time"

	"hookcap/internal/diagnose"
	"hookcap/internal/render"

	"github.com/spf13/cobra"
)

type listOptions struct {
	selection
	follow, summary, actions bool
	listed                   int
	telling                  tellingCall
}

func newListCommand(a *app) *cobra.Command {
	var o listOptions
	cmd := &cobra.Command{
		Use:   "list [FILE]",
		Short: "List captured calls, oldest first",
		Long: `List captured calls, oldest first, with what the agent did about each.
With --actions, each row is one thing that the agent did, above its hooks.

FILE defaults to this project's log.`,
		Example: `  hookcap list --failed --since 1h
  hookcap list --actions --blocked
  hookcap list --grep "rm -rf"
  hookcap list --follow
  hookcap list --summary`,
		RunE: body(o.run),
	}
	o.bind(a, cmd)
	cmd.Flags().BoolVarP(&o.follow, "follow", "f", false, "go on to list calls as they end")
	cmd.Flags().BoolVar(&o.actions, "actions", false, "one row for each thing that the agent did, with its hooks beneath")
	cmd.Flags().BoolVar(&o.summary, "summary", false, "one row a hook: calls, failures and latency")
	a.jsonFlag(cmd, "print one JSON object a line")
	return cmd
}

func (o *listOptions) run() error {
	switch {
	case o.follow && o.summary:
		return errors.New("--summary needs an end, and --follow has none; use one of them")
	case o.actions && o.summary:
		return errors.New("--actions has a row for each action, and --summary for each hook; use one of them")
	}
	err := o.open()
	switch {
	case err != nil:
	case o.follow:
		return o.listLive()
	case o.summary:
		return o.summarize()
	case o.actions:
		err = o.Actions(o.listAction)
	default:
		err = o.Each(o.list)
	}
	switch {
	case err != nil:
	case o.listed == 0:
		o.out.Notef("%v", o.errNone())
	case o.telling.wrong:
		o.carryOn("see why the last failure happened", "show", "--id", o.telling.id)
	default:
		o.carryOn("see the last call in full", "show", "--id", o.telling.id)
	}
	return err
}

func (o *listOptions) list(call *diagnose.Analysis) error {
	return o.row(render.Listed{Analysis: call}, call)
}

func (o *listOptions) listAction(action diagnose.Action) error {
	return o.row(render.ListedAction{Action: action}, action...)
}

func (o *listOptions) row(report render.Report, calls ...*diagnose.Analysis) error {
	o.listed++
	for _, call := range calls {
		o.telling.consider(call.ID, call.Verdict.Failed())
	}
	return o.render(report)
}

func (o *listOptions) listLive() error {
	ctx, stop := interruptible()
	defer stop()
	o.out.Notef("following %s; Ctrl-C stops", o.Source.Path)
	if o.actions {
		return o.FollowActions(ctx, time.Second, o.listAction, o.flush)
	}
	return o.Follow(ctx, o.list, o.flush)
}

func (o *listOptions) summarize() error {
	hooks, err := o.Summarize()
	if err != nil {
		return err
	} else if len(hooks) == 0 {
		o.out.Notef("%v", o.errNone())
		return nil
	}
	defer o.carryOn("see which hooks the agent waited for", "view")
	return o.render(render.Summary(hooks))
}
