package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"hookcap/capture"
	"hookcap/internal/diagnose"
	"hookcap/internal/render"
)

func newShowCommand(a *app) *cobra.Command {
	var (
		chosen selection
		page   pageFlag
		raw    string
	)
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
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("raw") && new(capture.Call).Stream(capture.StreamName(raw)) == nil {
				return fmt.Errorf("--raw takes stdin, stdout or stderr, not %q", raw)
			}
			if raw != "" && a.format.Name != render.Text().Name {
				return errors.New("--raw prints bytes and --json prints JSON; use one of them")
			}
			if err := chosen.open(a, cmd, args); err != nil {
				return err
			}
			chosen.Filter.Last = max(1, chosen.Filter.Last)
			show := func(call *diagnose.Analysis) render.Shown {
				return render.Shown{Analysis: call, Found: chosen.Findings(call), Page: page.Page}
			}
			var pair []render.Shown
			shown := 0
			err := chosen.Each(func(call *diagnose.Analysis) error {
				if shown++; raw != "" {
					return showRaw(a, call.Stream(capture.StreamName(raw)))
				}
				if len(chosen.Filter.IDs) == 2 && !page.given() {
					pair = append(pair, show(call))
					return nil
				}
				return a.render(show(call))
			})
			if err == nil && shown == 0 {
				return chosen.errNone()
			} else if len(pair) == 2 {
				return a.render(render.Compared(pair))
			}
			for _, call := range pair { // the ids name one call, or replays of one too
				err = cmp.Or(err, a.render(call))
			}
			return err
		},
	}
	chosen.bind(cmd)
	page.bind(cmd, "draw what this Windows code page would do to the payload")
	cmd.Flags().StringVar(&raw, "raw", "", "print only the exact bytes of `STREAM`: stdin, stdout or stderr")
	a.jsonFlag(cmd, "print one JSON object a line")
	completeFlag(cmd, "raw", []string{string(capture.Stdin), string(capture.Stdout), string(capture.Stderr)})
	return cmd
}

func showRaw(a *app, s *capture.Stream) (err error) {
	_, err = screen{a.out.Printer}.Write(s.Data)
	if !s.Whole() {
		a.out.Notef("the capture holds only %d of this stream's %d bytes", len(s.Data), s.Size)
	}
	return err
}
