package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"hookcap/internal/history"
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
		RunE: func(*cobra.Command, []string) error {
			project, err := a.project()
			if err != nil {
				return err
			}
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
		},
	}
}
