package settings

import (
	"cmp"
	"fmt"
	"strings"

	"hookcap/internal/host"
)

// A grammar is how strictly one host reads the layout that both share: events,
// each a list of groups, each a matcher and a list of handlers.
type grammar struct {
	host *host.Host
	// effect returns the consequence of a mistake under an event.
	effect func(event string) Effect
	// group and handler check an object, and return whether the host keeps it.
	group, handler func(f *File, n *node, effect Effect) bool
	// noGroup is the worst consequence of a handler that stands for a group.
	noGroup Effect
}

// readEvents adds the hooks of an object of events that is at pointer in the file.
func (g grammar) readEvents(f *File, events []*node, pointer string) {
	for _, event := range events {
		_, known := g.host.Event(event.key)
		first, effect := len(f.Hooks), g.effect(event.key)
		if known && !event.is(array) {
			f.mustBe(effect, event, event.key, "a list of groups")
		}
		// The host does not look inside what it skips, so nothing there is a mistake.
		listing := f
		if !known || !event.is(array) {
			listing = f.muted()
		}
		at := pointer + "/" + strings.ReplaceAll(strings.ReplaceAll(event.key, "~", "~0"), "/", "~1")
		for i, group := range event.oneOrMany() {
			for _, h := range g.readGroup(listing, group, effect) {
				h.File, h.Event, h.Group = f, event.key, i
				h.Pointer = at + step(event, i) + h.Pointer
				switch {
				case !known:
					h.Off = NoSuchEvent
				case !event.is(array):
					h.Off = EntryDropped
				}
				f.Hooks = append(f.Hooks, h)
			}
		}
		if !known && len(f.Hooks) > first {
			f.report(UnknownEvent, DropsEntry, event.at, event.key, "%s has no event %.60q", g.host.Title, event.key)
		}
	}
}

// step is the part of a pointer that leads to one of a value's oneOrMany.
func step(n *node, i int) string {
	if n.is(array) {
		return fmt.Sprintf("/%d", i)
	}
	return ""
}

func (g grammar) readGroup(f *File, group *node, effect Effect) []*Hook {
	if !group.is(object) {
		f.report(WrongType, effect, group.at, "", `a group must be an object with "hooks", not %s`, group)
		return nil
	}
	list, matcher := group.get("hooks"), group.get("matcher")
	handlers, kept, pointer := list.oneOrMany(), false, "/hooks"
	if list == nil && (group.get("type") != nil || group.get("command") != nil) {
		f.report(NoGroup, min(effect, g.noGroup), group.at, "", `this hook needs a group around it: {"hooks": [...]}`)
		handlers, pointer = []*node{group}, ""
	} else {
		kept = g.group(f, group, effect)
	}
	var hooks []*Hook
	for i, n := range handlers {
		if !n.is(object) {
			if list.is(array) {
				f.report(WrongType, effect, n.at, "", `a hook must be an object with "type" and "command", not %s`, n)
			}
			continue
		}
		h := newHook(f, n)
		h.Index, h.Pointer = i, pointer+step(list, i)
		if matcher != nil && !matcher.is(null) {
			h.Matcher, h.MatcherLine = matcher.str(), f.line(matcher.at)
		}
		if list == nil || !g.handler(f, n, effect) || !kept {
			h.Off = EntryDropped
		}
		hooks = append(hooks, h)
	}
	return hooks
}

// newHook reads the fields that both hosts know.
func newHook(f *File, n *node) *Hook {
	h := &Hook{
		node:          n,
		Line:          f.line(cmp.Or(n.get("command"), n).at),
		Type:          n.get("type").str(),
		Command:       n.get("command").str(),
		Timeout:       seconds(max(n.get("timeout").float(), 0)),
		Async:         n.get("async").isTrue(),
		StatusMessage: n.get("statusMessage").str(),
		Target:        cmp.Or(n.get("url").str(), n.get("prompt").str()),
	}
	if h.Type == "mcp_tool" {
		h.Target = n.get("server").str() + "/" + n.get("tool").str()
	}
	return h
}
