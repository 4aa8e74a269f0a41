package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"hookcap/capture"
	"hookcap/internal/proc"
	"hookcap/internal/proxy"
	"hookcap/logs"
)

const (
	firstTail   = 256 << 10 // bytes first searched for the last calls
	followPause = 100 * time.Millisecond
)

// Each visits the calls that pass the filter, oldest first. It is an error if the
// filter's ID fits none or several.
func (s *Source) Each(f Filter, visit func(Entry) error) error {
	if f.ID == "" && f.Last == 0 {
		return s.scan(s.all(), f, visit)
	}
	selected, err := s.narrow(f)
	for _, e := range selected {
		if err := visit(e); err != nil {
			return err
		}
	}
	return err
}

// Select returns the calls that Each would visit.
func (s *Source) Select(f Filter) ([]*capture.Call, error) {
	var selected []*capture.Call
	err := s.Each(f, func(e Entry) error {
		selected = append(selected, e.Call)
		return nil
	})
	return selected, err
}

// narrow applies a filter that has an ID or Last.
func (s *Source) narrow(f Filter) ([]Entry, error) {
	if f.ID != "" {
		return s.withID(f)
	}
	// The last calls are near the end, however long the log is.
	for size := int64(firstTail); s.stream == nil && s.payloads == nil; size *= 8 {
		tail, whole := logs.NewTailReader(s.Path, size)
		if whole {
			break
		}
		if selected, err := s.last(pass{in: tail, partial: true}, f); err != nil || len(selected) == f.Last {
			return selected, err
		}
	}
	return s.last(s.all(), f)
}

func (s *Source) last(p pass, f Filter) (selected []Entry, err error) {
	err = s.scan(p, f, func(e Entry) error {
		selected = keepLast(selected, e, f.Last)
		return nil
	})
	return selected, err
}

// keepLast adds e to the latest n entries. A call that never ended can come long after its time.
func keepLast(entries []Entry, e Entry, n int) []Entry {
	at := len(entries)
	for at > 0 && e.Result.Status == capture.Unfinished && e.Time.Before(entries[at-1].Time) {
		at--
	}
	if entries = slices.Insert(entries, at, e); len(entries) > n {
		entries[0], entries = Entry{}, entries[1:]
	}
	return entries
}

func (s *Source) withID(f Filter) ([]Entry, error) {
	var fitting, exact []Entry
	err := s.scan(s.all(), f, func(e Entry) error {
		if fitting = keepLast(fitting, e, 2); e.ID == f.ID {
			exact = []Entry{e}
		}
		return nil
	})
	switch {
	case err != nil || exact != nil:
		return exact, err
	case len(fitting) == 0:
		return nil, fmt.Errorf("no call in %s has an id that starts with %q; hookcap list shows the ids", s.Path, f.ID)
	case len(fitting) > 1:
		return nil, fmt.Errorf("the id %q fits several calls, such as %s and %s; give more of it", f.ID, fitting[0].ID, fitting[1].ID)
	}
	return fitting, nil
}

// Follow is like Each, but goes on to visit calls as they end, until ctx does.
// It calls idle whenever it has caught up.
func (s *Source) Follow(ctx context.Context, f Filter, visit func(Entry) error, idle func() error) error {
	if s.stream != nil || s.payloads != nil {
		return fmt.Errorf("%s is not a log that grows; leave out --follow", s.Path)
	}
	var backlog []Entry
	holding := f.Last > 0
	p := s.all()
	p.pause = func() (bool, error) {
		for _, e := range backlog {
			if err := visit(e); err != nil {
				return false, err
			}
		}
		backlog, holding = nil, false
		if err := idle(); err != nil {
			return false, err
		}
		select {
		case <-ctx.Done():
			return false, nil
		case <-time.After(followPause):
			return true, nil
		}
	}
	return s.scan(p, f, func(e Entry) error {
		if !holding {
			return visit(e)
		}
		backlog = keepLast(backlog, e, f.Last)
		return nil
	})
}

// abandoned reports whether a call's remaining lines will never come.
func (s *Source) abandoned(c *capture.Call) bool {
	over := time.Since(c.Time) > c.Result.Duration+2*proxy.LateOutputLimit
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

func (s *Source) scan(p pass, f Filter, visit func(Entry) error) error {
	defer p.in.Close()
	if s.behind {
		s.behind = false
		s.Warn(SlowDisk)
	}
	groups := grouper{skipFirst: p.partial, emit: func(e Entry) error {
		if f.Match(e.Call) {
			return visit(e)
		}
		return nil
	}}
	if s.payloads != nil {
		for _, c := range s.payloads {
			if err := groups.emit(Entry{Call: c}); err != nil {
				return err
			}
		}
		return nil
	}
	r := capture.NewReader(p.in)
	next := r.Next
	if p.pause != nil {
		r.Follow(s.abandoned)
	} else if s.stream == nil && !p.partial {
		ahead := readAhead(r)
		defer ahead.stop()
		next = ahead.next
	}
	var seen damage
	for {
		c, err := next()
		if bad, ok := errors.AsType[*capture.LineError](err); ok {
			seen.add(bad)
			continue
		}
		switch {
		case errors.Is(err, io.EOF):
			goOn := false
			if err = cmp.Or(groups.flush(), s.report(&seen, p)); err == nil && p.pause != nil {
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
			seen.count(c)
			err = groups.add(c)
		}
		if err != nil {
			return err
		}
	}
}

// rotates reports whether the source is a live log, which loses its oldest lines by design.
func (s *Source) rotates() bool {
	if s.Own {
		return true
	}
	parts, _ := logs.Parts(s.Path)
	return s.stream == nil && len(parts) > 1
}
