package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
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
	yes            bool
	timeout        time.Duration
	files, program []string
}

func (r *running) bind(cmd *cobra.Command) {
	r.selection.bind(cmd)
	cmd.Args = r.split
	cmd.Flags().BoolVarP(&r.yes, "yes", "y", false, "run the commands without asking")
	cmd.Flags().DurationVar(&r.timeout, "timeout", 0, "stop a hook after this long, such as 5s (default: its own timeout)")
}

// split divides the arguments at "--".
func (r *running) split(cmd *cobra.Command, args []string) error {
	r.files = args
	switch dash := cmd.ArgsLenAtDash(); {
	case r.timeout < 0:
		return errors.New("--timeout must not be negative")
	case dash == len(args):
		return errors.New("name the hook after --, as in: -- python3 guard.py")
	case dash >= 0:
		r.files, r.program = args[:dash], args[dash:]
	case len(args) > 1:
		return fmt.Errorf("too many arguments; a program to run goes after --, as in: hookcap %s -- python3 guard.py", cmd.Name())
	}
	return nil
}

// chosen returns the calls that pass the filters. It is an error if there are none.
func (r *running) chosen() ([]*diagnose.Analysis, error) {
	calls, err := r.All()
	if err == nil && len(calls) == 0 {
		err = r.errNone()
	}
	return calls, err
}

// stream visits the calls that pass the filters without keeping them, and may count them on
// a terminal as it goes. It is an error if there are none.
func (r *running) stream(cmd *cobra.Command, verb string, counted bool, visit func(*diagnose.Analysis) error) error {
	return withProgress(cmd, func(ctx context.Context, progress *term.Progress) error {
		done := 0
		err := r.Each(func(call *diagnose.Analysis) error {
			if done++; counted && done%256 == 0 {
				progress.Say(phrase.Count(done, "call") + " " + verb)
			}
			return cmp.Or(ctx.Err(), visit(call))
		})
		if err == nil && done == 0 {
			return r.errNone()
		}
		return err
	})
}

func (r *running) planner(a *app) *trial.Planner {
	return &trial.Planner{
		Project: r.project, Own: r.Source.Own, ProjectLog: r.Source.ProjectLog, Key: world.KeyOf(r.Source.Path), Program: r.program, Timeout: r.timeout,
		Note: func(message string) { a.out.Notef("%s", message) },
	}
}

// consent asks before any command from someone else's file is run.
func (r *running) consent(a *app, jobs ...trial.Job) error {
	strangers := slices.DeleteFunc(slices.Clone(jobs), func(job trial.Job) bool { return !job.Stranger })
	return r.ask(a, r.Source.Path+" may be someone else's file, and it would run these commands as you:", strangers)
}

// confirm also asks about the user's own hooks where they do more than decide, if there is anyone to ask.
func (r *running) confirm(a *app, jobs []trial.Job) error {
	if slices.ContainsFunc(jobs, func(job trial.Job) bool { return job.Stranger }) {
		return r.consent(a, jobs...)
	}
	if len(r.program) > 0 || !term.IsTerminal(os.Stdin) || !term.IsTerminal(os.Stderr) {
		return nil
	}
	acting := slices.DeleteFunc(slices.Clone(jobs), func(job trial.Job) bool { return !job.Acts() })
	return r.ask(a, "these hooks are no guards, and may change files or send messages again; --event and --hook choose others:", acting)
}

// ask shows each different command in full, and returns nil if the user agrees to them.
func (r *running) ask(a *app, warning string, jobs []trial.Job) error {
	if r.yes || len(jobs) == 0 {
		return nil
	}
	a.out.Notef("%s", warning)
	shown := map[string]bool{}
	for _, job := range jobs {
		for _, command := range job.Commands() {
			if !shown[command] {
				shown[command] = true
				a.out.Notes.Linef("    %s", phrase.Line(command))
			}
		}
	}
	if err := a.out.Notes.Flush(); err != nil {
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

// withProgress does work that runs hooks until it is interrupted, and draws its progress.
func withProgress(cmd *cobra.Command, work func(context.Context, *term.Progress) error) error {
	ctx, stop := interruptible(cmd)
	defer stop()
	progress := term.NewProgress()
	defer progress.Clear()
	err := work(ctx, progress)
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted")
	}
	return err
}
