package render

import (
	"strconv"
	"time"

	"hookcap/internal/diagnose"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
)

// A Summary is the result of hookcap list --summary.
type Summary []*diagnose.HookSummary

// Text implements [Report].
func (s Summary) Text(p *Page) {
	var slowest time.Duration
	for _, h := range s {
		slowest = max(slowest, h.Percentile(95))
	}
	p.table = p.Table("EVENT", "HOOK", "CALLS", "BLOCKED", "FAILED", "P50", "P95", "LATENCY (P95)")
	for _, h := range s {
		p50, p95 := h.Percentile(50), h.Percentile(95)
		p.table.Row(term.Plain, dash(h.Event), dash(h.Label), strconv.Itoa(h.Calls), strconv.Itoa(h.Blocked), strconv.Itoa(h.Failed),
			dash(when(p95 > 0, phrase.Duration(p50))), dash(when(p95 > 0, phrase.Duration(p95))), p.Bar(milliseconds(p95), milliseconds(slowest), 16))
	}
}

// Rows implements [Report].
func (s Summary) Rows() []any {
	type row struct {
		Event   string  `json:"event"`
		Command string  `json:"command"`
		Plugin  string  `json:"plugin,omitempty"`
		Calls   int     `json:"calls"`
		Blocked int     `json:"blocked"`
		Failed  int     `json:"failed"`
		P50     float64 `json:"p50_ms"`
		P95     float64 `json:"p95_ms"`
	}
	return rowsOf(s, func(h *diagnose.HookSummary) row {
		return row{h.Event, h.Command.String(), h.Plugin, h.Calls, h.Blocked, h.Failed, milliseconds(h.Percentile(50)), milliseconds(h.Percentile(95))}
	})
}
