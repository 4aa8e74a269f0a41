package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"hookcap/internal/history"
	"hookcap/internal/home"
	"hookcap/internal/phrase"
	"hookcap/logs"
)

func newCleanCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "clean",
		Short:   "Delete this project's captures",
		Long:    "Delete this project's captures. If capture is on, it stays on.",
		Example: "  hookcap clean",
		Args:    cobra.NoArgs,
		RunE: inProject(func(_ context.Context, project home.Project) error {
			if history.Behind(project.Log()) {
				a.out.Notef("%s", history.SlowDisk)
			}
			log := history.HealthOf(project.Log())
			if err := logs.Remove(project.Log()); err != nil {
				return fmt.Errorf("deleting the captures: %w", err)
			}
			if log.Files == 0 {
				a.out.Linef("There are no captures for %s.", phrase.Line(project.Root))
			} else {
				a.out.Linef("Deleted %s of captures for %s.", phrase.Size(log.Bytes), phrase.Line(project.Root))
			}
			return nil
		}),
	}
}
