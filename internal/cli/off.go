package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"hookcap/internal/home"
	"hookcap/internal/swap"
)

func newOffCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "off",
		Short: "Stop capturing, and restore the settings",
		Long: `Stop capturing, and take hookcap's edits out of the settings.

A file comes back byte for byte, unless someone else has edited it since; then
their edits stay. It works from any folder of the project, and after hookcap's
own folder is lost. Captures are kept: "hookcap clean" deletes them.`,
		Example: "  hookcap off",
		Args:    cobra.NoArgs,
		RunE: inProject(func(project home.Project, _ []string) error {
			done, err := swap.Off(context.Background(), project, a.waitFor)
			if a.out.Off(project, done, err == nil); err != nil {
				return errors.Join(err, errors.New("capture is not fully off until `hookcap off` succeeds"))
			}
			return nil
		}),
	}
}
