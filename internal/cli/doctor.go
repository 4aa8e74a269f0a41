package cli

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/diagnose"
	"hookcap/internal/finding"
	"hookcap/internal/history"
	"hookcap/internal/render"
	"hookcap/internal/trial/mend"
)

type doctorOptions struct {
	selection
	host             hostFlag
	fix, dryRun, yes bool
	fixes            []*mend.Fix // what --fix has done, or would do
}

func newDoctorCommand(a *app) *cobra.Command {
	var o doctorOptions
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
		RunE: body(o.run),
	}
	o.bind(a, cmd)
	o.host.bind(cmd, "read only the settings of this `AGENT`, %s")
	cmd.Flags().BoolVar(&o.fix, "fix", false, "mend what can be mended, and prove each fix by running its hooks")
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "with --fix, only show the diff")
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "with --fix, do not ask")
	a.formatFlag(cmd)
	a.jsonFlag(cmd, "print one JSON object a line")
	return cmd
}

func (o *doctorOptions) run() error {
	if o.fix {
		if err := o.mend(); err != nil {
			return err
		}
	} else if o.dryRun || o.yes {
		return errors.New("--dry-run and --yes go with --fix; without it, doctor changes nothing")
	}
	checkup, err := o.examine()
	if err != nil {
		return err
	}
	checkup.Found = slices.DeleteFunc(checkup.Found, o.mended)
	checkup.Update(mend.Rechecks(o.fixes))
	if err := o.render(render.Doctor{Checkup: checkup}); err != nil {
		return err
	}
	if checkup.Omitted > 0 {
		o.out.Notef("%d more findings are left out; cure these, or narrow the calls with filters", checkup.Omitted)
	}
	o.suggestAfter(checkup)
	return cmp.Or(findings(checkup.Serious() || slices.ContainsFunc(o.fixes, func(f *mend.Fix) bool { return !f.Settled() })), checkup.Damage)
}

// settingsOf returns the agent whose settings FILE holds, or nil if FILE is a capture or there is none.
func (o *doctorOptions) settingsOf() agent.Agent {
	if o.file() == "" || !diagnose.IsSettings(o.file()) {
		return nil
	}
	return cmp.Or(o.host.Agent, agents.OfFile(o.file()))
}

// examine hands FILE to the checkup that suits it.
func (o *doctorOptions) examine() (*diagnose.Checkup, error) {
	if owner := o.settingsOf(); owner != nil {
		return diagnose.CheckFile(o.file(), owner, o.Filter)
	}
	if err := o.open(); err != nil {
		return nil, err
	}
	o.Source.Thorough = true
	checkup, err := diagnose.CheckCalls(o.Selection, o.project, o.host.among())
	if err == nil && checkup.Calls == 0 && o.Filter.IDs != nil {
		return nil, cmp.Or(o.Source.Damaged(), o.errNone())
	}
	return checkup, err
}

// suggestAfter has no case for a project with nothing wrong, whose report ends with its own advice.
func (o *doctorOptions) suggestAfter(c *diagnose.Checkup) {
	mendable := c.ReadSettings && slices.ContainsFunc(c.Found, func(f finding.Finding) bool { return f.Edit != nil })
	switch {
	case mendable && (!o.fix || o.dryRun):
		o.carryOn("see the edits that hookcap can make, and be asked first", "doctor", "--fix")
	case c.Serious() && c.Found[0].Call != "":
		o.carryOn("check a fix on the call that shows the first fault", "replay", "--id", history.ShortID(c.Found[0].Call))
	case c.Serious():
		o.carryOn("check a fix", "doctor")
	case !c.ReadSettings && c.Calls > 0:
		o.carryOn("look for a fault that ends well, under a trace", "why")
	case o.file() != "":
		o.suggest("check this project's hooks", "doctor")
	}
}
