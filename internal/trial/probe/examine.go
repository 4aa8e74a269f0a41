package probe

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"hookcap/internal/codepage/emulate"
	"hookcap/internal/diagnose"
)

// An examination is the probing of one hook.
type examination struct {
	*Hook
	bound time.Duration
	// sound holds the runs with no trap that traps are compared with, objections
	// first, and broken those that failed.
	sound, broken []*run
	// handled lists the tools whose payloads it has got through with no trap.
	handled []string
	// unreached is why no code page can be emulated for this hook, once that is known.
	unreached string
}

// A variation is two runs that went differently under the same conditions.
type variation struct{ first, second *run }

func (*variation) Error() string { return "the hook varies from run to run" }

// How many payloads go on to the traps.
const (
	maxObjected = 2
	maxPassed   = 2
)

// screen runs the hook on each input, and keeps a few that it handles alike each time.
func (e *examination) screen(ctx context.Context) error {
	var objected, passed []*run
	for _, in := range e.inputs {
		if len(objected) >= maxObjected && len(passed) > 0 {
			break
		}
		r, err := e.run(ctx, in, setup{Job: in.Job})
		if err != nil {
			return err
		}
		sameTool := func(other *run) bool { return other.tool() == r.tool() }
		if !r.broken() {
			e.handled = append(e.handled, r.tool())
		}
		switch {
		case r.broken():
			e.broken = append(e.broken, r)
		case r.objects() && len(objected) < maxObjected:
			objected = append(objected, r)
		case !r.objects() && len(passed) < maxPassed && !slices.ContainsFunc(passed, sameTool):
			passed = append(passed, r)
		}
		if r.timedOut() {
			break // each other payload may take as long
		}
	}
	e.sound = slices.Concat(objected, passed)
	for _, r := range slices.Concat(e.sound, e.sound[:min(1, len(e.sound))]) {
		if err := e.repeat(ctx, r); err != nil {
			return err
		}
	}
	return nil
}

// repeat does a run again, and returns a variation if it goes another way.
func (e *examination) repeat(ctx context.Context, first *run) error {
	second, err := e.run(ctx, first.input, first.setup)
	if err == nil && second.outcome() != first.outcome() {
		return &variation{first, second}
	}
	return err
}

// A cell is what one trap did to one hook.
type cell struct {
	trap Trap
	mark mark
	why  string // for unchecked
	// For a flip: the runs without and with the trap, and what diagnose makes of the second.
	before, after *run
	diagnosis     diagnose.Finding
}

// A mark says how a trap changed the verdict. A later one takes a cell from an earlier.
type mark int

const (
	inapplicable mark = iota
	held
	unchecked
	failsClosed // it blocks a payload that it cannot read, as a guard should
	changed
	hangs
	crashes
	blocks
	off
)

func (m mark) flipped() bool { return m >= changed }

// try sets a trap for each sound payload, and returns the worst that came of it.
func (e *examination) try(ctx context.Context, trap Trap) (cell, error) {
	worst := cell{trap: trap}
	if trap.page.Number != 0 && e.unreached != "" {
		return cell{trap: trap, mark: unchecked, why: e.unreached}, nil
	}
	for _, base := range e.sound {
		c, err := e.tryOn(ctx, trap, base)
		if err != nil {
			return c, err
		}
		if c.mark > worst.mark {
			worst = c
		}
		if worst.mark == off || worst.mark == hangs {
			break
		}
	}
	if worst.mark == unchecked && worst.after != nil && worst.after.Emulation.Status == emulate.NotLoaded {
		e.unreached = worst.why
	}
	return worst, nil
}

func (e *examination) tryOn(ctx context.Context, trap Trap, base *run) (cell, error) {
	stage := &stage{Hook: e.Hook, base: base}
	defer stage.clear()
	trials, err := trap.set(stage)
	if err != nil {
		return cell{trap: trap, mark: unchecked, why: err.Error()}, nil // it is the cell's result
	}
	worst, void := cell{trap: trap}, 0
	for _, t := range trials {
		c, err := e.spring(ctx, trap, base, t)
		switch {
		case errors.Is(err, errVoid):
			void++
		case err != nil:
			return c, err
		case c.mark == off:
			return c, nil
		case c.mark > worst.mark:
			worst = c
		}
	}
	if void > 0 && void == len(trials) {
		worst.mark, worst.why = unchecked, trap.void
	}
	return worst, nil
}

// errVoid means that a trial's control did not go as the run with no trap did.
var errVoid = errors.New("the trial shows nothing")

// spring runs one trial, and makes sure that a flip is the trap's doing.
func (e *examination) spring(ctx context.Context, trap Trap, base *run, t attempt) (cell, error) {
	after, err := e.run(ctx, base.input, t.trapped)
	if err != nil {
		if ctx.Err() == nil {
			return cell{trap: trap, mark: unchecked, why: err.Error()}, nil
		}
		return cell{}, err
	}
	c := cell{trap: trap, mark: compare(base, after), before: base, after: after}
	if c.mark == held {
		if !after.Faithful() {
			c.mark, c.why = unchecked, after.Emulation.Obstacle.Error()
		}
		return c, nil
	}
	if !after.timedOut() || !t.trapped.stdinOpen { // that wait is expected, and slow
		if err := e.repeat(ctx, after); err != nil {
			return c, err
		}
	}
	if t.control != nil {
		control, err := e.run(ctx, base.input, *t.control)
		if err != nil {
			return c, err
		}
		if control.outcome() == base.outcome() {
			return c.diagnosed(), nil
		}
	}
	if err := e.repeat(ctx, base); err != nil {
		return c, err
	}
	if t.control != nil {
		return c, errVoid
	}
	if trap.unreadable && c.mark == blocks {
		c.mark = failsClosed
	}
	return c.diagnosed(), nil
}

// diagnosed must be called while the trap's folders exist.
func (c cell) diagnosed() cell {
	if c.trap.diagnosable {
		c.diagnosis = c.after.diagnosis()
	}
	return c
}

func compare(before, after *run) mark {
	switch {
	case before.outcome() == after.outcome():
		return held
	case after.timedOut():
		return hangs
	case before.objects() && !after.objects():
		return off
	case !before.objects() && after.objects():
		return blocks
	case after.objects() && after.verdict.Effect == before.verdict.Effect && !after.accident():
		return held // onFailure keeps it blocking
	case after.broken():
		return crashes
	}
	return changed
}

// limit returns how long a run may take, and whether the host would stop it then too.
func (e *examination) limit(s setup) (limit time.Duration, own bool) {
	limit = e.event.Timeout
	if s.Call.Hook != nil {
		limit = cmp.Or(s.Call.Hook.Timeout, limit)
	}
	bound := min(e.bound, cmp.Or(s.patience, e.bound))
	return min(limit, bound), limit <= bound
}
