package render

import (
	"cmp"
	"strings"
	"time"

	"hookcap/capture"
	"hookcap/internal/diagnose"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/verdict"
	"hookcap/internal/world"
)

// A Listed call is one row of hookcap list.
type Listed struct{ *diagnose.Analysis }

// Text implements [Report].
func (l Listed) Text(p *Page) {
	if p.table == nil {
		p.table = p.Table("ID", "TIME", "EVENT", "TOOL", "SUBJECT", "HOOK", "EXIT", "TOOK", "OUTCOME")
		p.table.HideBelow(110, "EXIT")
		p.table.HideBelow(100, "TIME")
	}
	exit := dash(l.Result.Signal)
	if l.Result.Status == capture.Exited {
		exit = history.ExitCode(l.Result.ExitCode)
	}
	p.table.Row(verdictStyle(l.Verdict), history.ShortID(l.ID), clock(l.Time), dash(l.Event), dash(l.Payload.Tool()),
		dash(subject(l.Analysis, 40)), dash(history.Label(l.Call)), exit, took(l.Analysis), outcome(l.Analysis))
}

// subject returns what a call is about, in some columns. A file in the project goes by its path there.
func subject(a *diagnose.Analysis, width int) string {
	text := a.Payload.Subject()
	if world.IsAbs(text) {
		project := world.PlacesOf(a.Call).Project
		if names, _ := world.Below(project, text); len(names) > 0 {
			text = text[len(project)+1:] // each spelling of a folder has the same length
		}
	}
	return phrase.Cut(phrase.Line(phrase.ClipTo(strings.TrimSpace(text), width)), width)
}

func took(a *diagnose.Analysis) string {
	return dash(when(a.Ended(), phrase.Duration(a.Result.Duration)))
}

// outcome names a call's verdict, and says so if another hook's prevailed.
func outcome(a *diagnose.Analysis) string {
	if a.Group != nil {
		if combined := diagnose.Combine(a.Group); combined.Effect != a.Verdict.Effect {
			return overruled(a.Verdict, combined)
		}
	}
	return a.Verdict.Outcome()
}

// Rows implements [Report].
func (l Listed) Rows() []any { return []any{newCallRow(l.Analysis)} }

func newCallRow(a *diagnose.Analysis) *callRow {
	row := &callRow{
		ID: a.ID, Time: a.Time, Host: when(a.Host != "", a.Agent.Facts().Name), Event: a.Event, Tool: a.Payload.Tool(),
		Subject: a.Payload.Subject(), Session: a.Payload.Session(), Plugin: history.Plugin(a.Call),
		Command: a.Command.String(), Cwd: a.Context.Dir, Status: a.Result.Status, ExitCode: exitCodeOf(a.Call),
		Signal: a.Result.Signal, Duration: milliseconds(a.Result.Duration), Verdict: NewVerdictRow(a.Verdict),
	}
	if a.Group != nil {
		row.Combined = NewVerdictRow(diagnose.Combine(a.Group))
	}
	return row
}

// A callRow is a call in --json output.
type callRow struct {
	ID       string         `json:"id"`
	Time     time.Time      `json:"time"`
	Host     string         `json:"host"`
	Event    string         `json:"event"`
	Tool     string         `json:"tool"`
	Subject  string         `json:"subject"`
	Session  string         `json:"session"`
	Plugin   string         `json:"plugin,omitempty"`
	Command  string         `json:"command"`
	Cwd      string         `json:"cwd"`
	Status   capture.Status `json:"status"`
	ExitCode *int           `json:"exit_code"`
	Signal   string         `json:"signal,omitempty"`
	Duration float64        `json:"duration_ms"`
	Verdict  *VerdictRow    `json:"verdict"`
	Combined *VerdictRow    `json:"combined,omitzero"`
}

// exitCodeOf returns the JSON value of a call's exit status, which is null unless the hook exited.
func exitCodeOf(c *capture.Call) *int {
	if c.Result.Status != capture.Exited {
		return nil
	}
	return &c.Result.ExitCode
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// overruled describes a hook whose answer was not the one that counted. Its own
// outcome would say that the tool ran, when another hook may have stopped it.
func overruled(own, combined verdict.Verdict) string {
	if own.Failed() {
		return "hook failed; another hook: " + string(combined.Effect)
	}
	return own.Outcome() + "; another hook: " + string(combined.Effect)
}

// verdictStyle returns the colour of a verdict.
func verdictStyle(v verdict.Verdict) term.Style {
	switch {
	case v.Failed():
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

// outcomeOf says how a call ended, and what came of it.
func outcomeOf(a *diagnose.Analysis) string { return endingAndOutcome(a.Call, a.Verdict) }

func endingAndOutcome(c *capture.Call, v verdict.Verdict) string {
	ending, outcome := history.Ending(c), v.Outcome()
	if strings.HasPrefix(outcome, ending) {
		return outcome
	}
	return ending + ", " + outcome
}
