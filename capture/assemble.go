package capture

import (
	"cmp"
	"slices"
	"time"
)

const (
	// Ended calls wait behind an open one, to keep their order, up to these limits.
	maxQueuedCalls = 2048
	maxQueuedBytes = 16 << 20

	// rememberedCalls bounds how far apart a line and its repeat may be.
	rememberedCalls = 8192

	// An open call is given up this long after its timeout.
	timeoutGrace   = time.Minute
	longestDefault = 10 * time.Minute
)

// An assembler gathers the interleaved lines of many calls.
type assembler struct {
	open        map[string]*openCall
	queue       []*openCall // in the order of their first lines
	queuedBytes int         // of the complete calls in the queue
	parked      []*openCall // oldest first; some may have ended since
	count       int
	clock       time.Time // the latest start seen

	returned, returnedEarlier map[string]time.Time // when each call started
}

type openCall struct {
	Call
	order    int
	expected [len(streamNames)]int64 // the offset at which each stream goes on
	released [len(streamNames)]bool
	nonASCII int // the number of such bytes that an export says its streams have
	started  bool
	ended    bool
	complete bool
	parked   bool // open, but out of the queue so as not to hold it up
	doomed   bool // reported abandoned once
}

func (c *openCall) bytes() int { return len(c.Stdin.Data) + len(c.Stdout.Data) + len(c.Stderr.Data) }

func (a *assembler) add(l *line) {
	switch l.Type {
	case startLine, hookLine, worldLine, dataLine, updateLine, endLine, releaseLine:
	default:
		return
	}
	c := a.open[l.ID]
	if c != nil && c.started && l.Type == startLine && !l.Time.Equal(c.Time) {
		a.finish(c)
		c = nil
	}
	if c == nil {
		if a.isRepeat(l) {
			return
		}
		a.count++
		c = &openCall{order: a.count, Call: Call{ID: l.ID, Time: a.clock, StartLost: true, Result: Result{Status: Unfinished}}}
		a.open[l.ID], a.queue = c, append(a.queue, c)
	}
	c.apply(l)
	if c.Time.After(a.clock) {
		a.clock = c.Time
	}
	if c.ended && (!c.Stdout.Held || c.released[1]) && (!c.Stderr.Held || c.released[2]) {
		a.finish(c)
	}
}

func (c *openCall) apply(l *line) {
	i := slices.Index(streamNames[:], l.Stream)
	switch {
	case l.Type == startLine && !c.started:
		c.started, c.nonASCII = true, l.NonASCII
		l.start(&c.Call)
	case l.Type == hookLine:
		c.Hook = l.definition()
	case l.Type == worldLine:
		c.World = l.world()
	case l.Type == dataLine && l.Offset < c.expected[i]:
		// A repeated line ends where it did before. This one overlaps a line that has grown.
		c.Altered = c.Altered || l.Offset+int64(len(l.data)) > c.expected[i]
	case l.Type == dataLine:
		s := c.Stream(l.Stream)
		s.Data = append(s.Data, l.data...)
		c.expected[i] = l.Offset + int64(len(l.data))
		s.Size = max(s.Size, c.expected[i])
	case l.Type == updateLine && !c.ended:
		l.update(&c.Call)
	case l.Type == endLine && !c.ended:
		c.ended = true
		l.end(&c.Call)
	case l.Type == releaseLine:
		s := c.Stream(l.Stream)
		c.released[i], s.Size, s.Held = true, max(s.Size, l.Size), l.Held
	}
}

// finish closes a call to further lines.
func (a *assembler) finish(c *openCall) {
	c.complete = true
	c.EndLost = !c.ended && (c.Redacted || c.Part.Number > 0) // an export ends every call
	if c.Part.Number > 0 && c.ended {
		// Lines that are missing cannot have taken more of these bytes with them than they held.
		lost := int64(c.nonASCII - nonASCII(&c.Call))
		c.Altered = c.Altered || lost < 0 || lost > c.Stdin.missing()+c.Stdout.missing()+c.Stderr.missing()
	}
	delete(a.open, c.ID)
	if a.returned == nil || len(a.returned) == rememberedCalls {
		a.returned, a.returnedEarlier = map[string]time.Time{}, a.returned
	}
	a.returned[c.ID] = c.Time
	if a.queuedBytes += c.bytes(); c.parked {
		a.queue = append(a.queue, c)
	}
}

// isRepeat reports whether a line belongs to a call that is complete. A start at another
// time begins a new call, such as a replay of the first.
func (a *assembler) isRepeat(l *line) bool {
	started, known := a.returned[l.ID]
	if !known {
		started, known = a.returnedEarlier[l.ID]
	}
	return known && (l.Type != startLine || l.Time.Equal(started))
}

// next returns the oldest call if it is ready, or nil.
func (a *assembler) next() *Call {
	for len(a.parked) > 0 && (a.parked[0].complete || a.overdue(a.parked[0])) {
		if c := a.parked[0]; !c.complete {
			a.finish(c)
		}
		a.parked[0], a.parked = nil, a.parked[1:]
	}
	for len(a.queue) > 0 {
		c := a.queue[0]
		if !c.complete && len(a.queue) <= maxQueuedCalls && a.queuedBytes <= maxQueuedBytes {
			return nil
		}
		if !c.complete && a.overdue(c) {
			a.finish(c)
		}
		if a.queue[0], a.queue = nil, a.queue[1:]; c.complete {
			a.queuedBytes -= c.bytes()
			return &c.Call
		}
		c.parked, a.parked = true, append(a.parked, c)
	}
	return nil
}

// overdue reports whether the host has long since ended c.
func (a *assembler) overdue(c *openCall) bool {
	timeout := longestDefault
	if c.Hook != nil {
		if c.Hook.Async {
			return false
		}
		timeout = cmp.Or(c.Hook.Timeout, timeout)
	}
	return a.clock.Sub(c.Time)-c.Result.Duration-timeoutGrace > timeout
}

// settle deals with the open calls at the end of the input. Without abandoned
// the end is final. With it, a call must be abandoned at two ends in a row: its
// last lines may have been written just after the first.
func (a *assembler) settle(abandoned func(*Call) bool) {
	for _, c := range a.open {
		if abandoned == nil || c.doomed {
			a.finish(c)
		} else {
			c.doomed, c.parked = abandoned(&c.Call), true
		}
	}
	a.queue = slices.DeleteFunc(a.queue, func(c *openCall) bool { return !c.complete })
	slices.SortFunc(a.queue, func(x, y *openCall) int { return x.order - y.order })
}
