package diagnose

import (
	"context"
	"slices"
	"time"

	"hookcap/capture"
	"hookcap/internal/history"
	"hookcap/internal/verdict"
)

// An Action is one thing that the agent did: the calls that answered one occurrence of an event.
// It has at least one, and the first is the one that was read first.
type Action []*Analysis

// Is reports whether two values are one action, which may have gained calls in between.
func (act Action) Is(other Action) bool { return act[0] == other[0] }

// Start returns when the first hook was started.
func (act Action) Start() time.Time {
	return slices.MinFunc(act, func(a, b *Analysis) int { return a.Time.Compare(b.Time) }).Time
}

// Waited returns how long the hooks held the agent up. That is not the whole of it if one of them has no end on record, or none has run.
func (act Action) Waited() (waited time.Duration, whole bool) {
	start, whole := act.Start(), !history.PayloadOnly(act[0].Call)
	for _, a := range act {
		if a.Awaited() {
			waited, whole = max(waited, a.Time.Sub(start)+a.Result.Duration), whole && a.Result.Status != capture.Unfinished
		}
	}
	return waited, whole
}

// Awaited reports whether the agent waits for the hook, and does not leave it to run in the background.
func (a *Analysis) Awaited() bool {
	state := a.Verdict.State
	return (a.Hook == nil || !a.Hook.Async) && state != verdict.Async && state != verdict.AsyncUnfinished && state != verdict.AsyncExit2
}

// Actions visits the actions in which some call passes the filters, each with all its calls.
// The filter's Last counts actions.
func (s Selection) Actions(visit func(Action) error) error {
	return s.actionQuery().Each(whole(visit))
}

// FollowActions is like Actions, but goes on as [Selection.Follow] does. Nothing says that an action has
// had its last hook, so one that gains a call is visited again. It is first left alone for a while.
func (s Selection) FollowActions(ctx context.Context, settle time.Duration, visit func(Action) error, idle func() error) error {
	const maxSettling = 64
	type settling struct {
		Action
		since time.Time
	}
	var held []settling
	release := func(keep int) error {
		for len(held) > keep || len(held) > 0 && time.Since(held[0].since) >= settle {
			if err := visit(held[0].Action); err != nil {
				return err
			}
			held = slices.Delete(held, 0, 1)
		}
		return nil
	}
	err := s.actionQuery().Follow(ctx, whole(func(act Action) error {
		if i := slices.IndexFunc(held, func(h settling) bool { return h.Is(act) }); i >= 0 {
			held[i] = settling{act, time.Now()}
		} else {
			held = append(held, settling{act, time.Now()})
		}
		return release(maxSettling)
	}), func() error {
		if err := release(maxSettling); err != nil {
			return err
		}
		return idle()
	})
	if err != nil {
		return err
	}
	return release(0)
}

func (s Selection) actionQuery() history.Query[Analysis] {
	q := s.query()
	q.ByGroup = true
	return q
}

func whole(visit func(Action) error) history.Visitor[Analysis] {
	return func(a *Analysis, group []*Analysis) error {
		if group == nil {
			return visit(Action{a})
		}
		for _, mate := range group {
			mate.Group = group
		}
		return visit(group)
	}
}
