package history

import (
	"cmp"
	"errors"
	"io"
	"time"

	"hookcap/capture"
	"hookcap/internal/proc"
	"hookcap/logs"
)

// abandoned reports whether a call's remaining lines will never come.
func (s *Source) abandoned(c *capture.Call) bool {
	over := time.Since(c.Time) > c.Result.Duration+2*proc.LateOutputLimit
	if c.Result.Status == capture.Unfinished {
		over = !proc.Alive(c.Context.PID)
	}
	// In this order: a recorder's lines are marked as queued before it exits.
	return over && !logs.Queued(s.Path, 0)
}

// A pass is one reading of a source.
type pass struct {
	in      io.ReadCloser
	partial bool                          // it starts in mid-log
	pause   func() (goOn bool, err error) // set to follow
}

func (s *Source) all() pass {
	if s.stream != nil {
		return pass{in: io.NopCloser(s.stream)}
	}
	return pass{in: logs.NewReader(s.Path)}
}

// tail returns a pass over the last bytes of a log, or over all of a source that has no more.
func (s *Source) tail(size int64) pass {
	if s.isLog() && (s.Own || !s.Thorough) {
		if in, whole := logs.NewTailReader(s.Path, size); !whole {
			return pass{in: in, partial: true}
		}
	}
	return s.all()
}

// isLog reports whether the source is a file of calls, which can grow and be read again.
func (s *Source) isLog() bool { return s.stream == nil && s.payloads == nil }

func nextQuestion(r *capture.Reader) (*question, error) {
	c, err := r.Next()
	if err != nil {
		return nil, err
	}
	return newQuestion(c), nil
}

// scan reads the source once. It gives each call to add, and calls caughtUp at the end of the input.
func (s *Source) scan(p pass, add func(*question) error, caughtUp func() error) error {
	r := capture.NewReader(p.in)
	calls := func(yield func(*question, error) bool) {
		for yield(nextQuestion(r)) { // the condition does the work
		}
	}
	if p.pause != nil {
		r.Follow(s.abandoned)
	} else if s.stream == nil && !p.partial {
		calls = readAhead(r)
	}
	var seen damage
	for c, err := range calls {
		if bad, ok := errors.AsType[*capture.LineError](err); ok {
			seen.add(bad)
			continue
		}
		switch {
		case errors.Is(err, io.EOF):
			goOn := false
			if err = cmp.Or(caughtUp(), s.report(&seen, p)); err == nil && p.pause != nil {
				goOn, err = p.pause()
			}
			if !goOn {
				return err
			}
		case err != nil:
		case c.StartLost && (p.partial || s.rotates()):
			// Its start has been rotated away, or lies before the part being read.
			seen.headless++
		default:
			// In a file that no longer grows, the line that was skipped may be this call's last.
			c.EndLost = c.EndLost || !s.Own && !p.partial && seen.lines > 0 && c.Result.Status == capture.Unfinished
			seen.count(c.Call)
			err = add(c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// rotates reports whether the source is a live log, which loses its oldest lines by design.
func (s *Source) rotates() bool {
	if s.Own {
		return true
	}
	parts, _ := logs.Parts(s.Path)
	return s.stream == nil && len(parts) > 1
}
