package history

import (
	"bytes"
	"slices"
	"time"

	"hookcap/capture"
	"hookcap/internal/verdict"
)

// An Entry is a call in its company.
type Entry struct {
	*capture.Call
	// Group holds all the calls that answered the same occurrence of an event, this
	// one included, whether or not they pass the filter. It is nil for a lone call.
	Group []*capture.Call
}

const (
	// The hooks of one event start together, so their calls are near each other.
	groupWindow = 16
	startSpread = 5 * time.Second
	bulkyCall   = 256 << 10 // is passed on as soon as another event's call follows
)

// Together reports whether two calls are different hooks' answers to one occurrence
// of an event. A payload that was fed to a hook by hand, again or later, is not.
func Together(a, b *capture.Call) bool {
	sameEntry := a.Hook == b.Hook || a.Hook != nil && b.Hook != nil && *a.Hook == *b.Hook
	if sameEntry && slices.Equal(a.Command.Args, b.Command.Args) || a.Time.Sub(b.Time).Abs() > startSpread {
		return false
	}
	return verdict.Together(a, b)
}

// A grouper passes calls on in order, once it has seen their neighbours.
type grouper struct {
	emit func(Entry) error
	// skipFirst drops the first group, which may have members before the start of the input.
	skipFirst bool

	window []member
	first  *[]*capture.Call
}

type member struct {
	call  *capture.Call
	group *[]*capture.Call
}

func (g *grouper) add(c *capture.Call) error {
	m := member{call: c}
	for _, other := range slices.Backward(g.window) {
		apart := func(mate *capture.Call) bool { return !Together(mate, c) }
		if bytes.Equal(other.call.Stdin.Data, c.Stdin.Data) && !slices.ContainsFunc(*other.group, apart) {
			m.group = other.group
			break
		}
	}
	if m.group == nil {
		m.group = new([]*capture.Call)
	}
	if *m.group = append(*m.group, c); g.skipFirst && g.first == nil {
		g.first = m.group
	}
	g.window = append(g.window, m)
	bulkyStranger := func(other member) bool { return size(other.call) > bulkyCall && other.group != m.group }
	for len(g.window) > groupWindow || slices.ContainsFunc(g.window, bulkyStranger) {
		if err := g.pop(); err != nil {
			return err
		}
	}
	return nil
}

func (g *grouper) flush() error {
	for len(g.window) > 0 {
		if err := g.pop(); err != nil {
			return err
		}
	}
	return nil
}

func (g *grouper) pop() error {
	m := g.window[0]
	g.window = slices.Delete(g.window, 0, 1)
	switch {
	case m.group == g.first:
		return nil
	case len(*m.group) == 1:
		return g.emit(Entry{Call: m.call})
	}
	return g.emit(Entry{Call: m.call, Group: *m.group})
}

func size(c *capture.Call) int { return len(c.Stdin.Data) + len(c.Stdout.Data) + len(c.Stderr.Data) }
