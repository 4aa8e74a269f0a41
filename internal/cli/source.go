package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"hookcap/internal/agent/agents"
	"hookcap/internal/diagnose"
	"hookcap/internal/files"
	"hookcap/internal/history"
	"hookcap/internal/home"
	"hookcap/internal/render"
)

// A selection is the arguments and the filters of a command that reads calls.
type selection struct {
	*app
	diagnose.Selection // open sets its Source

	cmd     *cobra.Command
	filters *pflag.FlagSet
	since   string
	files   []string // the optional FILE
	program []string // what follows "--", in a command that runs hooks
	project home.Project
}

func (s *selection) bind(a *app, cmd *cobra.Command) {
	flags := pflag.NewFlagSet("filters", pflag.ContinueOnError)
	s.app, s.cmd, s.filters = a, cmd, flags
	cmd.Args = s.takeFile
	flags.StringArrayVar(&s.Filter.IDs, "id", nil, "only the call whose id starts with `ID`; may be repeated")
	flags.StringVar(&s.Filter.Event, "event", "", "only calls for this `EVENT`, such as PreToolUse")
	flags.StringVar(&s.Filter.Tool, "tool", "", "only calls about this `TOOL`, such as Bash")
	flags.StringVar(&s.Filter.Hook, "hook", "", "only calls whose command or plugin contains `TEXT`")
	flags.StringVar(&s.Filter.Session, "session", "", "only calls of the session whose id starts with `ID`")
	flags.StringVar(&s.Filter.Grep, "grep", "", "only calls with `TEXT` in the payload, the output or the command")
	flags.StringVar(&s.since, "since", "", "only calls since `WHEN`: 10m, 2h, 3d, 14:30 or 2026-01-31")
	flags.IntVar(&s.Filter.Last, "last", 0, "only the last `N` of the chosen calls")
	flags.BoolVar(&s.Failed, "failed", false, "only calls in which the hook malfunctioned")
	flags.BoolVar(&s.Blocked, "blocked", false, "only calls in which the hook blocked something")
	cmd.Flags().AddFlagSet(flags)
	completeFilters(cmd)
}

func (s *selection) takeFile(cmd *cobra.Command, args []string) error {
	if s.files = args; len(args) > 1 {
		return fmt.Errorf("%s takes one FILE, not %d; see hookcap %[1]s --help", cmd.Name(), len(args))
	}
	return nil
}

// file returns the FILE argument, or "".
func (s *selection) file() string { return strings.Join(s.files, "") }

// open finds the project and the calls.
func (s *selection) open() error {
	if s.filters.Changed("last") && s.Filter.Last < 1 {
		return errors.New("--last must be at least 1")
	}
	if slices.Contains(s.Filter.IDs, "") {
		return errors.New("--id is empty; hookcap list shows the ids")
	}
	for _, name := range []string{"grep", "session"} {
		if flag := s.filters.Lookup(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty, and would choose every call; give it a text, or leave it out", name)
		}
	}
	var err error
	if s.since != "" {
		if s.Filter.Since, err = history.ParseSince(s.since, time.Now()); err != nil {
			return fmt.Errorf("--since: %w", err)
		}
	}
	if s.project, err = agents.Project("."); err != nil {
		return err
	}
	if s.Source, err = history.Open(s.file(), s.project); err != nil {
		return err
	}
	s.Source.Warn = s.out.Note
	return nil
}

// errNone says that no call was chosen, and what to do next.
func (s *selection) errNone() error {
	all := s.Selection
	switch all.Filter.Last = 0; {
	case all.Filtered() && !s.Source.ProjectLog:
		return fmt.Errorf("no call in %s passes the filters; leave them out to get all the calls", s.Source.Path)
	case all.Filtered():
		return fmt.Errorf("no call in %s passes the filters; hookcap list shows them all", s.Source.Path)
	case s.Source.ProjectLog && files.Exists(s.project.Marker()):
		return fmt.Errorf("no calls are captured for %s yet, though capture is on; use the agent, or see which hooks are captured with hookcap status", s.project.Root)
	case s.Source.ProjectLog:
		return fmt.Errorf("no calls are captured for %s yet; run hookcap on and use the agent, or start it with hookcap run", s.project.Root)
	}
	return fmt.Errorf("%s holds no calls", s.Source.Path)
}

// shown returns a call with its findings, and with what a code page would do to it.
func (s *selection) shown(call *diagnose.Analysis, page pageFlag) render.Shown {
	return render.Shown{Analysis: call, Found: s.Findings(call), Page: page.Page}
}
