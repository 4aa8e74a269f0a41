package probe

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"hookcap/internal/codepage/emulate"
	"hookcap/internal/finding"
	"hookcap/internal/phrase"
	"hookcap/internal/trial"
)

// An examination is the probing of one hook.
type examination struct {
	*Hook
	bound time.Duration
	// sound holds the runs with no trap in which the hook worked, objections first.
	// Trapped runs are compared with them. broken holds those in which it failed.
	sound, broken []*run
	// handled lists the tools whose payloads it has got through with no trap.
	handled []string
	// unreached is why no code page can be emulated for this hook, once that is known.
	unreached error
}

// screen runs the hook on each input, and keeps a few that it handles alike each time.
func (e *examination) screen(ctx context.Context) error {
	const most = 2 // of the payloads that it objects to, and of those that it passes
	var objected, passed []*run
	for _, in := range e.inputs {
		if len(objected) == most && len(passed) > 0 {
			break
		}
		in.Call.Context.Project = e.Project
		outcome, err := in.Run(ctx, trial.UTF8(), trial.StdinOpen(false), trial.Entry(e.Event.Name, min(e.timeout(in), e.bound)),
			trial.Variable("PYTHONDONTWRITEBYTECODE", "1")) // no __pycache__ in the project
		if err != nil {
			return err
		}
		r := &run{outcome, in}
		sameTool := func(other *run) bool { return other.tool() == r.tool() }
		if !r.Broken {
			e.handled = append(e.handled, r.tool())
		}
		switch {
		case r.Broken:
			e.broken = append(e.broken, r)
		case r.Objects() && len(objected) < most:
			objected = append(objected, r)
		case !r.Objects() && len(passed) < most && !slices.ContainsFunc(passed, sameTool):
			passed = append(passed, r)
		}
		if r.timedOut() {
			break // each other payload may take as long
		}
	}
	e.sound = slices.Concat(objected, passed)
	for _, r := range slices.Concat(e.sound, e.sound[:min(1, len(e.sound))]) {
		if err := r.repeat(ctx); err != nil {
			return err
		}
	}
	return nil
}

// timeout returns how long the agent would let the hook run.
func (e *examination) timeout(in *input) time.Duration {
	if in.Call.Hook == nil {
		return e.Event.Timeout
	}
	return cmp.Or(in.Call.Hook.Timeout, e.Event.Timeout)
}

// A Cell is what one trap did to one hook.
type Cell struct {
	Trap Trap
	Mark Mark

	obstacle phrase.Obstacle // for Unchecked
	// For a flip, these are the runs without and with the trap, and what diagnose makes of the second.
	before, after *run
	diagnosis     finding.Finding
}

// A Mark says how a trap changed the verdict. A cell shows the greatest mark of its runs.
type Mark int

// The marks. Those from Changed on are flips.
const (
	Inapplicable Mark = iota
	Held
	Unchecked
	FailsClosed // it blocks a payload that it cannot read, as a guard should
	Changed
	Hangs
	Crashes
	Blocks
	Off
)

func (c Cell) flipped() bool { return c.Mark >= Changed }

// Serious reports whether the cell deserves a warning.
func (c Cell) Serious() bool { return c.flipped() && (c.Trap.harmless == nil || !c.Trap.harmless(c)) }

// unchecked returns the cell of a trap that err kept from taking effect.
func unchecked(trap Trap, err error) Cell {
	obstacle, ok := errors.AsType[phrase.Obstacle](err)
	if !ok {
		obstacle = phrase.Obstacle{Cause: err.Error(), Remedy: "cure that, and probe again"}
	}
	return Cell{Trap: trap, Mark: Unchecked, obstacle: obstacle}
}

// try sets a trap for each sound payload, and returns the worst that came of it.
func (e *examination) try(ctx context.Context, trap Trap) (Cell, error) {
	if !trap.Page.IsZero() && e.unreached != nil {
		return unchecked(trap, e.unreached), nil //nolint:nilerr // the cell says why
	}
	worst := Cell{Trap: trap}
	for _, base := range e.sound {
		c, err := e.tryOn(ctx, trap, base)
		if err != nil {
			return c, err
		}
		if c.Mark > worst.Mark {
			worst = c
		}
		if worst.Mark == Off || worst.Mark == Hangs {
			break
		}
	}
	if worst.Mark == Unchecked && worst.after != nil && worst.after.Emulation.Status == emulate.NotLoaded {
		e.unreached = worst.obstacle
	}
	return worst, nil
}

func (e *examination) tryOn(ctx context.Context, trap Trap, base *run) (Cell, error) {
	stage := &stage{Hook: e.Hook, base: base, payload: base.Stdin.Data}
	defer stage.clear()
	attempts, err := trap.set(stage)
	if err != nil {
		return unchecked(trap, err), nil
	}
	worst, void := Cell{Trap: trap}, 0
	for _, a := range attempts {
		switch c, err := a.spring(ctx, trap, base); {
		case errors.Is(err, errVoid):
			void++
		case c.Mark == Hangs && e.outlasts(c):
			c.Mark = Off
			return c, err
		case err != nil || c.Mark == Off:
			return c, err
		case c.Mark > worst.Mark:
			worst = c
		}
	}
	if void > 0 && void == len(attempts) {
		return unchecked(trap, trap.void), nil
	}
	return worst, nil
}

// outlasts reports whether a guard ran past the agent's own timeout, after which the agent goes ahead.
func (e *examination) outlasts(c Cell) bool {
	return c.before.Objects() && !c.after.Objects() && c.after.Result.StdinClosed && c.after.Hook.Timeout == e.timeout(c.after.input)
}

// errVoid means that an attempt's control did not go as the run with no trap did.
var errVoid = errors.New("the attempt shows nothing")

// spring runs one attempt, and makes sure that a flip is the trap's doing.
func (a attempt) spring(ctx context.Context, trap Trap, base *run) (Cell, error) {
	after, err := base.under(ctx, a.trapped...)
	if err != nil {
		return unchecked(trap, err), ctx.Err()
	}
	c := Cell{Trap: trap, Mark: markOf(base, after)}
	if c.Mark == Held && !after.Faithful() {
		c = unchecked(trap, after.Emulation.Obstacle)
	}
	if c.before, c.after = base, after; !c.flipped() {
		return c, nil
	}
	if !after.timedOut() || after.Result.StdinClosed { // a wait on open stdin is expected, and slow
		if err := after.repeat(ctx); err != nil {
			return c, err
		}
	}
	if a.control == nil {
		err = base.repeat(ctx)
	} else if control, failed := base.under(ctx, a.control...); failed != nil {
		err = failed
	} else if !base.like(control) {
		err = cmp.Or(base.repeat(ctx), errVoid)
	}
	if trap.unreadable && c.Mark == Blocks {
		c.Mark = FailsClosed
	}
	if trap.diagnosable {
		c.diagnosis = after.diagnosis() // while the trap's folders exist
	}
	return c, err
}

func markOf(before, after *run) Mark {
	switch {
	case before.like(after):
		return Held
	case after.timedOut():
		return Hangs
	case before.Objects() && !after.Objects():
		return Off
	case !before.Objects() && after.Objects():
		return Blocks
	case after.Objects() && after.Verdict.Effect == before.Verdict.Effect && !after.Accident():
		return Held // the entry is set to block when the hook fails
	case after.Broken:
		return Crashes
	}
	return Changed
}
