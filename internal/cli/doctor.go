package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"hookcap/internal/agent/agents"
	"hookcap/internal/diagnose"
	"hookcap/internal/finding"
	"hookcap/internal/render"
)

func newDoctorCommand(a *app) *cobra.Command {
	var (
		chosen selection
		host   hostFlag
		fix    fixing
	)
	cmd := &cobra.Command{
		Use:   "doctor [FILE]",
		Short: "Say why hooks are broken, from settings, scripts and captures",
		Long: `Say why hooks are broken, and how to fix them. It reads the settings of every
scope, plugins' hooks, the scripts that hooks name and this project's captures.
It runs nothing, and exits 1 if it finds a warning or an error.

FILE may be a capture, or one settings or plugin hooks file. Of a capture from
elsewhere only the calls are examined: no path that it names is opened.

With --event or --tool it first lists each hook, and whether it fires.

With --fix it shows a diff, asks, and makes the edits. It proves each by running
its hooks before and after, and takes back one that makes anything worse.`,
		Example: `  hookcap doctor
  hookcap doctor --fix
  hookcap doctor --event PreToolUse --tool Bash
  hookcap doctor bug-report.log
  hookcap doctor my-plugin/hooks/hooks.json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := fix.run(a, cmd, chosen, host, args); err != nil {
				return err
			}
			checkup, err := examine(a, cmd, &chosen, host, args)
			if err != nil {
				return err
			}
			checkup.Found = slices.DeleteFunc(checkup.Found, fix.covers)
			if err := a.render(render.Doctor{Checkup: checkup}); err != nil {
				return err
			}
			if checkup.Omitted > 0 {
				a.out.Notef("%d more findings are left out; cure these, or narrow the calls with filters", checkup.Omitted)
			}
			if !fix.on && len(args) == 0 && slices.ContainsFunc(checkup.Found, func(f finding.Finding) bool { return f.Edit != nil }) {
				a.suggest("see the edits that hookcap can make, and be asked first", "doctor", "--fix")
			}
			if checkup.Serious() || fix.open() {
				return errFindings
			}
			return chosen.Source.Damaged()
		},
	}
	chosen.bind(cmd)
	host.bind(cmd, "read only the settings of this `AGENT`, %s")
	fix.bind(cmd)
	a.formatFlag(cmd)
	a.jsonFlag(cmd, "print one JSON object a line")
	return cmd
}

// examine hands doctor's FILE to the checkup that suits it.
func examine(a *app, cmd *cobra.Command, chosen *selection, host hostFlag, files []string) (*diagnose.Checkup, error) {
	if len(files) == 1 && diagnose.IsSettings(files[0]) {
		return diagnose.CheckFile(files[0], cmp.Or(host.Agent, agents.OfFile(files[0])), chosen.Filter)
	}
	if err := chosen.open(a, cmd, files); err != nil {
		return nil, err
	}
	chosen.Source.Thorough = true
	checkup, err := diagnose.CheckCalls(chosen.Selection, chosen.project, host.among())
	if err == nil && checkup.Calls == 0 && chosen.Filter.IDs != nil {
		return nil, cmp.Or(chosen.Source.Damaged(), chosen.errNone())
	}
	return checkup, err
}
