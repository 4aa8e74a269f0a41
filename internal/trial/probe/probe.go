// Package probe runs hooks under the conditions that are known to break them, and
// reports where the agent's verdict flips.
//
// A flip is blamed on a trap only when it repeats, and when the same run without
// the trap still goes as it first did. A trap that cannot take effect is never a
// pass. The traps and their rules are described in docs/probe.md.
package probe

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"hookcap/capture"
	"hookcap/internal/diagnose"
	"hookcap/internal/history"
	"hookcap/internal/host"
	"hookcap/internal/trial"
)

// DefaultTimeout bounds a run of a hook whose own timeout is longer.
const DefaultTimeout = 10 * time.Second

// A Hook is one command on one event, with the payloads to try it on.
type Hook struct {
	host    *host.Host
	event   host.Event
	project string
	// onWindows is the command that the entry gives for Windows, if it gives one.
	onWindows string
	// typed is set for a program from the command line.
	typed  bool
	inputs []input
}

// An input is a hook's job on one payload.
type input struct {
	trial.Job
	builtIn bool
	// tempting is set for a built-in payload that is there for a guard to block.
	tempting bool
	// fromFile is set when the payload is not from the project's log.
	fromFile bool
	// guessed is set when the hook may never get a payload like this one.
	guessed bool
}

func (h *Hook) command() capture.Command { return h.inputs[0].Target.Command }

// Name returns a few words for the hook.
func (h *Hook) Name() string { return history.HookName(h.command()) }

// Jobs returns a job for each command that probing the hook runs.
func (h *Hook) Jobs() []trial.Job {
	jobs := []trial.Job{h.inputs[0].Job}
	if h.onWindows != "" {
		jobs = append(jobs, inPowerShell(jobs[0], "pwsh", h.onWindows))
	}
	return jobs
}

// guards reports whether the hook's event comes before something that it can refuse.
func guards(e host.Event) bool {
	return e.Gate == host.GateTool || e.Gate == host.GatePermission || e.Gate == host.GatePrompt
}

// A Prober tries hooks.
type Prober struct {
	Traps   []Trap
	Timeout time.Duration // replaces DefaultTimeout
	// Starting is told of each trap before it is set.
	Starting func(Trap)
}

// A Result is what probing one hook showed.
type Result struct {
	Findings []diagnose.Finding

	hook *Hook
	// cells has one entry a trap. It is nil when no trap could be tried, and
	// skipped then says why.
	cells   []cell
	skipped string
}

// Inconclusive reports that there were traps to try, and none could be judged.
func (r Result) Inconclusive() bool {
	judged := slices.ContainsFunc(r.cells, func(c cell) bool { return c.mark != inapplicable && c.mark != unchecked })
	return r.cells == nil || !judged && slices.ContainsFunc(r.cells, func(c cell) bool { return c.mark == unchecked })
}

// Probe runs a hook with no trap, then under each. It fails only when ctx ends.
func (p Prober) Probe(ctx context.Context, hook *Hook) (Result, error) {
	e := &examination{Hook: hook, bound: cmp.Or(p.Timeout, DefaultTimeout)}
	r := Result{hook: hook}
	err := e.screen(ctx)
	if r.Findings = e.untrapped(ctx); err == nil && len(e.sound) == 0 {
		switch r.Findings[0].Rule {
		case ruleTooSlow:
			r.skipped = "too slow"
		case ruleUnchecked:
			r.skipped = "needs captured payloads"
		default:
			r.skipped = "fails with no trap"
		}
		return r, ctx.Err()
	}
	for _, trap := range p.Traps {
		if err != nil {
			break
		}
		p.Starting(trap)
		var c cell
		c, err = e.try(ctx, trap)
		r.cells = append(r.cells, c)
	}
	switch varied, ok := errors.AsType[*variation](err); {
	case ok:
		r.cells, r.skipped = nil, "varies from run to run"
		r.Findings = append(r.Findings, e.varies(varied))
	case err != nil:
		return r, err
	default:
		r.Findings = append(r.Findings, e.trapped(r.cells)...)
	}
	return r, ctx.Err()
}
