package cli

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"hookcap/internal/home"
	"hookcap/internal/host"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/settings"
	"hookcap/internal/swap"
)

func newOnCommand(a *app) *cobra.Command {
	var options swap.Options
	cmd := &cobra.Command{
		Use:   "on",
		Short: "Start capturing this project's Claude Code hooks",
		Long: `Start capturing this project's Claude Code hooks. A running agent need not
restart.

Only .claude/settings.local.json is edited. That covers the shell-form hooks of
every scope on Linux and macOS. Exec-form and PowerShell hooks, and all hooks
on Windows, are rewritten where they stand, which in any other file takes
--in-place or a yes.

Run it again after adding such a hook or moving hookcap. "hookcap off" undoes
it.`,
		Example: "  hookcap on\n  hookcap on --in-place",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			project, err := a.project()
			if err != nil {
				return err
			}
			result, err := swap.On(cmd.Context(), project, options)
			if err == nil && !options.InPlace {
				result, err = a.offerInPlace(cmd.Context(), project, result)
			}
			if err != nil {
				return err
			}
			a.printOn(cmd.Context(), project, result)
			return nil
		},
	}
	cmd.Flags().BoolVar(&options.InPlace, "in-place", false, "also rewrite hook entries in project, user, plugin, skill and agent files")
	return cmd
}

// offerInPlace asks a person at the terminal for the edits that need consent.
func (a *app) offerInPlace(ctx context.Context, project home.Project, first swap.Result) (swap.Result, error) {
	question, files := "Some hooks can be captured only by rewriting their entries in:\n", []string(nil)
	for _, h := range first.Hooks {
		if !h.NeedsConsent || slices.Contains(files, h.File.Path) {
			continue
		}
		files = append(files, h.File.Path)
		question += "  " + phrase.Line(settingsPath(project, h.File.Path))
		if h.Shared {
			question += " (shared with your other projects)"
		}
		if swap.Tracked(ctx, h.File.Path) {
			question += " (tracked by git)"
		}
		question += "\n"
	}
	if len(files) == 0 {
		return first, nil
	}
	if yes, err := term.Confirm(question + "`hookcap off` restores them. Rewrite them?"); !yes {
		if errors.Is(err, term.ErrNoTerminal) {
			err = nil
		}
		return first, err
	}
	result, err := swap.On(ctx, project, swap.Options{InPlace: true})
	result.Edited = slices.Compact(slices.Sorted(slices.Values(append(result.Edited, first.Edited...))))
	return result, err
}

func (a *app) printOn(ctx context.Context, project home.Project, result swap.Result) {
	a.printSwapHooks(project, result.Status)
	for _, path := range result.Edited {
		a.out.Linef("Edited %s", phrase.Line(settingsPath(project, path)))
	}
	if result.Chains != "" {
		a.out.Linef("Commands still go through your own shell prefix, %s", phrase.Line(result.Chains))
	}
	a.warnOfEdits(ctx, project, result)
	switch {
	case len(result.Edited) == 0:
		a.out.Linef("Capture is on; the settings needed no change.")
	case swap.AgentRunning(project):
		a.waitForAgent()
		a.out.Linef("Capture is on, and live in the running Claude Code.")
	default:
		a.out.Linef("Capture is on. It is live when Claude Code starts, or within 2 seconds in one that is running.")
	}
	a.out.Linef("Log:  %s", phrase.Line(project.Log()))
	a.out.Linef("Next: hookcap list --follow")
	a.out.Linef("Undo: hookcap off (do that before you delete the log's folder)")
}

func (a *app) waitForAgent() {
	a.notef("waiting %s for Claude Code to load the change", phrase.Duration(swap.LoadTime))
	time.Sleep(swap.LoadTime)
}

// noteIfReadOnce is for the files of plugins, skills and agents, which are not reloaded.
func (a *app) noteIfReadOnce(project home.Project, path string) {
	if name := filepath.Base(path); name != "settings.json" && name != "settings.local.json" && swap.AgentRunning(project) {
		a.notef("the running Claude Code may go on using its copy of %s until it restarts", settingsPath(project, path))
	}
}

// warnOfEdits tells what rewriting entries in place brings with it.
func (a *app) warnOfEdits(ctx context.Context, project home.Project, result swap.Result) {
	for _, path := range result.Edited {
		name := settingsPath(project, path)
		if swap.Tracked(ctx, path) {
			a.notef("warning: git tracks %s; run `hookcap off` before you commit it", name)
		} else if swap.Unignored(ctx, path) {
			a.notef("warning: git does not ignore %s; committed before `hookcap off`, it would break the agent in other checkouts", name)
		}
		i := slices.IndexFunc(result.Hooks, func(h swap.Hook) bool { return h.File.Path == path })
		if i >= 0 && result.Hooks[i].Shared {
			a.notef("%s is shared: until `hookcap off`, its rewritten hooks are captured in your other projects too, each in its own log", name)
		}
		a.noteIfReadOnce(project, path)
	}
	if slices.ContainsFunc(result.Hooks, func(h swap.Hook) bool { return h.Wrapped && h.Args != nil }) {
		a.notef("exec-form hooks now need the hookcap binary: run `hookcap off` before you move or delete it")
	}
	if codex := settings.Load(&host.Codex, project); len(codex.Hooks) > 0 {
		a.notef("this project also has %s, which `on` leaves alone; capture them with `hookcap run codex`", phrase.Count(len(codex.Hooks), "Codex hook"))
	}
}
