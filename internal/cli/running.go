package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"hookcap/capture"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/trial"
)

// running is the flags and the "-- PROGRAM" of a command that runs hooks.
type running struct {
	yes     bool
	timeout time.Duration
	program []string
}

func (r *running) bind(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&r.yes, "yes", "y", false, "run the commands without asking")
	cmd.Flags().DurationVar(&r.timeout, "timeout", 0, "stop a hook after this long, such as 5s (default: its own timeout)")
}

// split takes the program from after "--", and returns the arguments before it.
func (r *running) split(cmd *cobra.Command, args []string) ([]string, error) {
	dash := cmd.ArgsLenAtDash()
	switch {
	case r.timeout < 0:
		return nil, errors.New("--timeout must not be negative")
	case dash == len(args):
		return nil, errors.New("name the hook after --, as in: -- python3 guard.py")
	case dash >= 0:
		args, r.program = args[:dash], args[dash:]
	case len(args) > 1:
		return nil, fmt.Errorf("too many arguments; a program to run goes after --, as in: hookcap %s -- python3 guard.py", cmd.Name())
	}
	return args, nil
}

func (r *running) planner(a *app, s *selection) *trial.Planner {
	return &trial.Planner{
		Project: s.project, Own: s.source.Own, Program: r.program, Timeout: r.timeout,
		Note: func(message string) { a.notef("%s", message) },
	}
}

// plan returns the jobs that repeat the chosen calls.
func (r *running) plan(a *app, s *selection, chosen []*capture.Call) ([]trial.Job, error) {
	if len(chosen) == 0 {
		return nil, s.errNone()
	}
	planner := r.planner(a, s)
	var jobs []trial.Job
	for _, c := range chosen {
		more, err := planner.Jobs(c)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, more...)
	}
	if len(jobs) == 0 {
		return nil, trial.ErrNoHook
	}
	return jobs, nil
}

// consent asks before any command from someone else's file is run.
func (r *running) consent(a *app, s *selection, jobs []trial.Job) error {
	var strangers []trial.Job
	for _, job := range jobs {
		if job.Stranger {
			strangers = append(strangers, job)
		}
	}
	return r.ask(a, s.source.Path+" may be someone else's file, and it would run these commands as you:", strangers)
}

// ask shows each different command in full, and returns nil if the user agrees to them.
func (r *running) ask(a *app, warning string, jobs []trial.Job) error {
	if r.yes || len(jobs) == 0 {
		return nil
	}
	a.notef("%s", warning)
	shown := map[string]bool{}
	for _, job := range jobs {
		if command := job.Target.Command.String(); !shown[command] {
			shown[command] = true
			a.errs.Linef("    %s", phrase.Line(command))
		}
	}
	if err := a.errs.Flush(); err != nil {
		return err
	}
	agreed, err := term.Confirm("Run them?")
	if err != nil || !agreed {
		return errors.New("nothing was run; agree with --yes, or run a hook of your own with -- PROGRAM [ARG...]")
	}
	return nil
}

// interruptible returns a context that ends at Ctrl-C, which does not reach hooks
// in process groups of their own.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
