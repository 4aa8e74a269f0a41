package trial

import (
	"cmp"

	"hookcap/internal/agent"
)

// A Selector is the part of a hook's entry that chooses its calls.
type Selector struct {
	Host    agent.Agent
	Event   agent.Event
	Matcher agent.Matcher
	If      string
	Project string // the folder that paths in If start from
}

// Selector returns the selector of an entry on an event. An absent matcher or condition is "".
func (p *Planner) Selector(h agent.Agent, eventName, matcher, condition string) Selector {
	event, _ := h.Facts().Event(eventName)
	return Selector{h, event, h.Matcher(eventName, matcher), condition, p.Project.Dir}
}

// Accepts reports whether the agent might run the hook for a payload. One that names
// no event is taken for the event before a tool.
func (s Selector) Accepts(payload []byte) bool {
	about := s.Host.Payload(payload)
	if !s.Host.Facts().Gets(s.Event.Name, cmp.Or(about.Event(), s.Host.Facts().Events[0].Name)) {
		return false
	}
	matches, _ := s.Matcher.Match(about.Get(s.Event.Subject)) // one too slow to try matches nothing
	answer, _ := agent.If(s.Host, s.If, s.Event.Name, about.Tool(), payload, s.Project)
	return matches && answer != agent.No
}
