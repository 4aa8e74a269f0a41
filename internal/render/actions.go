package render

import (
	"time"

	"hookcap/internal/diagnose"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
)

// A ListedAction is one part of hookcap list --actions: what the agent did, and its hooks beneath.
type ListedAction struct{ diagnose.Action }

// Text implements [Report].
func (l ListedAction) Text(p *Page) {
	if p.table == nil {
		p.table = p.Table("TIME, ID", "ACTION, HOOK", "TOOK", "OUTCOME")
	}
	first, combined := l.Action[0], diagnose.Combine(l.Action)
	waited, whole := l.Waited()
	what := joined(": ", joined(" ", dash(first.Event), first.Payload.Tool()), subject(first, 60))
	p.table.Row(verdictStyle(combined), clock(l.Start()), what, dash(when(whole, phrase.Duration(waited))), combined.Outcome())
	for _, a := range l.Action {
		own := a.Verdict.Outcome()
		if a.Verdict.Failed() {
			own = outcome(a) // which does not say that the tool ran, if another hook stopped it
		}
		p.table.Row(verdictStyle(a.Verdict), "  "+history.ShortID(a.ID), "  "+dash(history.Label(a.Call)), took(a), own)
	}
}

// Rows implements [Report].
func (l ListedAction) Rows() []any {
	type row struct {
		Time    time.Time   `json:"time"`
		Host    string      `json:"host"`
		Session string      `json:"session"`
		Event   string      `json:"event"`
		Tool    string      `json:"tool"`
		Subject string      `json:"subject"`
		Waited  *float64    `json:"waited_ms"`
		Verdict *VerdictRow `json:"verdict"`
		Hooks   []any       `json:"hooks"`
	}
	first, p := l.Action[0], l.Action[0].Payload
	r := row{l.Start(), first.Host, p.Session(), first.Event, p.Tool(), p.Subject(), nil, NewVerdictRow(diagnose.Combine(l.Action)), rowsOf(l.Action, newCallRow)}
	if waited, whole := l.Waited(); whole {
		r.Waited = new(milliseconds(waited))
	}
	return []any{r}
}
