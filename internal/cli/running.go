package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"hookcap/internal/diagnose"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/trial"
	"hookcap/internal/world"
)

// running is the calls, the flags and the "-- PROGRAM" of a command that runs hooks.
type running struct {
	selection
	yes     bool
	timeout time.Duration
}

func (r *running) bind(a *app, cmd *cobra.Command) {
	r.selection.bind(a, cmd)
	cmd.Args = r.split
	cmd.Flags().BoolVarP(&r.yes, "yes", "y", false, "run the commands without asking")
	cmd.Flags().DurationVar(&r.timeout, "timeout", 0, "stop a hook after this long, such as 5s (default: its own timeout)")
}

// split divides the arguments at "--".
func (r *running) split(cmd *cobra.Command, args []string) error {
	switch dash := cmd.ArgsLenAtDash(); {
	case r.timeout < 0:
		return errors.New("--timeout must not be negative")
	case dash == len(args):
		return errors.New("name the hook after --, as in: -- python3 guard.py")
	case dash >= 0:
		args, r.program = args[:dash], args[dash:]
	case len(args) > 1:
		return fmt.Errorf("too many arguments; a program to run goes after --, as in: hookcap %s -- python3 guard.py", cmd.Name())
	}
	return r.takeFile(cmd, args)
}

// chosen returns the calls that pass the filters. It is an error if there are none.
func (r *running) chosen() ([]*diagnose.Analysis, error) {
	calls, err := r.All()
	if err == nil && len(calls) == 0 {
		err = r.errNone()
	}
	return calls, err
}

// stream visits the calls that pass the filters without keeping them. It is an error if there are none.
func (r *running) stream(verb string, visit func(*diagnose.Analysis) error) error {
	done, err := counted(r.Each, "call", verb, visit)
	if err == nil && done == 0 {
		return r.errNone()
	}
	return err
}

func (r *running) planner() *trial.Planner {
	return &trial.Planner{
		Project: r.project, Own: r.Source.Own, ProjectLog: r.Source.ProjectLog, Key: world.KeyOf(r.Source.Path), Program: r.program,
		Hook: r.Filter.Hook, Timeout: r.timeout, Note: r.out.Note,
	}
}

// consent asks before any command from someone else's file is run.
func (r *running) consent(jobs ...trial.Job) error {
	strangers := slices.DeleteFunc(slices.Clone(jobs), func(job trial.Job) bool { return !job.Stranger })
	return r.ask(r.Source.Path+" may be someone else's file, and it would run these commands as you:", strangers)
}

// confirm also asks about the user's own hooks where they do more than decide, if there is anyone to ask.
func (r *running) confirm(jobs []trial.Job) error {
	if slices.ContainsFunc(jobs, func(job trial.Job) bool { return job.Stranger }) {
		return r.consent(jobs...)
	}
	if len(r.program) > 0 || !term.IsTerminal(os.Stdin) || !term.IsTerminal(os.Stderr) {
		return nil
	}
	acting := slices.DeleteFunc(slices.Clone(jobs), func(job trial.Job) bool { return !job.Acts() })
	return r.ask("these hooks are no guards, and may change files or send messages again; --event and --hook choose others:", acting)
}

// ask shows each different command in full, and returns nil if the user agrees to them.
func (r *running) ask(warning string, jobs []trial.Job) error {
	if r.yes || len(jobs) == 0 {
		return nil
	}
	r.out.Note(warning)
	shown := map[string]bool{}
	for _, job := range jobs {
		for _, command := range job.Commands() {
			if !shown[command] {
				shown[command] = true
				r.out.Notes.Linef("    %s", phrase.Line(command))
			}
		}
	}
	if err := r.out.Notes.Flush(); err != nil {
		return err
	}
	if !term.Confirm("Run them?") {
		return errors.New("nothing was run; agree with --yes, or run a hook of your own with -- PROGRAM [ARG...]")
	}
	return nil
}
