package settings

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"hookcap/internal/host"
	"hookcap/internal/trust"
)

// interpret reads a hooks.json, a config.toml or a plugin's manifest.
func (codex) interpret(f *File) {
	f.decode(false)
	hooks := f.root.get("hooks")
	switch {
	case f.root == nil:
	case f.Format == TOML:
		f.check(f.root, StopsHost, objectField("hooks"))
		for _, state := range hooks.get("state").members() {
			f.check(state, StopsHost, boolField("enabled"), textField("trusted_hash"))
		}
		readCodexEvents(f, hooks, "/hooks", StopsHost)
		for _, name := range []string{"codex_hooks", "hooks"} {
			f.disable = cmp.Or(f.newSwitch(f.root.get("features", name), "features."+name, false), f.disable)
		}
		if f.Scope == Managed {
			f.managedOnly = f.newSwitch(f.root.get("allow_managed_hooks_only"), "allow_managed_hooks_only", true)
		}
	case f.Scope == Plugin && filepath.Base(f.Path) == "plugin.json":
		for i, inline := range hooks.oneOrMany() {
			readCodexEvents(f, inline.get("hooks"), "/hooks"+step(hooks, i)+"/hooks", DropsFile)
		}
	default:
		f.refuseBOM()
		checkStrictly(f, f.root, DropsFile, objectField("hooks"), orNull(textField("description")))
		for _, n := range f.root.members() {
			if n.key != "hooks" && n.key != "description" {
				f.report(UnknownKey, DropsFile, n.at, n.key, `only "hooks" and "description" are allowed at the top, not %.60q`, n.key)
			}
		}
		readCodexEvents(f, hooks, "/hooks", DropsFile)
	}
}

func readCodexEvents(f *File, hooks *node, pointer string, effect Effect) {
	g := grammar{
		host:    &host.Codex,
		effect:  func(string) Effect { return effect },
		noGroup: DropsEntry,
		handler: checkCodexHandler,
		group: func(f *File, n *node, effect Effect) bool {
			return checkStrictly(f, n, effect, orNull(textField("matcher")), listField("hooks"))
		},
	}
	first := len(f.Hooks)
	events := slices.DeleteFunc(slices.Clone(hooks.members()), func(n *node) bool { return n.key == "state" })
	g.readEvents(f, events, pointer)
	for _, event := range events {
		if _, known := host.Codex.Event(event.key); known && event.repeated {
			f.report(DuplicateKey, effect, event.at, event.key, "%q appears twice", event.key)
		}
	}
	for _, h := range f.Hooks[first:] {
		h.CommandWindows = windowsCommand(h.node).str()
		if asked := optionalCount(h.node.get("timeout")); asked != nil {
			h.Timeout = seconds(float64(trust.Timeout(h.Event, asked)))
		}
	}
}

func windowsCommand(handler *node) *node {
	return cmp.Or(handler.get("commandWindows"), handler.get("command_windows"))
}

// checkStrictly is check for a host that also refuses a field given twice.
func checkStrictly(f *File, n *node, effect Effect, fields ...field) bool {
	for _, want := range fields {
		if value := n.get(want.name); value != nil && value.repeated {
			f.report(DuplicateKey, effect, value.at, want.name, "%q appears twice", want.name)
		}
	}
	return f.check(n, effect, fields...)
}

func checkCodexHandler(f *File, n *node, effect Effect) bool {
	count := func(name string) field {
		return orNull(field{name: name, want: "a whole number, 0 or more", valid: func(n *node) bool { return optionalCount(n) != nil }})
	}
	fields := []field{count("timeout"), orNull(textField("statusMessage"))}
	switch kind := n.get("type"); kind.str() {
	case "prompt", "agent":
		f.report(Unsupported, DropsEntry, kind.at, "type", "Codex skips hooks of type %s", kind)
		return false
	case "mcp_tool":
		fields = append(fields, required(textField("server")), required(textField("tool")), objectField("input"))
	case "command":
		fields = append(fields, required(textField("command")), boolField("async"), count("additionalContextLimit"),
			orNull(textField("commandWindows")), orNull(textField("command_windows")))
	}
	if !checkStrictly(f, n, effect, append(fields, required(choiceField("type", "command", "mcp_tool")))...) {
		return false
	}
	if command := localCommand(n); n.get("type").str() == "command" && strings.TrimSpace(command.str()) == "" {
		f.report(WrongType, DropsEntry, command.at, command.key, "%q is empty", command.key)
		return false
	}
	return true
}

// localCommand returns the command that Codex uses on this operating system.
func localCommand(handler *node) *node {
	if windows := windowsCommand(handler); runtime.GOOS == "windows" && windows.is(text) {
		return windows
	}
	return handler.get("command")
}

// trustee returns a hook as Codex's trust sees it.
func trustee(h *Hook, source string) trust.Hook {
	n := h.node
	t := trust.Hook{Source: source, Event: h.Event, Group: h.Group, Index: h.Index, Handler: trust.Handler{
		Type: h.Type, Timeout: optionalCount(n.get("timeout")), StatusMessage: optionalText(n.get("statusMessage")),
	}}
	if h.MatcherLine != 0 {
		t.Matcher = &h.Matcher
	}
	if h.IsCommand() {
		t.Handler.Command, t.Handler.Async = optionalText(localCommand(n)), &h.Async
		t.Handler.ContextLimit = optionalCount(n.get("additionalContextLimit"))
		return t
	}
	t.Handler.Server, t.Handler.Tool = optionalText(n.get("server")), optionalText(n.get("tool"))
	if input := n.get("input"); input != nil {
		t.Handler.Input = appendSortedJSON(nil, input)
	}
	return t
}

func optionalText(n *node) *string {
	if n.is(text) {
		return &n.text
	}
	return nil
}

func optionalCount(n *node) *uint64 {
	if count, ok := n.count(); ok {
		return &count
	}
	return nil
}

func appendSortedJSON(b []byte, n *node) []byte {
	switch n.kind {
	case text:
		b, _ = jsontext.AppendQuote(b, n.text) // replaces what is not UTF-8
		return b
	case array:
		b = append(b, '[')
		for i, item := range n.children {
			b = appendSortedJSON(appendComma(b, i), item)
		}
		return append(b, ']')
	case object:
		b = append(b, '{')
		members := slices.SortedFunc(slices.Values(n.children), func(a, b *node) int { return strings.Compare(a.key, b.key) })
		for i, member := range members {
			b, _ = jsontext.AppendQuote(appendComma(b, i), member.key)
			b = appendSortedJSON(append(b, ':'), member)
		}
		return append(b, '}')
	case number:
		// A number keeps serde_json's inner form on its way through TOML.
		return append(b, `{"$serde_json::private::Number":"`+n.text+`"}`...)
	default:
		return append(b, n.text...)
	}
}

func appendComma(b []byte, i int) []byte {
	if i > 0 {
		return append(b, ',')
	}
	return b
}
