package history

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/verdict"
)

const (
	// The calls of one occurrence of an event are near each other in a log. A group takes no more once
	// it is over and this many other calls have followed it, or once so much is being held back.
	groupWindow = 16
	maxTwins    = 4 // occurrences that are alike and under way at once
	maxHeld     = 512
	maxHeldSize = 4 << 20

	// These bound the pause between one hook's run and the next one's, for one occurrence. A payload
	// that names its tool call cannot come from another occurrence, so it is given longer.
	hookPause     = 2 * time.Second
	toolHookPause = 5 * time.Second
)

// Together reports whether two calls are different hooks' answers to one occurrence of an event,
// side by side or one after the other. A payload that was fed to a hook by hand, again or later, is not.
func Together(a, b *capture.Call) bool {
	x, y := newQuestion(a), newQuestion(b)
	return x.joins(y) && !x.repeats(y)
}

// A question is a call, with what tells one occurrence of an event from another.
type question struct {
	*capture.Call
	agent                agent.Agent
	payload              agent.Payload
	event, tool, session string
	stamp                [2]int // where the payload says when it was made
}

func newQuestion(c *capture.Call) *question {
	a := agents.Of(c)
	p := a.Payload(c.Stdin.Data)
	q := &question{Call: c, agent: a, payload: p, event: agent.EventOf(a, c), tool: p.Tool(), session: p.Session()}
	if p.Fields.Time != "" {
		stamp := gjson.GetBytes(p.Raw, p.Fields.Time)
		q.stamp = [2]int{stamp.Index, stamp.Index + len(stamp.Raw)}
	}
	return q
}

// joins reports whether two calls were asked the same thing, at about the same time.
func (q *question) joins(later *question) bool {
	if later.Time.Before(q.Time) {
		q, later = later, q
	}
	pause := later.Time.Sub(q.Time) - q.Result.Duration
	if len(q.payload.Raw) == 0 || q.Host != later.Host || q.session != later.session || pause > toolHookPause {
		return false
	}
	return q.sameMatter(later, pause >= 0) && (pause <= hookPause || q.callID() != "")
}

func (q *question) sameMatter(later *question, inTurn bool) bool {
	a, b := q.payload, later.payload
	switch {
	case a.Fields.Session != b.Fields.Session:
		// An agent that reads another's settings words the payload for those hooks as that other one does.
		return q.sameEvent(later) && a.Subject() == b.Subject()
	case q.event != later.event || q.tool != later.tool:
		return false
	case bytes.Equal(a.Raw[:q.stamp[0]], b.Raw[:later.stamp[0]]) && bytes.Equal(a.Raw[q.stamp[1]:], b.Raw[later.stamp[1]:]):
		return true
	}
	if !inTurn || q.Stdout.Size == 0 || q.callID() != later.callID() {
		return false
	}
	// Hooks that take turns get the input or the result as the one before has changed it.
	v := q.agent.Judge(q.Call)
	return v.InputUpdated || v.ResultUpdated && a.Subject() == b.Subject()
}

// callID is read only where it decides, since it can come after a long input.
func (q *question) callID() string { return q.payload.Get(q.payload.Fields.CallID) }

// sameEvent compares events that go by different names.
func (q *question) sameEvent(other *question) bool {
	facts := q.agent.Facts()
	this, _ := facts.Event(q.event)
	that, _ := facts.Event(other.event)
	return strings.EqualFold(q.event, other.event) || this.Gate != verdict.GateNone && this.Gate == that.Gate
}

// repeats reports whether two calls are of one hook, which answers an occurrence only once.
func (q *question) repeats(other *question) bool {
	sameEntry := q.Hook == other.Hook || q.Hook != nil && other.Hook != nil && *q.Hook == *other.Hook
	sameCommand := sameEntry && slices.Equal(q.Command.Args, other.Command.Args) || q.Command.String() == other.Command.String() && q.callID() == ""
	return sameCommand && q.event == other.event && Plugin(q.Call) == Plugin(other.Call)
}

// An entry is a call on its way through a query.
type entry[T any] struct {
	*question
	group    *group[T]
	examined *T // nil until it is needed
}

// A group is the calls that answered one occurrence of an event.
type group[T any] struct {
	entries []*entry[T]
	latest  int       // the number of calls that had been read when the last one joined
	ends    time.Time // when its hooks so far have all ended
	closed  bool      // it takes no more
	taken   int       // how many entries it had when a query last chose it
}

// A grouper passes calls on in order, once it has seen their neighbours.
type grouper[T any] struct {
	emit func(*entry[T]) error
	// skipFirst drops the first group, which may have members before the start of the input.
	skipFirst bool

	window     []*entry[T]
	emitted    int // of the window
	read, size int
	first      *group[T]
}

func (g *grouper[T]) add(c *question) error {
	e := &entry[T]{question: c, group: g.groupOf(c)}
	g.read++
	if e.group.entries, e.group.latest = append(e.group.entries, e), g.read; g.skipFirst && g.first == nil {
		g.first = e.group
	}
	if end := c.Time.Add(c.Result.Duration); end.After(e.group.ends) {
		e.group.ends = end
	}
	g.window, g.size = append(g.window, e), g.size+size(c.Call)
	for {
		oldest := g.window[0]
		crowded := len(g.window) > maxHeld || g.size > maxHeldSize && oldest.group != e.group
		if !crowded && (g.read-oldest.group.latest < groupWindow || c.Time.Sub(oldest.group.ends) <= toolHookPause) {
			return nil
		}
		oldest.group.closed = true
		if err := g.emitUpTo(1); err != nil {
			return err
		}
		g.window, g.emitted, g.size = slices.Delete(g.window, 0, 1), g.emitted-1, g.size-size(oldest.Call)
	}
}

func (g *grouper[T]) groupOf(q *question) *group[T] {
	var refused []*group[T]
	for _, other := range slices.Backward(g.window) {
		if other.group.closed || slices.Contains(refused, other.group) || !other.joins(q) {
			continue
		}
		if !slices.ContainsFunc(other.group.entries, func(mate *entry[T]) bool { return mate.repeats(q) }) {
			return other.group
		}
		if refused = append(refused, other.group); len(refused) == maxTwins {
			break
		}
	}
	return new(group[T])
}

// flush passes on all calls so far. In a log that grows, later ones can still join their groups.
func (g *grouper[T]) flush() error { return g.emitUpTo(len(g.window)) }

func (g *grouper[T]) emitUpTo(n int) (err error) {
	for ; err == nil && g.emitted < n; g.emitted++ {
		if e := g.window[g.emitted]; e.group != g.first {
			err = g.emit(e)
		}
	}
	return err
}

func size(c *capture.Call) int { return len(c.Stdin.Data) + len(c.Stdout.Data) + len(c.Stderr.Data) }
