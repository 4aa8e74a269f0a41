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
	"hookcap/internal/agent"
	"hookcap/internal/finding"
	"hookcap/internal/history"
	"hookcap/internal/trial"
)

// DefaultTimeout bounds a run of a hook whose own timeout is longer.
const DefaultTimeout = 10 * time.Second

// A Hook is one command on one event, with the payloads to try it on.
type Hook struct {
	trial.Selector
	// onWindows is the command that the entry gives for Windows, if it gives one.
	onWindows string
	// typed is set for a program from the command line.
	typed  bool
	inputs []*input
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

func (h *Hook) fields() *agent.Fields { return h.Host.Facts().On(h.Event.Name).Fields }

// Name returns a few words for the hook.
func (h *Hook) Name() string { return history.HookName(h.command()) }

// Jobs returns a job for each command that probing the hook runs.
func (h *Hook) Jobs() []trial.Job {
	jobs := []trial.Job{h.inputs[0].Job}
	if h.onWindows != "" {
		jobs = append(jobs, jobs[0].Under(inPowerShell(h.Host, "", h.onWindows)))
	}
	return jobs
}

// A Survey is what probing some hooks showed.
type Survey struct {
	Traps   []Trap
	Results []Result
}

// A Result is what probing one hook showed.
type Result struct {
	*Hook
	Findings []finding.Finding
	// Cells has one entry for each trap, unless the hook was skipped.
	Cells   []Cell
	Skipped Skip
}

// A Skip is a reason why no trap could be tried on a hook.
type Skip int

// The reasons.
const (
	NotSkipped Skip = iota
	TooSlow
	NeedsPayloads
	Broken
	Varies
)

// Findings returns those of all the hooks.
func (s Survey) Findings() (all []finding.Finding) {
	for _, r := range s.Results {
		all = append(all, r.Findings...)
	}
	return all
}

// Conclusive reports that for some hook a trap could be judged, or that none applied to it.
func (s Survey) Conclusive() bool {
	return slices.ContainsFunc(s.Results, func(r Result) bool {
		judged := slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.Mark != Inapplicable && c.Mark != Unchecked })
		return judged || r.Skipped == NotSkipped && !slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.Mark == Unchecked })
	})
}

// Run runs each hook with no trap, then under each of traps. A timeout replaces DefaultTimeout.
// Before each step, progress is told how many traps are done, and what comes next.
func Run(ctx context.Context, hooks []*Hook, traps []Trap, timeout time.Duration, progress func(done, total int, next string)) (Survey, error) {
	survey := Survey{Traps: traps}
	for i, hook := range hooks {
		e := &examination{Hook: hook, bound: cmp.Or(timeout, DefaultTimeout)}
		result, err := e.probe(ctx, traps, func(done int, next string) { progress(i*len(traps)+done, len(hooks)*len(traps), next) })
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return survey, err
		}
		survey.Results = append(survey.Results, result)
	}
	return survey, nil
}

func (e *examination) probe(ctx context.Context, traps []Trap, progress func(done int, next string)) (Result, error) {
	progress(0, e.Name())
	err := e.screen(ctx)
	found, skip := e.untrapped(ctx)
	if err == nil && len(e.sound) == 0 {
		return Result{Hook: e.Hook, Findings: found, Skipped: skip}, nil
	}
	cells := make([]Cell, len(traps))
	for i := 0; i < len(traps) && err == nil; i++ {
		progress(i, e.Name()+": "+traps[i].Name)
		cells[i], err = e.try(ctx, traps[i])
	}
	if varied, ok := errors.AsType[*variation](err); ok {
		return Result{Hook: e.Hook, Findings: append(found, e.varies(varied)), Skipped: Varies}, nil
	} else if err != nil {
		return Result{}, err
	}
	return Result{Hook: e.Hook, Findings: append(found, e.trapped(cells)...), Cells: cells}, nil
}
