package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"hookcap/internal/diagnose"
	"hookcap/internal/history"
	"hookcap/internal/host"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/settings"
)

func newDoctorCommand(a *app) *cobra.Command {
	d := doctor{app: a}
	cmd := &cobra.Command{
		Use:   "doctor [FILE]",
		Short: "Say why hooks are broken, from settings, scripts and captures",
		Long: `Say why hooks are broken, and how to fix them. It reads the settings of every
scope, plugins' hooks, the scripts that hooks name and this project's captures.
It runs nothing, and exits 1 if it finds a warning or an error.

FILE may be a capture, or one settings or plugin hooks file. Of a capture from
elsewhere only the calls are examined: no path that it names is opened.

With --event or --tool it first lists each hook, and whether it fires.`,
		Example: `  hookcap doctor
  hookcap doctor --event PreToolUse --tool Bash
  hookcap doctor bug-report.log
  hookcap doctor my-plugin/hooks/hooks.json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := d.examine(cmd, args); err != nil {
				return err
			}
			if err := d.printFirings(); err != nil {
				return err
			}
			return d.printFindings()
		},
	}
	d.chosen.bind(cmd)
	cmd.Flags().StringVar(&d.hostName, "host", "", "read only the settings of this `AGENT`, claude or codex")
	cmd.Flags().BoolVar(&d.asJSON, "json", false, "print one JSON object a line")
	return cmd
}

type doctor struct {
	*app
	chosen   selection
	hostName string
	asJSON   bool

	exam    diagnose.Exam
	configs []*settings.Config
	file    string // the capture file, unless it is the project's log
}

func (d *doctor) examine(cmd *cobra.Command, files []string) error {
	hosts := host.All()
	loose := len(files) == 1 && diagnose.IsSettings(files[0])
	if loose {
		hosts = []*host.Host{diagnose.HostOf(files[0])}
	}
	if d.hostName != "" {
		named, err := host.Named(d.hostName)
		if err != nil {
			return err
		}
		hosts = []*host.Host{named}
	}
	if loose {
		d.configs = append(d.configs, diagnose.ReadLoose(hosts[0], files[0]))
		d.exam.AddLoose(d.configs[0])
		return nil
	}
	if err := d.chosen.open(d.app, cmd, files); err != nil {
		return err
	}
	source, filter := d.chosen.source, d.chosen.filter
	if source.Path != d.chosen.project.Log() {
		d.file = source.Path
	}
	err := source.Each(filter, func(e history.Entry) error {
		if !history.PayloadOnly(e.Call) {
			d.exam.AddCall(e.Call, source.Own)
		}
		return nil
	})
	switch {
	case err != nil:
		return err
	case d.exam.Calls == 0 && filter.ID != "":
		return d.chosen.errNone()
	case d.file != "" || filter.ID != "":
		return nil
	}
	for _, h := range hosts {
		config := settings.Load(h, d.chosen.project)
		d.configs = append(d.configs, config)
		d.exam.AddSettings(config)
	}
	return nil
}

// printFirings answers "why didn't it fire?".
func (d *doctor) printFirings() error {
	filter := d.chosen.filter
	if filter.Event == "" && filter.Tool == "" || d.configs == nil {
		return nil
	}
	event, err := diagnose.Event(cmp.Or(filter.Event, "PreToolUse"), d.configs)
	if err != nil {
		return err
	}
	var firings []diagnose.Firing
	for _, config := range d.configs {
		firings = append(firings, diagnose.Firings(config, event, filter.Tool)...)
	}
	if d.asJSON {
		for _, f := range firings {
			if err := d.out.JSON(f); err != nil {
				return err
			}
		}
		return nil
	}
	d.out.Linef("%s configured for %s", phrase.Count(len(firings), "hook"), phrase.Line(strings.TrimSpace(event+" "+filter.Tool)))
	for _, f := range firings {
		style, label := term.Yellow, "may fire"
		switch f.Fires {
		case host.Yes:
			style, label = term.Green, "fires"
		case host.No:
			style, label = term.Red, "does not fire"
		}
		d.out.Linef("  %s: %s", d.out.Paint(style, label), phrase.Line(f.Hook))
		d.out.Linef("    from %s:%d (%s, %s)", phrase.Line(f.File), f.Line, f.Host, f.Scope)
		d.out.Linef("    %s", phrase.Line(f.Why))
	}
	d.out.Linef("")
	return nil
}

func (d *doctor) printFindings() error {
	counts := map[diagnose.Severity]int{}
	for _, f := range d.exam.Findings() {
		if f.Call == "" && f.Hook != "" && !strings.Contains(f.Hook, d.chosen.filter.Hook) {
			continue
		}
		counts[f.Severity]++
		if !d.asJSON {
			diagnose.Print(d.out, f.In(d.file))
			d.out.Linef("")
		} else if err := d.out.JSON(f.In(d.file)); err != nil {
			return err
		}
	}
	if d.exam.Omitted > 0 {
		d.notef("%d more findings are left out; cure these, or narrow the calls with filters", d.exam.Omitted)
	}
	if !d.asJSON {
		d.printSummary(counts)
	}
	if counts[diagnose.Error]+counts[diagnose.Warning] > 0 {
		return errFindings
	}
	return nil
}

func (d *doctor) printSummary(counts map[diagnose.Severity]int) {
	var found []string
	for _, severity := range []diagnose.Severity{diagnose.Error, diagnose.Warning, diagnose.Note} {
		if n := counts[severity]; n > 0 {
			found = append(found, phrase.Count(n, string(severity)))
		}
	}
	examined := phrase.Count(d.exam.Calls, "captured call")
	if d.configs != nil {
		examined = fmt.Sprintf("%s and %s", phrase.Count(d.exam.Hooks, "configured hook"), examined)
	}
	d.out.Linef("%s in %s.", cmp.Or(strings.Join(found, ", "), "Nothing found"), examined)
	if d.chosen.source != nil && d.file == "" && d.exam.Calls == 0 && d.exam.Hooks > 0 && d.chosen.filter == (history.Filter{}) {
		d.out.Linef("Most faults show only in real calls: run hookcap on, use the agent, then run doctor again.")
	}
}
