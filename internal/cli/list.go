package cli

import (
	"cmp"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"hookcap/capture"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/verdict"
)

func newListCommand(a *app) *cobra.Command {
	var (
		chosen                  selection
		follow, summary, asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "list [FILE]",
		Short: "List captured calls, oldest first",
		Long: `List captured calls, oldest first, with what the agent did about each.

FILE defaults to this project's log.`,
		Example: `  hookcap list --failed --since 1h
  hookcap list --follow
  hookcap list --summary`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if follow && summary {
				return errors.New("--summary needs an end, and --follow has none; use one of them")
			}
			if err := chosen.open(a, cmd, args); err != nil {
				return err
			}
			if summary {
				return summarize(a, &chosen, asJSON)
			}
			l := lister{out: a.out, asJSON: asJSON, table: a.out.Table("ID", "TIME", "EVENT", "TOOL", "HOOK", "EXIT", "TOOK", "OUTCOME")}
			if follow {
				a.notef("following %s; Ctrl-C stops", chosen.source.Path)
				ctx, stop := interruptible(cmd)
				defer stop()
				return chosen.source.Follow(ctx, chosen.filter, l.add, l.flush)
			}
			err := chosen.source.Each(chosen.filter, l.add)
			if l.table.Draw(); err == nil && l.count == 0 {
				a.notef("%v", chosen.errNone())
			}
			return err
		},
	}
	chosen.bind(cmd)
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on to list calls as they end")
	cmd.Flags().BoolVar(&summary, "summary", false, "one row a hook: calls, failures and latency")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object a line")
	return cmd
}

type lister struct {
	out    *term.Printer
	table  *term.Table
	asJSON bool
	count  int
}

// A callRow is a call in --json output.
type callRow struct {
	ID       string           `json:"id"`
	Time     time.Time        `json:"time"`
	Host     string           `json:"host"`
	Event    string           `json:"event"`
	Tool     string           `json:"tool"`
	Command  string           `json:"command"`
	Cwd      string           `json:"cwd"`
	Status   capture.Status   `json:"status"`
	ExitCode *int             `json:"exit_code"`
	Signal   string           `json:"signal,omitempty"`
	Duration float64          `json:"duration_ms"`
	Verdict  verdict.Verdict  `json:"verdict"`
	Combined *verdict.Verdict `json:"combined,omitzero"`
}

func newCallRow(e history.Entry) callRow {
	about := history.About(e.Call)
	row := callRow{
		ID: e.ID, Time: e.Time, Host: e.Host, Event: about.Event, Tool: about.Tool,
		Command: e.Command.String(), Cwd: e.Context.Dir, Status: e.Result.Status, ExitCode: exitCodeOf(e.Call),
		Signal: e.Result.Signal, Duration: milliseconds(e.Result.Duration), Verdict: history.Verdict(e.Call),
	}
	if e.Group != nil {
		row.Combined = new(verdict.Combine(e.Group...))
	}
	return row
}

func exitCodeOf(c *capture.Call) *int {
	if c.Result.Status != capture.Exited {
		return nil
	}
	return &c.Result.ExitCode
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func (l *lister) add(e history.Entry) error {
	l.count++
	row := newCallRow(e)
	if l.asJSON {
		return l.out.JSON(&row)
	}
	exit, took := cmp.Or(row.Signal, "-"), "-"
	if row.ExitCode != nil {
		exit = history.ExitCode(*row.ExitCode)
	}
	if row.Status == capture.Exited || row.Status == capture.Signaled {
		took = phrase.Duration(e.Result.Duration)
	}
	outcome := row.Verdict.Outcome
	if row.Combined != nil && row.Combined.Effect != row.Verdict.Effect {
		outcome = overruled(row.Verdict, *row.Combined)
	}
	l.table.Row(verdictStyle(row.Verdict), history.ShortID(e.ID), clock(e.Time), dash(row.Event), dash(row.Tool),
		dash(history.HookName(e.Command)), exit, took, outcome)
	return nil
}

// overruled describes a hook whose answer was not the one that counted. Its own
// outcome would say that the tool ran, when another hook may have stopped it.
func overruled(own, combined verdict.Verdict) string {
	if own.Failed {
		return "hook failed; another hook: " + string(combined.Effect)
	}
	return own.Outcome + "; another hook: " + string(combined.Effect)
}

func (l *lister) flush() error {
	l.table.Draw()
	return l.out.Flush()
}

func verdictStyle(v verdict.Verdict) term.Style {
	switch {
	case v.Failed:
		return term.Red
	case v.Effect != verdict.Proceed:
		return term.Yellow
	}
	return term.Plain
}

// clock gives the date only for calls that are not today's.
func clock(t time.Time) string {
	if t.IsZero() {
		return "-" // the call's first line is lost
	}
	t, now := t.Local(), time.Now()
	if t.YearDay() == now.YearDay() && t.Year() == now.Year() {
		return t.Format(time.TimeOnly)
	}
	return t.Format("01-02 15:04:05")
}

func dash(text string) string { return cmp.Or(text, "-") }
