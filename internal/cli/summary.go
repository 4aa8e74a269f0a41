package cli

import (
	"slices"
	"strconv"
	"time"

	"hookcap/capture"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/verdict"
)

// A hookSummary is one row of list --summary.
type hookSummary struct {
	Event   string  `json:"event"`
	Command string  `json:"command"`
	Calls   int     `json:"calls"`
	Blocked int     `json:"blocked"`
	Failed  int     `json:"failed"`
	P50     float64 `json:"p50_ms"`
	P95     float64 `json:"p95_ms"`

	name      string
	durations []time.Duration // of the calls that ended
}

func (h *hookSummary) add(c *capture.Call) {
	v := history.Verdict(c)
	if h.Calls++; v.Failed {
		h.Failed++
	}
	if v.Effect == verdict.Block {
		h.Blocked++
	}
	if c.Result.Status == capture.Exited || c.Result.Status == capture.Signaled {
		h.durations = append(h.durations, c.Result.Duration)
	}
}

// percentile uses the nearest rank of the sorted durations.
func (h *hookSummary) percentile(percent int) time.Duration {
	if len(h.durations) == 0 {
		return 0
	}
	return h.durations[(len(h.durations)*percent+99)/100-1]
}

func summarize(a *app, chosen *selection, asJSON bool) error {
	type key struct{ event, command string }
	var hooks []*hookSummary
	byKey := map[key]*hookSummary{}
	err := chosen.source.Each(chosen.filter, func(e history.Entry) error {
		k := key{history.About(e.Call).Event, e.Command.String()}
		if byKey[k] == nil {
			byKey[k] = &hookSummary{Event: k.event, Command: k.command, name: history.HookName(e.Command)}
			hooks = append(hooks, byKey[k])
		}
		byKey[k].add(e.Call)
		return nil
	})
	if err != nil {
		return err
	}
	if len(hooks) == 0 {
		a.notef("%v", chosen.errNone())
	}
	slowest := 0.0
	for _, h := range hooks {
		slices.Sort(h.durations)
		h.P50, h.P95 = milliseconds(h.percentile(50)), milliseconds(h.percentile(95))
		slowest = max(slowest, h.P95)
	}
	table := a.out.Table("EVENT", "HOOK", "CALLS", "BLOCKED", "FAILED", "P50", "P95", "LATENCY (P95)")
	for _, h := range hooks {
		if !asJSON {
			table.Row(term.Plain, dash(h.Event), dash(h.name), strconv.Itoa(h.Calls), strconv.Itoa(h.Blocked), strconv.Itoa(h.Failed),
				phrase.Duration(h.percentile(50)), phrase.Duration(h.percentile(95)), a.out.Bar(h.P95, slowest, 16))
		} else if err := a.out.JSON(h); err != nil {
			return err
		}
	}
	table.Draw()
	return nil
}
