package history

import (
	"bytes"
	"slices"
	"time"

	"hookcap/capture"
	"hookcap/internal/agent/agents"
)

const (
	// The hooks of one event start together, so their calls are near each other.
	groupWindow = 16
	bulkyCall   = 256 << 10 // is passed on as soon as another event's call follows

	// These bound how far apart an agent starts the hooks of one occurrence. A payload
	// that names its tool call cannot come from another occurrence, so it is given longer.
	startSpread     = 2 * time.Second
	toolStartSpread = 5 * time.Second
)

// Together reports whether two calls are different hooks' answers to one occurrence
// of an event. A payload that was fed to a hook by hand, again or later, is not.
func Together(a, b *capture.Call) bool {
	if len(a.Stdin.Data) == 0 || a.Host != b.Host || !bytes.Equal(a.Stdin.Data, b.Stdin.Data) {
		return false
	}
	sameEntry := a.Hook == b.Hook || a.Hook != nil && b.Hook != nil && *a.Hook == *b.Hook
	if sameEntry && slices.Equal(a.Command.Args, b.Command.Args) {
		return false
	}
	apart := a.Time.Sub(b.Time).Abs()
	if payload := agents.Of(a).Payload(a.Stdin.Data); payload.Get(payload.Fields.CallID) != "" {
		return apart <= toolStartSpread
	}
	return apart < startSpread && a.Command.String() != b.Command.String()
}

// An entry is a call on its way through a query.
type entry[T any] struct {
	*capture.Call
	group    *[]*entry[T] // the calls that answered the same occurrence, this one included
	examined *T           // nil until it is needed
}

// A grouper passes calls on in order, once it has seen their neighbours.
type grouper[T any] struct {
	emit func(*entry[T]) error
	// skipFirst drops the first group, which may have members before the start of the input.
	skipFirst bool

	window []*entry[T]
	first  *[]*entry[T]
}

func (g *grouper[T]) add(c *capture.Call) error {
	e := &entry[T]{Call: c}
	apart := func(mate *entry[T]) bool { return !Together(mate.Call, c) }
	for _, other := range slices.Backward(g.window) {
		if !slices.ContainsFunc(*other.group, apart) {
			e.group = other.group
			break
		}
	}
	if e.group == nil {
		e.group = new([]*entry[T])
	}
	if *e.group = append(*e.group, e); g.skipFirst && g.first == nil {
		g.first = e.group
	}
	g.window = append(g.window, e)
	bulkyStranger := func(other *entry[T]) bool { return size(other.Call) > bulkyCall && other.group != e.group }
	return g.emitWhile(func() bool { return len(g.window) > groupWindow || slices.ContainsFunc(g.window, bulkyStranger) })
}

func (g *grouper[T]) flush() error { return g.emitWhile(func() bool { return len(g.window) > 0 }) }

func (g *grouper[T]) emitWhile(full func() bool) (err error) {
	for err == nil && full() {
		e := g.window[0]
		if g.window = slices.Delete(g.window, 0, 1); e.group != g.first {
			err = g.emit(e)
		}
	}
	return err
}

func size(c *capture.Call) int { return len(c.Stdin.Data) + len(c.Stdout.Data) + len(c.Stderr.Data) }
