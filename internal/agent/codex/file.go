package codex

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"hookcap/internal/agent/common"
	"hookcap/internal/settings"
)

// Interpret reads a hooks.json, a config.toml or a plugin's manifest.
func (client) Interpret(f *settings.File) {
	manifest := f.Scope == settings.Plugin && filepath.Base(f.Path) == "plugin.json"
	if manifest {
		f.Decode(settings.Strict)
	} else {
		f.Decode(settings.NoBOM)
	}
	hooks := f.Root.Get("hooks")
	switch {
	case f.Root == nil:
	case f.Format == settings.TOML:
		f.Check(f.Root, settings.StopsHost, settings.Typed(settings.Object, "hooks"))
		for _, state := range hooks.Get("state").Members() {
			f.Check(state, settings.StopsHost, settings.Typed(settings.Bool, "enabled"), settings.Typed(settings.String, "trusted_hash"))
		}
		readEvents(f, hooks, settings.StopsHost)
	case manifest:
		for _, inline := range hooks.OneOrMany() {
			readEvents(f, inline.Get("hooks"), settings.DropsFile)
		}
	default:
		checkStrictly(f, f.Root, settings.DropsFile, settings.Typed(settings.Object, "hooks"), settings.Typed(settings.String, "description").OrNull())
		for _, n := range f.Root.Members() {
			if n.Key != "hooks" && n.Key != "description" {
				f.Report(settings.UnknownKey, settings.DropsFile, n.At, n.Key, `only "hooks" and "description" are allowed at the top, not %.60q`, n.Key)
			}
		}
		readEvents(f, hooks, settings.DropsFile)
	}
}

func readEvents(f *settings.File, hooks *settings.Node, effect settings.Effect) {
	layout := common.Layout{
		Facts:   &facts,
		Effect:  func(string) settings.Effect { return effect },
		NoGroup: settings.DropsEntry,
		Handler: checkHandler,
		Known: []string{
			"type", "command", "commandWindows", "command_windows", "timeout", "async", "statusMessage", "additionalContextLimit", "onFailure",
			"args", "if", "shell", "once", "asyncRewake", // Claude Code's, in files that serve both
		},
		Group: func(f *settings.File, n *settings.Node, effect settings.Effect) bool {
			return checkStrictly(f, n, effect, settings.Typed(settings.String, "matcher").OrNull(), settings.Typed(settings.Array, "hooks"))
		},
	}
	events := slices.DeleteFunc(slices.Clone(hooks.Members()), func(n *settings.Node) bool { return n.Key == "state" })
	read := layout.Read(f, events)
	for _, event := range events {
		if _, known := facts.Event(event.Key); known && event.Overrides != nil {
			f.Report(settings.DuplicateKey, effect, event.At, event.Key, "%q appears twice", event.Key)
		}
	}
	for _, h := range read {
		h.CommandWindows, h.OnFailure = windowsCommand(h.Node).Str(), h.Node.Get("onFailure").Str()
		if asked, ok := countIn(h.Node.Get("timeout")); ok {
			h.Timeout = settings.Seconds(float64(timeout(h.Event, asked)))
		}
	}
}

func windowsCommand(handler *settings.Node) *settings.Node {
	return cmp.Or(handler.Get("commandWindows"), handler.Get("command_windows"))
}

// checkStrictly is Check for Codex, which also refuses a field given twice.
func checkStrictly(f *settings.File, n *settings.Node, effect settings.Effect, fields ...settings.Field) bool {
	for _, want := range fields {
		if value := n.Get(want.Name); value != nil && value.Overrides != nil {
			f.Report(settings.DuplicateKey, effect, value.At, want.Name, "%q appears twice", want.Name)
		}
	}
	return f.Check(n, effect, fields...)
}

func checkHandler(f *settings.File, n *settings.Node, effect settings.Effect) bool {
	count := func(name string) settings.Field {
		return settings.Field{Name: name, Want: "a whole number, 0 or more", Valid: func(n *settings.Node) bool {
			_, ok := countIn(n)
			return ok
		}}.OrNull()
	}
	fields := []settings.Field{
		count("timeout"), count("additionalContextLimit"),
		settings.Typed(settings.String, "statusMessage").OrNull(), settings.Choice("onFailure", "continue", "block").OrNull(),
	}
	switch kind := n.Get("type"); kind.Str() {
	case "prompt", "agent":
		f.Report(settings.Unsupported, settings.DropsEntry, kind.At, "type", "Codex skips hooks of type %s", kind)
		return false
	case "mcp_tool":
		fields = append(fields, settings.Typed(settings.String, "server").Required(), settings.Typed(settings.String, "tool").Required(), settings.Typed(settings.Object, "input"))
	case "command":
		fields = append(fields, settings.Typed(settings.String, "command").Required(), settings.Typed(settings.Bool, "async"),
			settings.Typed(settings.String, "commandWindows").OrNull(), settings.Typed(settings.String, "command_windows").OrNull())
	}
	if !checkStrictly(f, n, effect, append(fields, settings.Choice("type", "command", "mcp_tool").Required())...) {
		return false
	}
	if command := localCommand(n); n.Get("type").Str() == "command" && strings.TrimSpace(command.Str()) == "" {
		f.Report(settings.WrongType, settings.DropsEntry, command.At, command.Key, "%q is empty", command.Key)
		return false
	}
	return true
}

// localCommand returns the command that Codex uses on this operating system.
func localCommand(handler *settings.Node) *settings.Node {
	if windows := windowsCommand(handler); runtime.GOOS == "windows" && windows.Is(settings.String) {
		return windows
	}
	return handler.Get("command")
}

// countIn returns a value if it is a whole number that is not negative.
func countIn(n *settings.Node) (count uint64, ok bool) {
	if !n.Is(settings.Number) {
		return 0, false
	}
	count, err := strconv.ParseUint(n.Text, 10, 64)
	return count, err == nil
}
