package mend

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"hookcap/internal/agent"
	"hookcap/internal/diagnose"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/trial"
	"hookcap/internal/trial/fire"
)

// live reports whether an agent runs any of the hooks.
func (t *trials) live(configs []agent.Config) bool {
	return slices.ContainsFunc(configs, func(c agent.Config) bool { return slices.ContainsFunc(c.Live(), t.concern) })
}

func (t *trials) concern(h *settings.Hook) bool { return t.hooks[t.names.of(h)] }

// A measurement holds, for each attempt, how each hook answered.
type measurement []map[string]*trial.Outcome

// each yields the number of each attempt with each hook that answered it, in a fixed order.
func (m measurement) each() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i, answers := range m {
			for _, name := range slices.Sorted(maps.Keys(answers)) {
				if !yield(i, name) {
					return
				}
			}
		}
	}
}

func (m *Mender) measure(ctx context.Context, t *trials, configs []agent.Config) (measurement, error) {
	hooks := fire.At(m.Project, configs...)
	hooks.Only = t.concern
	all := measurement{}
	for _, a := range t.attempts {
		conditions, done, err := a.prepare(m.Project)
		if err != nil {
			return nil, err
		}
		result, err := hooks.Fire(ctx, a.Occurrence, conditions...)
		if done(); err != nil {
			return nil, err
		}
		answers := map[string]*trial.Outcome{}
		for _, run := range result.Ran {
			name := t.names.of(run.Entry)
			for answers[name] != nil { // one script may be listed with several arguments
				name += " "
			}
			answers[name] = run.Outcome
		}
		all = append(all, answers)
	}
	return all, nil
}

func sound(o *trial.Outcome) bool   { return o != nil && !o.Broken }
func broken(o *trial.Outcome) bool  { return o != nil && o.Broken }
func objects(o *trial.Outcome) bool { return o != nil && o.Objects() }

// compare returns the attempt that shows the most, or nil if none shows anything.
func (t *trials) compare() (best *Proof) {
	for i, a := range t.attempts {
		names := maps.Clone(t.after[i])
		maps.Copy(names, t.before[i])
		for _, name := range slices.Sorted(maps.Keys(names)) {
			p := &Proof{Occurrence: a.Occurrence, Call: a.call, Under: a.under, Hook: name, Before: t.before[i][name], After: t.after[i][name]}
			if p.weight = t.weigh(i, name); p.weight != nothing && a.call != "" {
				p.weight = max(p.weight, inUse)
			}
			if p.weight != nothing && (best == nil || p.weight > best.weight) {
				best = p
			}
		}
	}
	return best
}

// weigh compares one hook's two runs in an attempt.
func (t *trials) weigh(attempt int, hook string) weight {
	before, after, plain := t.before[attempt][hook], t.after[attempt][hook], attempt
	if t.attempts[attempt].under != "" {
		plain--
	}
	works := slices.ContainsFunc(t.after, func(answers map[string]*trial.Outcome) bool { return sound(answers[hook]) })
	// A refusal that comes only with the circumstance is that of a hook which fails closed, meeting its fault.
	// In a folder where the agent has really been, though, a hook that names no error may mean it.
	a := t.attempts[attempt]
	meant := objects(t.before[plain][hook]) || a.call != "" && a.Page.IsZero() && !a.spaced && sound(before) && before.Error.Type == ""
	switch {
	case sound(before) && objects(before) && meant && !objects(after):
		return lostRefusal
	case broken(after) && (sound(before) || objects(after) && !objects(before) || objects(before) && !objects(after) && !works):
		return harm
	case !sound(after) || !after.Faithful():
		return nothing
	case objects(after) && (!sound(before) || !objects(before)):
		return refuses
	case !sound(before) || objects(before) != objects(after):
		return runs
	}
	return nothing
}

// doubt says why no attempt shows anything.
func (t *trials) doubt() string {
	if why := t.stillBroken(); why != "" {
		return why
	}
	if slices.ContainsFunc(t.after, func(answers map[string]*trial.Outcome) bool { return len(answers) > 0 }) {
		return "the hook answers as before, but no call here brings the fault out"
	}
	return "no captured or built-in call reaches the hook"
}

// stillBroken says which hook malfunctions after the edit, or returns "".
func (t *trials) stillBroken() string {
	for i, name := range t.after.each() {
		if o := t.after[i][name]; o.Broken {
			return name + " still malfunctions (" + o.Verdict.Outcome() + "); hookcap fire shows more"
		}
	}
	return ""
}

// stillOpen says which hook refuses a call after the edit, but not in the circumstance that the edit is for. Otherwise it returns "".
func (t *trials) stillOpen() string {
	for i, name := range t.after.each() {
		if a, o := t.attempts[i], t.after[i][name]; a.aimed && o.Faithful() && !o.Objects() && sound(t.after[i-1][name]) && objects(t.after[i-1][name]) {
			return fmt.Sprintf("%s, %s still lets %q pass, which it otherwise refuses; hookcap why shows more",
				a.under, name, phrase.Clip(a.Agent.Payload(a.Payload).Subject()))
		}
	}
	return ""
}

// Rechecks returns how the hooks answered the captured calls once all of the fixes were made.
func Rechecks(fixes []*Fix) (rechecks []diagnose.Recheck) {
	for _, f := range fixes {
		for i, name := range f.after.each() {
			if a := f.attempts[i]; a.call != "" {
				rechecks = append(rechecks, diagnose.Recheck{Analysis: f.after[i][name].Analysis, Of: a.call, Under: a.under})
			}
		}
	}
	return rechecks
}

// silenced says which hook the agent would no longer run, and why, or returns "". An agent may
// run only the very entry that its user has approved. A hook that never worked is no loss.
func (t *trials) silenced(now []agent.Config) string {
	off := func(h *settings.Hook) bool { return h.Distrust != nil || !h.Live() && h.Off != settings.Duplicate }
	for i, c := range t.configs {
		for _, h := range now[i].Hooks {
			name := t.names.of(h)
			worked := !t.hooks[name] || slices.ContainsFunc(t.before, func(answers map[string]*trial.Outcome) bool { return sound(answers[name]) })
			if !off(h) || !worked || !slices.ContainsFunc(c.Hooks, func(was *settings.Hook) bool { return !off(was) && samePlace(was, h) }) {
				continue
			}
			if h.Distrust != nil {
				return c.Agent.Facts().Title + " would skip " + name + " once it is edited; make the edit yourself, then " + h.Distrust.Fix
			}
			return c.Agent.Facts().Title + " would no longer run " + name + ": " + string(h.Off)
		}
	}
	return ""
}
