package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"hookcap/capture"
)

const (
	firstTail   = 256 << 10 // bytes first searched for the last calls
	followPause = 100 * time.Millisecond
)

// A Query chooses calls from a source. T is what the caller makes of a call.
type Query[T any] struct {
	Source *Source
	Filter Filter
	// Examine is called at most once for a call, and only if Keep or the visitor needs the result.
	Examine func(*capture.Call) *T
	// Keep, if it is set, narrows the calls that pass the filter, before Last counts them.
	Keep func(*T) bool
}

// A Visitor is given a call in its company. The group holds all the calls that answered
// the same occurrence of an event, whether or not they were chosen. It is nil for a lone call.
type Visitor[T any] func(call *T, group []*T) error

// Each visits the chosen calls, oldest first. It is an error if the filter's ID fits none or several.
func (q Query[T]) Each(visit Visitor[T]) error {
	choose := q.last
	switch {
	case q.Filter.ID != "":
		choose = q.withID
	case q.Filter.Last == 0:
		return q.scan(q.Source.all(), func(e *entry[T]) error { return q.deliver(visit, e) })
	}
	chosen, err := choose()
	return cmp.Or(q.deliver(visit, chosen...), err)
}

// Follow is like Each, but goes on to visit calls as they end, until ctx does.
// It calls idle whenever it has caught up.
func (q Query[T]) Follow(ctx context.Context, visit Visitor[T], idle func() error) error {
	if !q.Source.isLog() {
		return fmt.Errorf("%s is not a log that grows; leave out --follow", q.Source.Path)
	}
	var backlog []*entry[T]
	holding := q.Filter.Last > 0
	p := q.Source.all()
	p.pause = func() (bool, error) {
		if err := cmp.Or(q.deliver(visit, backlog...), idle()); err != nil {
			return false, err
		}
		backlog, holding = nil, false
		select {
		case <-ctx.Done():
			return false, nil
		case <-time.After(followPause):
			return true, nil
		}
	}
	return q.scan(p, func(e *entry[T]) error {
		if !holding {
			return q.deliver(visit, e)
		}
		backlog = keepLast(backlog, e, q.Filter.Last)
		return nil
	})
}

func (q Query[T]) examined(e *entry[T]) *T {
	if e.examined == nil {
		e.examined = q.Examine(e.Call)
	}
	return e.examined
}

func (q Query[T]) deliver(visit Visitor[T], entries ...*entry[T]) error {
	for _, e := range entries {
		var group []*T
		if e.group != nil && len(*e.group) > 1 {
			for _, mate := range *e.group {
				group = append(group, q.examined(mate))
			}
		}
		if err := visit(q.examined(e), group); err != nil {
			return err
		}
	}
	return nil
}

// scan gives take each call of a pass that the query chooses, without regard to Last.
func (q Query[T]) scan(p pass, take func(*entry[T]) error) error {
	defer p.in.Close()
	if q.Source.behind {
		q.Source.behind = false
		q.Source.Warn(SlowDisk)
	}
	groups := grouper[T]{skipFirst: p.partial, emit: func(e *entry[T]) error {
		if q.Filter.match(e.Call) && (q.Keep == nil || q.Keep(q.examined(e))) {
			return take(e)
		}
		return nil
	}}
	if q.Source.payloads == nil {
		return q.Source.scan(p, groups.add, groups.flush)
	}
	for _, c := range q.Source.payloads {
		if err := groups.emit(&entry[T]{Call: c}); err != nil {
			return err
		}
	}
	return nil
}

// last reads ever longer tails of a log, since the last calls are near its end however long it is.
func (q Query[T]) last() ([]*entry[T], error) {
	for size := int64(firstTail); ; size *= 8 {
		p := q.Source.tail(size)
		var latest []*entry[T]
		err := q.scan(p, func(e *entry[T]) error {
			latest = keepLast(latest, e, q.Filter.Last)
			return nil
		})
		if err != nil || !p.partial || len(latest) == q.Filter.Last {
			return latest, err
		}
	}
}

func (q Query[T]) withID() ([]*entry[T], error) {
	var fitting, exact []*entry[T]
	id := q.Filter.ID
	err := q.scan(q.Source.all(), func(e *entry[T]) error {
		if fitting = keepLast(fitting, e, 2); e.ID == id {
			exact = []*entry[T]{e}
		}
		return nil
	})
	switch {
	case err != nil || exact != nil:
		return exact, err
	case len(fitting) == 0:
		return nil, fmt.Errorf("no call in %s has an id that starts with %q; hookcap list shows the ids", q.Source.Path, id)
	case len(fitting) > 1:
		return nil, fmt.Errorf("the id %q fits several calls, such as %s and %s; give more of it", id, fitting[0].ID, fitting[1].ID)
	}
	return fitting, nil
}

// keepLast adds e to the latest n entries. A call that never ended can come long after its time.
func keepLast[T any](entries []*entry[T], e *entry[T], n int) []*entry[T] {
	at := len(entries)
	for at > 0 && e.Result.Status == capture.Unfinished && e.Time.Before(entries[at-1].Time) {
		at--
	}
	if entries = slices.Insert(entries, at, e); len(entries) > n {
		entries[0], entries = nil, entries[1:]
	}
	return entries
}
