package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"hookcap/internal/agent/agents"
	"hookcap/internal/home"
	"hookcap/internal/phrase"
	"hookcap/internal/render"
	"hookcap/internal/render/term"
	"hookcap/internal/trial/fire"
	"hookcap/internal/trial/suite"
)

type fireOptions struct {
	*app
	host, event, tool, save string
	values                  []fire.Value
	page                    pageFlag
}

func newFireCommand(a *app) *cobra.Command {
	o := fireOptions{app: a}
	cmd := &cobra.Command{
		Use:   "fire [TEXT]",
		Short: "Try a command, a path or a prompt on the hooks, with no agent",
		Long: `Make the payload that the agent would send, run every hook that would fire, and
say what the agent would do. TEXT is the command, path or prompt. It is only
data: nothing but the hooks runs, and they run unasked, side effects included.

The default is the shell tool, before it runs, under the first agent that has
hooks in this project.

Exit status: 0 whatever the hooks decide, 1 if one of them malfunctions.`,
		Example: `  hookcap fire 'rm -rf x'
  hookcap fire .env --tool Write --set tool_input.content=KEY=1
  hookcap fire 'my password is x' --event UserPromptSubmit
  hookcap fire 'git push --force' --host all
  hookcap fire 'rm -rf x' --save 'refuses a wide delete'`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) > 1:
				return errors.New("fire takes one TEXT; put quotes around it, as in: hookcap fire 'rm -rf x'")
			case cmd.Flags().Changed("save") && o.save == "":
				return errors.New("--save needs a name for the case")
			case o.save != "" && o.host == fire.AllHosts:
				return errors.New("--save keeps one agent's verdict; name that one with --host")
			}
			return nil
		},
		RunE: inProject(o.run),
	}
	flags := cmd.Flags()
	flags.StringVar(&o.event, "event", "", "fire this `EVENT` (default: the one before a tool runs)")
	flags.StringVar(&o.tool, "tool", "", "call this `TOOL` (default: the shell tool)")
	flags.StringVar(&o.host, "host", "", "act as this `AGENT`: "+phrase.OneOf(fire.Hosts()))
	flags.Func("set", "set a field of the payload, as `PATH=VALUE`; may be repeated", func(setting string) error {
		value, err := fire.ParseValue(setting)
		o.values = append(o.values, value)
		return err
	})
	flags.StringVar(&o.save, "save", "", "add the case to "+suite.Name+", with this `NAME`")
	o.page.bind(cmd, "run the hooks as on a Windows with this code page")
	a.jsonFlag(cmd, "print one JSON object for each agent")
	completeFlag(cmd, "host", fire.Hosts())
	completeFlag(cmd, "event", agents.Default().Facts().EventNames())
	completeFlag(cmd, "tool", agents.Default().Facts().SampleTools())
	return cmd
}

func (o *fireOptions) run(project home.Project, text []string) error {
	hooks, path := o.rangeAt(project), suite.PathIn(project)
	shots, err := hooks.Aim(o.host, o.event, o.tool)
	if err == nil && o.save != "" {
		err = suite.CanSave(path, o.save)
	}
	if err != nil {
		return err
	}
	report := render.Fired{Project: project, Compared: o.host == fire.AllHosts}
	for i := range shots {
		if shots[i].Values = o.values; len(text) > 0 {
			if shots[i], err = shots[i].About(text[0]); err != nil {
				return err
			}
		}
		occurrence, err := shots[i].Occurrence(project.Dir)
		if err != nil {
			return err
		}
		occurrence.Page = o.page.Page
		if err := withProgress(func(ctx context.Context, _ *term.Progress) error {
			result, err := hooks.Fire(ctx, occurrence)
			report.Results = append(report.Results, result)
			return err
		}); err != nil {
			return err
		}
		if !hooks.Armed(occurrence.Agent) {
			o.out.Notef("%s runs no hook in this project; hookcap doctor may say why", occurrence.Agent.Facts().Title)
		}
	}
	switch err := o.render(report); {
	case err != nil:
		return err
	case slices.ContainsFunc(report.Results, (*fire.Result).Broken):
		if o.save != "" {
			o.out.Notef("the case is not saved, because a hook malfunctioned; try hookcap doctor --fix first")
		} else {
			o.suggest("check the settings and scripts", "doctor")
		}
		return errFindings
	case o.save == "":
		o.suggestAfter(shots[0], report.Results[0], path)
		return nil
	}
	if err := suite.Save(path, o.save, shots[0], o.page.Page, report.Results[0].Verdict.Effect); err != nil {
		return fmt.Errorf("the case is not saved: %w", err)
	}
	o.out.Notef("saved in %s; check it with: hookcap test", path)
	return nil
}

func (o *fireOptions) suggestAfter(shot fire.Shot, result *fire.Result, path string) {
	subject := result.Agent.Payload(result.Payload).Subject()
	name := phrase.ClipTo(string(result.Verdict.Effect)+" on "+cmp.Or(subject, result.Event), 60)
	again := append([]string{"fire"}, shot.Args()...)
	if !o.page.IsZero() {
		again = append(again, "--codepage", o.page.String())
	}
	switch {
	case len(result.Ran) == 0:
		o.suggest("look for a fault in the settings", "doctor")
	case suite.CanSave(path, name) != nil:
		o.suggest("check the cases that are saved", "test")
	default:
		o.suggest("keep this call as a test", append(again, "--save", phrase.Line(name))...)
	}
}

func (a *app) rangeAt(project home.Project) *fire.Range {
	hooks, said := fire.At(project), map[string]bool{}
	hooks.Note = func(message string) {
		if !said[message] {
			said[message] = true
			a.out.Note(message)
		}
	}
	return hooks
}
