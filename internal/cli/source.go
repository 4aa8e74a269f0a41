package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/history"
	"hookcap/internal/home"
)

// A selection is the FILE argument and the filters of a command that reads calls.
type selection struct {
	filter history.Filter
	since  string

	// open sets these.
	project home.Project
	source  *history.Source
}

func (s *selection) bind(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&s.filter.ID, "id", "", "only the call whose id starts with `ID`")
	flags.StringVar(&s.filter.Event, "event", "", "only calls for this `EVENT`, such as PreToolUse")
	flags.StringVar(&s.filter.Tool, "tool", "", "only calls about this `TOOL`, such as Bash")
	flags.StringVar(&s.filter.Hook, "hook", "", "only calls whose command contains `TEXT`")
	flags.StringVar(&s.since, "since", "", "only calls since `WHEN`: 10m, 2h, 3d, 14:30 or 2026-01-31")
	flags.IntVar(&s.filter.Last, "last", 0, "only the last `N` of the chosen calls")
	flags.BoolVar(&s.filter.Failed, "failed", false, "only calls in which the hook malfunctioned")
	completeFilters(cmd)
}

// open finds the project and the calls. files is the optional FILE argument.
func (s *selection) open(a *app, cmd *cobra.Command, files []string) error {
	if len(files) > 1 {
		return fmt.Errorf("%s takes one FILE, not %d; see hookcap %[1]s --help", cmd.Name(), len(files))
	}
	if cmd.Flags().Changed("last") && s.filter.Last < 1 {
		return errors.New("--last must be at least 1")
	}
	if cmd.Flags().Changed("id") && s.filter.ID == "" {
		return errors.New("--id is empty; hookcap list shows the ids")
	}
	var err error
	if s.since != "" {
		if s.filter.Since, err = history.ParseSince(s.since, time.Now()); err != nil {
			return fmt.Errorf("--since: %w", err)
		}
	}
	if s.project, err = a.project(); err != nil {
		return err
	}
	if s.source, err = history.Open(strings.Join(files, ""), s.project); err != nil {
		return err
	}
	s.source.Warn = func(message string) { a.notef("%s", message) }
	return nil
}

// errNone says that no call was chosen, and what to do next.
func (s *selection) errNone() error {
	filter := s.filter
	switch filter.Last = 0; {
	case filter != history.Filter{}:
		return fmt.Errorf("no call in %s passes the filters; hookcap list shows them all", s.source.Path)
	case s.source.Path == s.project.Log():
		return fmt.Errorf("no calls are captured for %s yet; run hookcap on, then use the agent", s.project.Root)
	}
	return fmt.Errorf("%s holds no calls", s.source.Path)
}

// pageFlag is a --codepage flag. Its zero value is no page.
type pageFlag struct{ codepage.Page }

func (*pageFlag) Type() string { return "CP" }

func (f *pageFlag) String() string {
	if !f.given() {
		return ""
	}
	return f.Page.String()
}

func (f *pageFlag) Set(name string) (err error) {
	f.Page, err = codepage.Parse(name)
	return err
}

func (f *pageFlag) given() bool { return f.Page != codepage.Page{} }

func (f *pageFlag) bind(cmd *cobra.Command, usage string) {
	cmd.Flags().Var(f, "codepage", usage)
	var names []string
	for _, page := range codepage.All() {
		names = append(names, page.String())
	}
	completeFlag(cmd, "codepage", names)
}

// findings diagnoses a call. Only for the user's own does it look at this machine's files.
func (s *selection) findings(c *capture.Call) []diagnose.Finding {
	if history.PayloadOnly(c) {
		return nil
	}
	examine, file := diagnose.Call, s.source.Path
	if s.source.Own {
		examine = diagnose.OwnCall
	}
	if file == s.project.Log() {
		file = ""
	}
	findings := examine(c)
	for i, finding := range findings {
		findings[i] = finding.In(file)
	}
	return findings
}
