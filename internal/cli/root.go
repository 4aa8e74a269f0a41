// Package cli is hookcap's command line: one file a command, each of which reads
// flags, calls the packages below and prints.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"hookcap/internal/agent/agents"
	"hookcap/internal/home"
	"hookcap/internal/render"
	"hookcap/internal/render/term"
	"hookcap/internal/swap"
	"hookcap/internal/version"
)

// Exit statuses. 2 is never one of them: to an agent it means "block".
const (
	exitFindings = 1
	exitFailure  = 125
)

// An exitStatus ends a command that has said all it has to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// errFindings reports that a command printed differences or findings.
const errFindings = exitStatus(exitFindings)

// findings returns errFindings if there are any.
func findings(found bool) error {
	if found {
		return errFindings
	}
	return nil
}

// An app is what all commands share.
type app struct {
	out *render.Page // results, and notes about the run

	format render.Format
	output render.Output // of that format, once there is a report
}

// Main runs the command line and returns the exit status.
func Main(args []string) (status int) {
	// Go ends a crash with status 2. This makes it SIGABRT, where recover cannot help.
	debug.SetTraceback("crash")
	defer func() {
		if p := recover(); p != nil {
			fmt.Fprintf(os.Stderr, "hookcap: internal error, please report it: %v\n%s", p, debug.Stack())
			status = exitFailure
		}
	}()
	if status, done := swap.StandIn(os.Args[0], args); done {
		return status
	}
	if len(args) > 0 && args[0] == "wrap" {
		// Every hook call comes this way, so nothing else is set up first.
		if status, done := wrap(args[1:]); done {
			return status
		}
	}
	// Reading a log makes much garbage and keeps little: a few more megabytes halve the collector's work.
	debug.SetGCPercent(200)
	a := &app{out: render.NewPage(term.NewPrinter(os.Stdout)), format: render.Text()}
	a.out.Notes = term.NewPrinter(os.Stderr)
	root := newRootCommand(a)
	root.SetArgs(args)
	err := root.ExecuteContext(context.Background())
	if flushErr := a.flush(); flushErr != nil {
		err = flushErr
	}
	if exit, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(exit)
	}
	a.out.Notef("%v", err)
	return exitFailure
}

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "hookcap",
		Short: "Record, explain and replay the hooks of coding agents",
		Long: `Record, explain and replay the hooks of coding agents (` + strings.Join(agents.Titles(), ", ") + `).

Exit status: 0 nothing to report, 1 differences or findings, 125 could not do
the job. wrap and run pass on the status of the program that they start.`,
		Example: `  hookcap on                # start capturing in this project
  hookcap list              # see what the hooks did
  hookcap doctor            # find out why one is broken, or did not fire
  hookcap why               # find out why one that ends well does nothing
  hookcap fire 'rm -rf x'   # try a guard, with no agent`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Start here", newDemoCommand(a))
	group("Record what hooks do", newOnCommand(a), newOffCommand(a), newStatusCommand(a), newRunCommand(a), newWrapCommand(), newCleanCommand(a))
	group("See what happened", newListCommand(a), newShowCommand(a), newViewCommand(a))
	group("Find and mend a fault", newDoctorCommand(a), newWhyCommand(a), newProbeCommand(a))
	group("Try and test", newFireCommand(a), newReplayCommand(a), newTestCommand(a))
	group("Report a bug", newShrinkCommand(a), newExportCommand(a))
	addCompletionCommand(root)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.SetUsageFunc(fitUsage(root.UsageFunc()))
	// On Windows cobra would list all processes to see whether Explorer started it, and then exit.
	cobra.MousetrapHelpText = ""
	return root
}

// body makes a function the body of a command whose arguments have been dealt with.
func body(run func() error) func(*cobra.Command, []string) error {
	return func(*cobra.Command, []string) error { return run() }
}

// inProject returns the body of a command that works on the project that the user is in.
func inProject(run func(project home.Project, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		project, err := agents.Project(".")
		if err != nil {
			return err
		}
		return run(project, args)
	}
}
