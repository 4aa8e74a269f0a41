package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"hookcap/internal/files"
	"hookcap/internal/history"
	"hookcap/internal/home"
	"hookcap/logs"
)

func newCleanCommand(a *app) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:     "clean",
		Short:   "Delete this project's captures",
		Long:    "Delete this project's captures. If capture is on, it stays on.",
		Example: "  hookcap clean\n  hookcap clean --all",
		Args:    cobra.NoArgs,
		RunE: inProject(func(project home.Project, _ []string) (err error) {
			on := files.Exists(project.Here().Marker())
			if project.Holds(project.Main) {
				project.Root = project.Main // its worktrees share its log
			}
			chosen := []history.Kept{{Project: project}}
			if all {
				if chosen, err = history.Logs(); err == nil && len(chosen) == 0 {
					a.out.Linef("No project has captures.")
				}
			}
			for _, kept := range chosen {
				if history.Behind(kept.Log()) {
					a.out.Note(history.SlowDisk)
				}
				kept.Health = history.HealthOf(kept.Log())
				if failed := errors.Join(logs.Remove(kept.Log()), os.RemoveAll(kept.Page())); failed != nil {
					err = errors.Join(err, fmt.Errorf("deleting the captures: %w", failed))
				} else {
					a.out.Deleted(kept)
				}
			}
			a.out.Strays(history.Strays())
			switch {
			case err != nil:
			case all:
				a.suggest("see where capture is still on", "status", "--all")
			case on:
				a.suggest("see new calls as they end", "list", "--follow")
			default:
				a.suggest("start capturing", "on")
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "delete those of every project, moved and deleted ones included")
	return cmd
}
