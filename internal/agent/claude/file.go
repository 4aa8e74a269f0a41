package claude

import (
	"net/url"
	"path/filepath"
	"slices"

	"hookcap/internal/agent/common"
	"hookcap/internal/settings"
)

// Interpret reads a settings file, a plugin's hooks or manifest, or front matter.
func (client) Interpret(f *settings.File) {
	switch {
	case f.Scope == settings.Plugin && filepath.Base(f.Path) == "plugin.json":
		f.Decode(settings.Lenient)
		readInlineHooks(f, f.Root.Get("hooks"))
		return
	case f.Scope == settings.Plugin || f.Format == settings.FrontMatter:
		f.Decode(settings.Lenient | settings.NoBOM)
		f.Check(f.Root, settings.DropsFile, settings.Typed(settings.Object, "hooks"))
		readEvents(f, f.Root.Get("hooks"))
	default:
		f.Decode(settings.Lenient | settings.LittleEndian)
		readEvents(f, f.Root.Get("hooks"))
		readSettings(f)
	}
	reportStrays(f)
}

// readInlineHooks reads the objects in a manifest's "hooks", which may also hold paths.
func readInlineHooks(f *settings.File, hooks *settings.Node) {
	for _, inline := range hooks.OneOrMany() {
		if wrapper := inline.Get("hooks"); wrapper.Is(settings.Object) {
			f.Report(settings.Misplaced, settings.DropsEntry, wrapper.At, "hooks", `a manifest's "hooks" holds the events themselves, with no second "hooks"`)
			listStrays(f, wrapper)
			continue
		}
		readEvents(f, inline)
	}
}

// isGuard reports whether an event's hooks can refuse a tool. Claude Code will not
// load a file without them: a mistake there costs the file, elsewhere the entry.
func isGuard(event string) bool { return event == "PreToolUse" || event == "PermissionRequest" }

func readEvents(f *settings.File, hooks *settings.Node) {
	layout := common.Layout{
		Facts:   &facts,
		NoGroup: settings.DropsFile,
		Handler: checkHandler,
		Known:   []string{"type", "command", "args", "if", "shell", "timeout", "onFailure", "statusMessage", "once", "async", "asyncRewake"},
		Effect: func(event string) settings.Effect {
			if isGuard(event) {
				return settings.DropsFile
			}
			return settings.DropsEntry
		},
		Group: func(f *settings.File, n *settings.Node, effect settings.Effect) bool {
			return f.Check(n, effect, settings.Typed(settings.String, "matcher"), settings.Typed(settings.Array, "hooks").Required())
		},
	}
	events := slices.DeleteFunc(slices.Clone(hooks.Members()), func(n *settings.Node) bool { return n.Is(settings.Null) })
	read := layout.Read(f, events)
	for _, n := range append(events, hooks) {
		if n != nil && n.Overrides != nil {
			f.Report(settings.DuplicateKey, settings.DropsEntry, n.At, n.Key, "%.60q appears twice, and only this last one counts", n.Key)
		}
	}
	for _, h := range read {
		n := h.Node
		h.Shell, h.If, h.OnFailure = n.Get("shell").Str(), n.Get("if").Str(), n.Get("onFailure").Str()
		h.Async = h.Async || n.Get("asyncRewake").IsTrue()
		h.Once, h.Args = n.Get("once").IsTrue(), n.Get("args").Strings()
	}
}

func checkHandler(f *settings.File, n *settings.Node, effect settings.Effect) bool {
	fields := []settings.Field{
		settings.Choice("type", "command", "http", "mcp_tool", "prompt", "agent").Required(),
		settings.Positive("timeout"),
		settings.Typed(settings.String, "if"), settings.Typed(settings.String, "statusMessage"), settings.Typed(settings.Bool, "once"),
	}
	switch n.Get("type").Str() {
	case "command":
		fields = append(fields, settings.Typed(settings.String, "command").Required(),
			settings.Field{Name: "args", Want: "a list of strings", Valid: (*settings.Node).IsStrings},
			settings.Choice("shell", "bash", "powershell"), settings.Choice("onFailure", "block", "continue"),
			settings.Typed(settings.Bool, "async"), settings.Typed(settings.Bool, "asyncRewake"))
	case "http":
		fields = append(fields, settings.Field{Name: "url", Want: "a URL", Valid: isURL}.Required(), settings.Typed(settings.Object, "headers"))
	case "mcp_tool":
		fields = append(fields, settings.Typed(settings.String, "server").Required(), settings.Typed(settings.String, "tool").Required(), settings.Typed(settings.Object, "input"))
	case "prompt", "agent":
		fields = append(fields, settings.Typed(settings.String, "prompt").Required(), settings.Typed(settings.String, "model"))
	}
	return f.Check(n, effect, fields...)
}

