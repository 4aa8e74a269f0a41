package agent

import (
	"slices"
	"strings"

	"hookcap/internal/settings"
	"hookcap/internal/settings/wrapped"
)

// Unobserved returns the events that have no captured hook which sees all their payloads.
// It leaves out those on which a hook's presence alone changes what the agent does.
func Unobserved(a Agent, c *settings.Config, captured func(*settings.Hook) bool) (events []string) {
	for _, e := range a.Facts().Events {
		seesAll := func(h *settings.Hook) bool {
			return h.Event == e.Name && h.Live() && h.IsCommand() && h.If == "" && h.File.Format != settings.FrontMatter && a.Matcher(h.Event, h.Matcher).SelectsAll() && captured(h)
		}
		if !e.PresenceCounts && e.With == "" && !slices.ContainsFunc(c.Hooks, seesAll) {
			events = append(events, e.Name)
		}
	}
	return events
}

// ObserverGroup returns the JSON of a group whose one hook does nothing. The remark ends its command.
func ObserverGroup(remark string) string {
	return `{"hooks": [{"type": "command", "command": ` + settings.Quote(wrapped.Observer+remark) + `}]}`
}

// ObserverFile returns a file of hooks that has such a group for each of some events.
func ObserverFile(events []string) string {
	members := make([]string, len(events))
	for i, event := range events {
		members[i] = settings.Quote(event) + ": [" + ObserverGroup("") + "]"
	}
	return `{"hooks": {` + strings.Join(members, ", ") + "}}\n"
}

// Unseen returns the events that the launch is to observe. It comes after all hooks have been accounted for.
func (l *Launch) Unseen(a Agent, c *settings.Config) []string {
	if l.Observe {
		l.Observed = Unobserved(a, c, func(h *settings.Hook) bool {
			return !slices.ContainsFunc(l.Missed, func(m Miss) bool { return m.Hook == h })
		})
	}
	return l.Observed
}
