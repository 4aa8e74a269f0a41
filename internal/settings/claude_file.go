package settings

import (
	"net/url"
	"path/filepath"
	"slices"

	"hookcap/internal/host"
)

// interpret reads a settings file, a plugin's hooks or manifest, or front matter.
func (claude) interpret(f *File) {
	f.decode(true)
	switch hooks := f.root.get("hooks"); {
	case f.root == nil:
	case f.Scope == Plugin && filepath.Base(f.Path) == "plugin.json":
		readInlineHooks(f, hooks, "/hooks")
	case f.Scope == Plugin || f.Format == FrontMatter:
		if f.Format == JSON {
			f.refuseBOM()
		}
		f.check(f.root, DropsFile, objectField("hooks"))
		readClaudeEvents(f, hooks, "/hooks")
		reportStrays(f)
	default:
		readClaudeEvents(f, hooks, "/hooks")
		readClaudeSettings(f)
		reportStrays(f)
	}
}

// readInlineHooks reads the objects in a manifest's "hooks", which may also hold paths.
func readInlineHooks(f *File, hooks *node, pointer string) {
	for i, inline := range hooks.oneOrMany() {
		at := pointer + step(hooks, i)
		if wrapper := inline.get("hooks"); wrapper.is(object) {
			f.report(Misplaced, DropsEntry, wrapper.at, "hooks", `a manifest's "hooks" holds the events themselves, with no second "hooks"`)
			listStrays(f, wrapper, at+"/hooks")
			continue
		}
		readClaudeEvents(f, inline, at)
	}
}

// isGuard reports whether an event's hooks can refuse a tool. The host will not
// load a file without them: a mistake there costs the file, elsewhere the entry.
func isGuard(event string) bool { return event == "PreToolUse" || event == "PermissionRequest" }

func readClaudeEvents(f *File, hooks *node, pointer string) {
	g := grammar{
		host:    &host.Claude,
		noGroup: DropsFile,
		handler: checkClaudeHandler,
		effect: func(event string) Effect {
			if isGuard(event) {
				return DropsFile
			}
			return DropsEntry
		},
		group: func(f *File, n *node, effect Effect) bool {
			return f.check(n, effect, textField("matcher"), required(listField("hooks")))
		},
	}
	first := len(f.Hooks)
	events := slices.DeleteFunc(slices.Clone(hooks.members()), func(n *node) bool { return n.is(null) })
	g.readEvents(f, events, pointer)
	for _, event := range events {
		if event.repeated {
			reportRepeat(f, event)
		}
	}
	if hooks != nil && hooks.repeated {
		reportRepeat(f, hooks)
	}
	for _, h := range f.Hooks[first:] {
		n := h.node
		h.Shell, h.If, h.OnFailure = n.get("shell").str(), n.get("if").str(), n.get("onFailure").str()
		h.Async = h.Async || n.get("asyncRewake").isTrue()
		h.Once = n.get("once").isTrue()
		if args := n.get("args"); args.is(array) {
			h.Args = make([]string, len(args.children))
			for i, arg := range args.children {
				h.Args[i] = arg.text
			}
		}
	}
}

func reportRepeat(f *File, n *node) {
	f.report(DuplicateKey, DropsEntry, n.at, n.key, "%.60q appears twice, and only this last one counts", n.key)
}

func checkClaudeHandler(f *File, n *node, effect Effect) bool {
	fields := []field{
		required(choiceField("type", "command", "http", "mcp_tool", "prompt", "agent")),
		{name: "timeout", want: "a number of seconds above 0", valid: func(n *node) bool { return n.float() > 0 }},
		textField("if"), textField("statusMessage"), boolField("once"),
	}
	switch n.get("type").str() {
	case "command":
		fields = append(fields, required(textField("command")),
			field{name: "args", want: "a list of strings", valid: isTextList},
			choiceField("shell", "bash", "powershell"), choiceField("onFailure", "block", "continue"),
			boolField("async"), boolField("asyncRewake"))
	case "http":
		fields = append(fields, required(field{name: "url", want: "a URL", valid: isURL}), objectField("headers"))
	case "mcp_tool":
		fields = append(fields, required(textField("server")), required(textField("tool")), objectField("input"))
	case "prompt", "agent":
		fields = append(fields, required(textField("prompt")), textField("model"))
	}
	return f.check(n, effect, fields...)
}

func isTextList(n *node) bool {
	return n.is(array) && !slices.ContainsFunc(n.children, func(item *node) bool { return !item.is(text) })
}

func isURL(n *node) bool {
	// Go's parser is the stricter one about all that follows the scheme.
	end := slices.Index([]byte(n.str()), ':')
	u, err := url.Parse(n.str()[:end+1])
	return err == nil && u.Scheme != ""
}

