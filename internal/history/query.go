package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"hookcap/capture"
	"hookcap/internal/agent"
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
	// It is given the agent that made the call, since telling that means searching the payload.
	Examine func(*capture.Call, agent.Agent) *T
	// Keep, if it is set, narrows the calls that pass the filter, before Last counts them.
	Keep func(*T) bool
	// ByGroup makes one visit to each group that has a chosen call, and another whenever it grows. Last counts groups.
	ByGroup bool
}

// A Visitor is given a call in its company. The group holds all the calls that answered
// the same occurrence of an event, whether or not they were chosen. It is nil for a lone call.
type Visitor[T any] func(call *T, group []*T) error

// Each visits the chosen calls, oldest first. It is an error if one of the filter's IDs fits none or several.
func (q Query[T]) Each(visit Visitor[T]) error {
	choose := q.last
	switch {
	case q.Filter.IDs != nil:
		choose = q.withIDs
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
		e.examined = q.Examine(e.Call, e.agent)
	}
	return e.examined
}

func (q Query[T]) deliver(visit Visitor[T], entries ...*entry[T]) error {
	for _, e := range entries {
		var group []*T
		if len(e.group.entries) > 1 {
			for _, mate := range e.group.entries {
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
	for _, note := range q.Source.notes {
		q.Source.Warn(note)
	}
	q.Source.notes = nil
	groups := grouper[T]{skipFirst: p.partial, emit: func(e *entry[T]) error {
		known := q.ByGroup && e.group.taken > 0 && q.Filter.IDs == nil
		if known && e.group.taken == len(e.group.entries) {
			return nil
		}
		if known || q.Filter.match(e.question) && (q.Keep == nil || q.Keep(q.examined(e))) {
			e.group.taken = len(e.group.entries)
			return take(e)
		}
		return nil
	}}
	if q.Source.payloads == nil {
		return q.Source.scan(p, groups.add, groups.flush)
	}
	for _, c := range q.Source.payloads {
		if err := groups.emit(&entry[T]{question: newQuestion(c), group: new(group[T])}); err != nil {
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

// withIDs prefers the calls that have an id to those that only start with it. Several have the same
// where one is a replay of another.
func (q Query[T]) withIDs() (chosen []*entry[T], err error) {
	exact, fitting := map[string]bool{}, map[string][]string{}
	err = q.scan(q.Source.all(), func(e *entry[T]) error {
		wanted := false
		for _, id := range q.Filter.IDs {
			if e.ID == id {
				exact[id], wanted = true, true
			} else if ids := fitting[id]; strings.HasPrefix(e.ID, id) && len(ids) < 2 {
				fitting[id], wanted = slices.Compact(append(ids, e.ID)), true
			}
		}
		if wanted {
			chosen = append(chosen, e)
		}
		return nil
	})
	whole := map[string]bool{}
	for _, id := range q.Filter.IDs {
		switch ids := fitting[id]; {
		case err != nil:
			return nil, err
		case exact[id]:
			whole[id] = true
		case len(ids) == 0:
			return nil, fmt.Errorf("no call in %s has an id that starts with %q; hookcap list shows the ids", q.Source.Path, id)
		case len(ids) > 1:
			return nil, fmt.Errorf("the id %q fits several calls, such as %s and %s; give more of it", id, ids[0], ids[1])
		default:
			whole[ids[0]] = true
		}
	}
	seen := map[*group[T]]bool{}
	return slices.DeleteFunc(chosen, func(e *entry[T]) bool {
		if !whole[e.ID] || q.ByGroup && seen[e.group] {
			return true
		}
		seen[e.group] = true
		return false
	}), nil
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
