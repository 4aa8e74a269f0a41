package cli

import (
	"os"

	"github.com/spf13/cobra"

	"hookcap/internal/demo"
)

func newDemoCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch the whole loop in a scratch folder",
		Long: `Watch the whole loop in a scratch folder: on, some tool calls, off, list,
replay, and a guard that fails only under cp932, which it mends and tests. It
needs no agent, account or network, and reads and changes none of your settings.
It leaves one file, the page of hookcap view, in the temporary folder.`,
		Example: "  hookcap demo",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			ctx, stop := interruptible()
			defer stop()
			return demo.Run(ctx, a.out.Printer)
		},
	}
	cmd.AddCommand(&cobra.Command{
		Use: demo.GuardArg, Hidden: true,
		RunE: func(*cobra.Command, []string) error { return exitStatus(demo.Guard(os.Stdin, os.Stderr)) },
	})
	return cmd
}