// readClaudeSettings reads what a settings file holds beside hooks. Any setting of
// the wrong type costs the file its hooks; these are the common ones.
func readClaudeSettings(f *File) {
	root := f.root
	f.check(root, DropsEntry, objectField("hooks"))
	f.check(root, DropsFile,
		objectField("env"), objectField("permissions"), objectField("sandbox"),
		objectField("enabledPlugins"), objectField("statusLine"), objectField("fileSuggestion"),
		boolField("disableAllHooks"), boolField("includeCoAuthoredBy"),
		textField("model"), textField("apiKeyHelper"), ofKind("cleanupPeriodDays", number, "a number"))
	f.check(root.get("permissions"), DropsFile, listField("allow"), listField("deny"), listField("ask"), textField("defaultMode"))
	for _, plugin := range root.get("enabledPlugins").members() {
		if !plugin.is(boolean) && !plugin.is(array) {
			f.mustBe(DropsFile, plugin, plugin.key, "true or false")
		}
	}

	for _, name := range []string{"statusLine", "fileSuggestion"} {
		if n := root.get(name); n.is(object) {
			f.check(n, DropsFile, required(choiceField("type", "command")), required(textField("command")))
		}
	}
	for _, name := range []string{"statusLine", "subagentStatusLine", "fileSuggestion"} {
		if n := root.get(name, "command"); n.is(text) {
			f.Commands = append(f.Commands, Command{name, n.text, f.line(n.at)})
		}
	}
	if env := root.get("env").members(); len(env) > 0 {
		f.Env = make(map[string]string, len(env))
		for _, variable := range env {
			f.Env[variable.key] = variable.text
		}
	}
	f.disable = f.newSwitch(root.get("disableAllHooks"), "disableAllHooks", true)
	if f.Scope == Managed {
		f.managedOnly = f.newSwitch(root.get("allowManagedHooksOnly"), "allowManagedHooksOnly", true)
	}
}

// newSwitch returns the Switch for a boolean that turns hooks off when it equals off.
func (f *File) newSwitch(n *node, name string, off bool) *Switch {
	if !n.is(boolean) {
		return nil
	}
	return &Switch{File: f, Line: f.line(n.at), Name: name, hooksOff: n.isTrue() == off}
}

// strayDepth is how far below a key the host is known to look for stray guards.
const strayDepth = 4

// reportStrays finds hooks outside their place. The host drops a file in which
// anything that could be a guard is where it would not run.
func reportStrays(f *File) {
	for _, n := range f.root.members() {
		switch n.key {
		case "env", "mcpServers", "enabledPlugins", "extraKnownMarketplaces", "pluginConfigs": // users name their keys
		case "hooks":
			for _, child := range n.children {
				// Any list passes for an event's, unless "hooks" itself is written as a group.
				isGroup := child.key == "hooks" && n.get("matcher") != nil
				if !isGuard(child.key) {
					reportStray(f, child, child.is(array) && !isGroup, strayDepth)
				}
			}
		default:
			reportStray(f, n, false, strayDepth)
			if _, known := host.Claude.Event(n.key); known && len(n.children) > 0 {
				if !isGuard(n.key) {
					f.report(Misplaced, DropsEntry, n.at, n.key, `%q must be inside the top-level "hooks"`, n.key)
				}
				listStrays(f, &node{kind: object, children: []*node{n}}, "")
			}
		}
	}
}

// reportStray looks at n and below. Groups are harmless under another event's name.
func reportStray(f *File, n *node, harmless bool, depth int) {
	_, isEvent := host.Claude.Event(n.key)
	harmless = harmless || isEvent
	switch {
	case isGuard(n.key) && !n.is(null) && (!n.is(array) || len(n.children) > 0):
		f.report(Misplaced, DropsFile, n.at, n.key, `%q must be directly inside the top-level "hooks"`, n.key)
	case n.key == "hooks" && len(n.items()) > 0 && !harmless:
		f.report(Misplaced, DropsFile, n.at, n.key, `this list of hooks must be in a group, under an event in the top-level "hooks"`)
	case depth > 0:
		for _, child := range n.children {
			reportStray(f, child, harmless, depth-1)
		}
	}
}

// listStrays lists the hooks of an object of events that the host does not read.
func listStrays(f *File, events *node, pointer string) {
	scratch := f.muted()
	readClaudeEvents(scratch, events, pointer)
	for _, h := range scratch.Hooks {
		h.File, h.Off = f, EntryDropped
		f.Hooks = append(f.Hooks, h)
	}
}