func isURL(n *settings.Node) bool {
	// Go's parser is the stricter one about all that follows the scheme.
	end := slices.Index([]byte(n.Str()), ':')
	u, err := url.Parse(n.Str()[:end+1])
	return err == nil && u.Scheme != ""
}

// readSettings reads what a settings file holds beside hooks. Any setting of
// the wrong type costs the file its hooks; these are the common ones.
func readSettings(f *settings.File) {
	root := f.Root
	f.Check(root, settings.DropsEntry, settings.Typed(settings.Object, "hooks"))
	f.Check(root, settings.DropsFile,
		settings.Typed(settings.Object, "env"), settings.Typed(settings.Object, "permissions"), settings.Typed(settings.Object, "sandbox"),
		settings.Typed(settings.Object, "enabledPlugins"), settings.Typed(settings.Object, "statusLine"), settings.Typed(settings.Object, "fileSuggestion"),
		settings.Typed(settings.Bool, "disableAllHooks"), settings.Typed(settings.Bool, "includeCoAuthoredBy"),
		settings.Typed(settings.String, "model"), settings.Typed(settings.String, "apiKeyHelper"), settings.Typed(settings.Number, "cleanupPeriodDays"))
	f.Check(root.Get("permissions"), settings.DropsFile, settings.Typed(settings.Array, "allow"), settings.Typed(settings.Array, "deny"), settings.Typed(settings.Array, "ask"), settings.Typed(settings.String, "defaultMode"))
	for _, plugin := range root.Get("enabledPlugins").Members() {
		if !plugin.Is(settings.Bool) && !plugin.Is(settings.Array) {
			f.MustBe(settings.DropsFile, plugin, "true or false")
		}
	}

	for _, name := range []string{"statusLine", "fileSuggestion"} {
		if n := root.Get(name); n.Is(settings.Object) {
			f.Check(n, settings.DropsFile, settings.Choice("type", "command").Required(), settings.Typed(settings.String, "command").Required())
		}
	}
	if env := root.Get("env").Members(); len(env) > 0 {
		f.Env = make(map[string]string, len(env))
		for _, variable := range env {
			f.Env[variable.Key] = variable.Text
		}
	}
}

// strayDepth is how far below a key Claude Code is known to look for stray guards.
const strayDepth = 4

// reportStrays finds hooks outside their place. Claude Code drops a file in which
// anything that could be a guard is where it would not run.
func reportStrays(f *settings.File) {
	for _, n := range f.Root.Members() {
		switch n.Key {
		case "env", "mcpServers", "enabledPlugins", "extraKnownMarketplaces", "pluginConfigs": // users name their keys
		case "hooks":
			for _, child := range n.Children {
				// Any list passes for an event's, unless "hooks" itself is written as a group.
				isGroup := child.Key == "hooks" && n.Get("matcher") != nil
				if !isGuard(child.Key) {
					reportStray(f, child, child.Is(settings.Array) && !isGroup, strayDepth)
				}
			}
		default:
			reportStray(f, n, false, strayDepth)
			if _, known := facts.Event(n.Key); known && len(n.Children) > 0 {
				if !isGuard(n.Key) {
					f.Report(settings.Misplaced, settings.DropsEntry, n.At, n.Key, `%q must be inside the top-level "hooks"`, n.Key)
				}
				listStrays(f, &settings.Node{Type: settings.Object, Children: []*settings.Node{n}})
			}
		}
	}
}

// reportStray looks at n and below. Groups are harmless under another event's name.
func reportStray(f *settings.File, n *settings.Node, harmless bool, depth int) {
	_, isEvent := facts.Event(n.Key)
	harmless = harmless || isEvent
	switch {
	case isGuard(n.Key) && !n.Is(settings.Null) && (!n.Is(settings.Array) || len(n.Children) > 0):
		f.Report(settings.Misplaced, settings.DropsFile, n.At, n.Key, `%q must be directly inside the top-level "hooks"`, n.Key)
	case n.Key == "hooks" && len(n.Items()) > 0 && !harmless:
		f.Report(settings.Misplaced, settings.DropsFile, n.At, n.Key, `this list of hooks must be in a group, under an event in the top-level "hooks"`)
	case depth > 0:
		for _, child := range n.Children {
			reportStray(f, child, harmless, depth-1)
		}
	}
}

// listStrays lists the hooks of an object of events that Claude Code does not read.
func listStrays(f *settings.File, events *settings.Node) {
	scratch := f.Muted()
	readEvents(scratch, events)
	for _, h := range scratch.Hooks {
		h.File, h.Off = f, settings.EntryDropped
		f.Hooks = append(f.Hooks, h)
	}
}
