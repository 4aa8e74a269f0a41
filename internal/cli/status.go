package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"hookcap/internal/history"
	"hookcap/internal/home"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/swap"
	"hookcap/logs"
)

func newStatusCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show which hooks are captured, and where the log is",
		Long: `Show whether capture is on, each Claude Code hook with its source and whether
it is captured, the log's path and size, and any captures that were dropped,
with the cause.

It reads the settings, so it does not see a launch by "hookcap run".`,
		Example: "  hookcap status\n  hookcap status --json | jq '.hooks[] | select(.captured | not)'",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			project, err := a.project()
			if err != nil {
				return err
			}
			status := swap.Inspect(project)
			report := newStatusReport(project, status)
			if asJSON {
				return a.out.JSON(report)
			}
			status.Warnings = report.Warnings
			a.printSwapHooks(project, status)
			a.printStatusLog(report)
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

type statusReport struct {
	On       bool         `json:"on"`
	Project  string       `json:"project"`
	Log      string       `json:"log"`
	LogFiles int          `json:"log_files"`
	LogBytes int64        `json:"log_bytes"`
	Hooks    []statusHook `json:"hooks"`
	Dropped  []statusDrop `json:"dropped"`
	Warnings []string     `json:"warnings"`
}

type statusHook struct {
	Event    string     `json:"event"`
	Matcher  string     `json:"matcher"`
	Type     string     `json:"type"`
	Command  string     `json:"command"`
	Scope    string     `json:"scope"`
	File     string     `json:"file"`
	Line     int        `json:"line"`
	Route    swap.Route `json:"route"`
	Captured bool       `json:"captured"`
	Reason   string     `json:"reason"`
}

type statusDrop struct {
	Reason string    `json:"reason"`
	Count  int       `json:"count"`
	Last   time.Time `json:"last"`
}

func newStatusReport(project home.Project, status swap.Status) statusReport {
	report := statusReport{On: status.On, Project: project.Root, Log: project.Log(), Warnings: status.Warnings}
	for _, h := range status.Hooks {
		report.Hooks = append(report.Hooks, statusHook{
			Event: h.Event, Matcher: h.Matcher, Type: h.Type, Command: h.String(),
			Scope: string(h.File.Scope), File: h.File.Path, Line: h.Line,
			Route: h.Route, Captured: h.Captured(), Reason: h.Reason,
		})
	}
	var err error
	if report.LogFiles, report.LogBytes, err = measureLog(report.Log); err != nil {
		report.Warnings = append(report.Warnings, fmt.Sprintf("the log cannot be read: %v", err))
	}
	if logs.Waiting(report.Log) > 0 {
		report.Warnings = append(report.Warnings, "another process held the log's lock, so the latest captures wait beside the log; "+
			"they are listed as usual, but more than 256 MiB would be dropped. If this lasts, end any stopped hookcap process")
	}
	if logs.Queued(report.Log, 0) {
		report.Warnings = append(report.Warnings, history.SlowDisk)
	}
	for _, drop := range logs.Drops(report.Log) {
		report.Dropped = append(report.Dropped, statusDrop{drop.Reason, drop.Count, drop.Last})
	}
	return report
}

func measureLog(path string) (files int, size int64, err error) {
	parts, err := logs.Parts(path)
	for _, part := range parts {
		if info, err := os.Stat(part); err == nil {
			files, size = files+1, size+info.Size()
		}
	}
	return files, size, err
}

func (a *app) printStatusLog(report statusReport) {
	if report.On {
		a.out.Linef("Capture is on in %s; `hookcap off` ends it.", phrase.Line(report.Project))
	} else {
		a.out.Linef("Capture is off in %s; `hookcap on` starts it.", phrase.Line(report.Project))
	}
	size := "nothing captured yet"
	if report.LogFiles > 0 {
		size = phrase.Size(report.LogBytes) + " in " + phrase.Count(report.LogFiles, "file")
	}
	a.out.Linef("Log: %s (%s)", phrase.Line(report.Log), size)
	for _, drop := range report.Dropped {
		a.out.Linef("%s", a.out.Paint(term.Yellow, fmt.Sprintf("Captures were dropped because %s: at least %s, the last at %s. The hooks still ran.",
			drop.Reason, phrase.Count(drop.Count, "time"), drop.Last.Format(time.DateTime))))
	}
}

// printSwapHooks draws the hooks, then the reasons, which a table would cut short.
func (a *app) printSwapHooks(project home.Project, status swap.Status) {
	if len(status.Hooks) == 0 {
		a.out.Linef("No hooks are configured for Claude Code in %s.", phrase.Line(project.Dir))
	}
	source := func(h swap.Hook) string { return fmt.Sprintf("%s:%d", settingsPath(project, h.File.Path), h.Line) }
	table := a.out.Table("EVENT", "MATCHER", "HOOK", "SCOPE", "SOURCE", "CAPTURED")
	for _, h := range status.Hooks {
		style, captured := term.Yellow, "no"
		if h.Captured() {
			style, captured = term.Green, "yes ("+string(h.Route)+")"
		}
		table.Row(style, h.Event, h.Matcher, h.String(), string(h.File.Scope), source(h), captured)
	}
	table.Draw()
	a.out.Linef("")
	for _, h := range status.Hooks {
		if !h.Captured() && h.Reason != swap.ReasonOff {
			a.out.Linef("Not captured: %s: %s", phrase.Line(source(h)), phrase.Line(h.Reason))
		}
	}
	for _, warning := range status.Warnings {
		a.out.Linef("%s %s", a.out.Paint(term.Yellow, "Warning:"), phrase.Line(warning))
	}
}

// settingsPath shortens the path of a file in the project or the user's home.
func settingsPath(project home.Project, path string) string {
	if short, err := filepath.Rel(project.Root, path); err == nil && filepath.IsLocal(short) {
		return short
	}
	user, _ := os.UserHomeDir()
	if short, err := filepath.Rel(user, path); err == nil && filepath.IsLocal(short) {
		return filepath.Join("~", short)
	}
	return path
}
