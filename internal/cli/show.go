package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"hookcap/capture"
	"hookcap/internal/diagnose"
	"hookcap/internal/history"
	"hookcap/internal/render"
)

type showOptions struct {
	selection
	page pageFlag
	raw  string
}

func newShowCommand(a *app) *cobra.Command {
	var o showOptions
	cmd := &cobra.Command{
		Use:   "show [FILE]",
		Short: "Show one call in full, with its verdict and findings",
		Long: `Show one call in full: what the agent did about it, what is wrong with it, and
its three streams. By default that is the last call that passes the filters.
Given two ids, it shows how the calls differ.`,
		Example: `  hookcap show --id b27e
  hookcap show --id b27e --id 3f9a
  hookcap show --failed
  hookcap show --codepage cp932
  hookcap show --raw stdin > payload.json`,
		RunE: body(o.run),
	}
	o.bind(a, cmd)
	o.page.bind(cmd, "draw what this Windows code page would do to the payload")
	cmd.Flags().StringVar(&o.raw, "raw", "", "print only the exact bytes of `STREAM`: stdin, stdout or stderr")
	a.jsonFlag(cmd, "print one JSON object a line")
	completeFlag(cmd, "raw", []string{string(capture.Stdin), string(capture.Stdout), string(capture.Stderr)})
	return cmd
}

func (o *showOptions) run() error {
	switch {
	case o.cmd.Flags().Changed("raw") && new(capture.Call).Stream(capture.StreamName(o.raw)) == nil:
		return fmt.Errorf("--raw takes stdin, stdout or stderr, not %q", o.raw)
	case o.raw != "" && !o.forPeople():
		return errors.New("--raw prints bytes and --json prints JSON; use one of them")
	}
	if err := o.open(); err != nil {
		return err
	}
	o.Filter.Last = max(1, o.Filter.Last)
	var pair []render.Shown
	var last *diagnose.Analysis
	err := o.Each(func(call *diagnose.Analysis) error {
		switch last = call; {
		case o.raw != "":
			return o.showRaw(call.Stream(capture.StreamName(o.raw)))
		case len(o.Filter.IDs) == 2 && o.page.IsZero():
			pair = append(pair, o.shown(call, o.page))
			return nil
		}
		return o.render(o.shown(call, o.page))
	})
	if err != nil || last == nil {
		return cmp.Or(err, o.errNone())
	}
	if o.raw == "" {
		defer o.carryOn("run it again", "replay", "--id", history.ShortID(last.ID))
	}
	if len(pair) == 2 {
		return o.render(render.Compared(pair))
	}
	for _, call := range pair { // the ids name one call, or replays of one too
		err = cmp.Or(err, o.render(call))
	}
	return err
}

func (o *showOptions) showRaw(s *capture.Stream) error {
	_, err := screen{o.out.Printer}.Write(s.Data)
	if !s.Whole() {
		o.out.Notef("the capture holds only %d of this stream's %d bytes", len(s.Data), s.Size)
	}
	return err
}
