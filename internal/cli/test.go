package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"hookcap/internal/home"
	"hookcap/internal/render"
	"hookcap/internal/render/term"
	"hookcap/internal/trial/suite"
)

type testOptions struct {
	*app
	page   pageFlag
	update bool
}

func newTestCommand(a *app) *cobra.Command {
	o := testOptions{app: a}
	cmd := &cobra.Command{
		Use:   "test [FILE...]",
		Short: "Check the cases in " + suite.Name + ", with no agent",
		Long: `Check the cases in ` + suite.Name + `, or in each FILE. It needs no agent and no
network. The project's hooks run unasked, side effects included.

  - name: refuses a wide delete
    input: {command: rm -rf /}  # also: host, event, tool, payload, codepage
    expect: block               # or proceed, allow, ask, defer
    says: too wide              # optional: part of what is told to anyone
  - name: the crash stays fixed
    capture: tests/guard.log    # its payloads, in place of input
    expect: block

A hook that malfunctions fails its case, whatever the effect.

Exit status: 0 all passed, 1 a case failed, 125 the suite could not be checked.`,
		Example: `  hookcap fire 'rm -rf /' --save 'refuses a wide delete'
  hookcap test
  hookcap test --codepage cp932
  hookcap test --format junit > hooks.xml`,
		RunE: inProject(o.run),
	}
	o.page.bind(cmd, "run every case as on a Windows with this code page")
	cmd.Flags().BoolVar(&o.update, "update", false, "rewrite each case to expect what it got")
	a.formatFlag(cmd)
	a.jsonFlag(cmd, "print one JSON object a case")
	return cmd
}

func (o *testOptions) run(project home.Project, paths []string) error {
	if len(paths) == 0 {
		paths = []string{suite.PathIn(project)}
	}
	hooks, total := o.rangeAt(project), 0
	var suites []*suite.Suite
	for _, path := range paths {
		s, err := suite.Read(path, hooks, o.page.Page)
		if err == nil && !o.update {
			err = s.Complete()
		}
		if err != nil {
			return err
		}
		suites, total = append(suites, s), total+len(s.Cases)
	}
	var outcomes []*suite.Outcome
	if err := withProgress(func(ctx context.Context, progress *term.Progress) error {
		for _, s := range suites {
			for _, c := range s.Cases {
				progress.Set(len(outcomes), total, c.Name)
				outcome, err := c.Check(ctx, hooks)
				if err != nil {
					return err
				}
				outcomes = append(outcomes, outcome)
			}
			if o.update {
				if err := s.Update(outcomes[len(outcomes)-len(s.Cases):]); err != nil {
					return err
				}
			}
		}
		return nil
	}); err != nil {
		return err
	}
	switch err := o.render(render.Tested{Project: project, Outcomes: outcomes}); {
	case err != nil:
		return err
	case slices.ContainsFunc(outcomes, (*suite.Outcome).Failed):
		return errFindings
	case !suite.Conclusive(outcomes):
		return errors.New("not every case could be checked, so this is no pass")
	}
	o.suggest(probePurpose, "probe")
	return nil
}
