package common

import (
	"cmp"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/settings/wrapped"
)

// A Layout is how strictly one agent reads hooks that are laid out as events, each a
// list of groups, each a matcher and a list of handlers.
type Layout struct {
	Facts *agent.Facts
	// Effect returns the consequence of a mistake under an event.
	Effect func(event string) settings.Effect
	// Group and Handler check an object, and return whether the agent keeps it.
	Group, Handler func(f *settings.File, n *settings.Node, effect settings.Effect) bool
	// NoGroup is the worst consequence of a handler that stands for a group.
	NoGroup settings.Effect
	// Known lists the fields of a command's entry, and KnownInGroup those of a group beside the usual two, that
	// the agent reads, or is known to pass over.
	Known, KnownInGroup []string
}

// Read adds the hooks of some events to their file, and returns them.
func (l Layout) Read(f *settings.File, events []*settings.Node) []*settings.Hook {
	start := len(f.Hooks)
	for _, event := range events {
		_, known := l.Facts.Event(event.Key)
		first, effect := len(f.Hooks), l.Effect(event.Key)
		if known && !event.Is(settings.Array) {
			f.MustBe(effect, event, "a list of groups")
		}
		// The agent does not look inside what it skips, so nothing there is a mistake.
		listing := f
		if !known || !event.Is(settings.Array) {
			listing = f.Muted()
		}
		for i, group := range event.OneOrMany() {
			for _, h := range l.readGroup(listing, group, effect) {
				h.File, h.EventNode, h.Event, h.Group = f, event, event.Key, i
				switch {
				case !known:
					h.Off = settings.NoSuchEvent
				case !event.Is(settings.Array):
					h.Off = settings.EntryDropped
				}
				f.Hooks = append(f.Hooks, h)
			}
		}
		if !known && len(f.Hooks) > first {
			f.Report(settings.UnknownEvent, settings.DropsEntry, event.At, event.Key, "%s has no event %.60q", l.Facts.Title, event.Key)
		}
	}
	return f.Hooks[start:]
}

func (l Layout) readGroup(f *settings.File, group *settings.Node, effect settings.Effect) []*settings.Hook {
	if !group.Is(settings.Object) {
		f.Report(settings.WrongType, effect, group.At, "", `a group must be an object with "hooks", not %s`, group)
		return nil
	}
	list, matcher := group.Get("hooks"), group.Get("matcher")
	handlers, kept := list.OneOrMany(), false
	flat := l.Facts.Flat && list == nil
	switch {
	case flat:
		handlers, kept = []*settings.Node{group}, true
	case list == nil && (group.Get("type") != nil || group.Get("command") != nil):
		f.Report(settings.NoGroup, min(effect, l.NoGroup), group.At, "", `this hook needs a group around it: {"hooks": [...]}`)
		handlers = []*settings.Node{group}
	default:
		kept = l.Group(f, group, effect)
	}
	var hooks []*settings.Hook
	var unknownInGroup []string
	if list != nil {
		unknownInGroup = unknownFields(group, append([]string{"matcher", "hooks"}, l.KnownInGroup...)...)
	}
	for i, n := range handlers {
		if !n.Is(settings.Object) {
			if list.Is(settings.Array) {
				f.Report(settings.WrongType, effect, n.At, "", `a hook must be an object with "type" and "command", not %s`, n)
			}
			continue
		}
		h := newHook(f, n)
		if h.Index = i; !matcher.Is(settings.Null) {
			h.Matcher, h.MatcherNode = matcher.Str(), matcher
		}
		if l.Facts.Flat && n.Get("type") == nil {
			h.Type = "command"
		}
		if h.IsCommand() && (flat || list != nil) {
			h.Unknown = append(unknownFields(n, l.Known...), unknownInGroup...)
		}
		if list == nil && !flat || !l.Handler(f, n, effect) || !kept {
			h.Off = settings.EntryDropped
		}
		hooks = append(hooks, h)
	}
	return hooks
}

// newHook reads the fields that every agent with this layout knows.
func newHook(f *settings.File, n *settings.Node) *settings.Hook {
	h := &settings.Hook{
		Node:    n,
		Line:    f.LineOf(cmp.Or(n.Get("command"), n)),
		Type:    n.Get("type").Str(),
		Entry:   wrapped.Entry{Command: n.Get("command").Str()},
		Timeout: settings.Seconds(max(n.Get("timeout").Float(), 0)),
		Async:   n.Get("async").IsTrue(),
		Target:  cmp.Or(n.Get("url").Str(), n.Get("prompt").Str()),
	}
	if h.Type == "mcp_tool" {
		h.Target = n.Get("server").Str() + "/" + n.Get("tool").Str()
	}
	return h
}

// maxUnknown bounds the unknown fields that are listed for an object, as each of a group's hooks repeats them.
const maxUnknown = 16

// unknownFields leaves out the names under which people put remarks into JSON.
func unknownFields(object *settings.Node, known ...string) (unknown []string) {
	for _, m := range object.Members() {
		remark := phrase.Listed("id name description comment note", m.Key) || strings.IndexAny(m.Key, "_$/#") == 0
		if !remark && len(unknown) < maxUnknown && !slices.Contains(known, m.Key) {
			unknown = append(unknown, phrase.ClipTo(m.Key, 40))
		}
	}
	return unknown
}

// Environ returns the members of an object as NAME=VALUE.
func Environ(object *settings.Node) (env []string) {
	for _, variable := range object.Members() {
		env = append(env, variable.Key+"="+variable.Text)
	}
	return env
}

// Borrow returns an interpreter for another agent's file.
func Borrow(interpret settings.Interpreter) settings.Interpreter {
	return func(f *settings.File) {
		f.Borrowed = true
		interpret(f)
	}
}

// SharedFolder is Claude Code's folder in a project, whose hooks other agents run too.
const SharedFolder = ".claude"
