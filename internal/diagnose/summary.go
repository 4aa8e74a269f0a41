package diagnose

import (
	"slices"
	"time"

	"hookcap/capture"
	"hookcap/internal/history"
	"hookcap/internal/verdict"
)

// A HookSummary sums up the calls of one command on one event.
type HookSummary struct {
	Event                  string
	Command                capture.Command
	Plugin, Label          string // as in package history
	Calls, Blocked, Failed int

	durations []time.Duration // of the calls that ended, the shortest first
}

// Summarize sums up the calls by hook, in the order of each hook's first call.
func (s Selection) Summarize() (hooks []*HookSummary, err error) {
	type key struct{ event, command, plugin string }
	byKey := map[key]*HookSummary{}
	err = s.Each(func(a *Analysis) error {
		k := key{a.Event, a.Command.String(), history.Plugin(a.Call)}
		if byKey[k] == nil {
			byKey[k] = &HookSummary{Event: k.event, Command: a.Command, Plugin: k.plugin, Label: history.Label(a.Call)}
			hooks = append(hooks, byKey[k])
		}
		byKey[k].add(a)
		return nil
	})
	for _, h := range hooks {
		slices.Sort(h.durations)
	}
	return hooks, err
}

func (h *HookSummary) add(a *Analysis) {
	if h.Calls++; a.Verdict.Failed() {
		h.Failed++
	}
	if a.Verdict.Effect == verdict.Block {
		h.Blocked++
	}
	if a.Ended() {
		h.durations = append(h.durations, a.Result.Duration)
	}
}

// Percentile returns a latency of the hook, by the nearest rank.
func (h *HookSummary) Percentile(percent int) time.Duration {
	if len(h.durations) == 0 {
		return 0
	}
	return h.durations[(len(h.durations)*percent+99)/100-1]
}
