package logs

import (
	"errors"
	"time"
)

const (
	// stallAfter is for one step of a write. It is short because the hook's own timeout is running.
	stallAfter = 2 * time.Second
	maxOverdue = 4 << 20
)

var errStalled = errors.New("the disk does not answer")

// An attempt is the result of a write, with the state that it leaves.
type attempt struct {
	state Writer
	err   error
}

// A lateWrite ran out of time, and is still going on. It is noted as a loss at
// once, as the process may end before it does.
type lateWrite struct {
	result    <-chan attempt
	overdue   []byte // the lines that have come since
	revocable bool   // the note was made, and no line is lost yet
}

func (w *Writer) timedWrite(lines []byte) error {
	// The write may outlive this call, so it gets its own copy of the state.
	state, result := *w, make(chan attempt, 1)
	timer := time.NewTimer(stallAfter)
	defer timer.Stop()
	go func() {
		err := state.guardedWrite(lines, func() { timer.Reset(stallAfter) })
		result <- attempt{state, err}
	}()
	select {
	case done := <-result:
		*w = done.state
		return done.err
	case <-timer.C:
		w.late = &lateWrite{result: result, revocable: elsewhere(w.Path, stalled, tally)}
		return errStalled
	}
}

// withOverdue returns the lines to write now. Behind a late write there are none.
func (w *Writer) withOverdue(lines []byte) ([]byte, error) {
	late := w.late
	if late == nil {
		return lines, nil
	}
	select {
	case done := <-late.result:
		if *w = done.state; late.revocable {
			elsewhere(w.Path, stalled, untally)
		}
		return append(late.overdue, lines...), nil
	default:
		if len(late.overdue)+len(lines) <= maxOverdue {
			late.overdue = append(late.overdue, lines...)
		} else {
			late.revocable = false
		}
		return nil, errStalled
	}
}
