package cursor

import (
	"os"
	"path/filepath"
	"strings"

	"hookcap/internal/agent/common"
	"hookcap/internal/home"
	"hookcap/internal/lazy"
	"hookcap/internal/settings"
)

func (client) Load(project home.Project, _ ...string) *settings.Config {
	c := &settings.Config{Project: project}
	user, _ := os.UserHomeDir()
	c.Read(Agent.Interpret, settings.Managed, settings.ManagedDir("/etc/cursor", "/Library/Application Support/Cursor", `C:\ProgramData\Cursor`), "hooks.json")
	c.Read(Agent.Interpret, settings.User, user, facts.Folder, facts.SettingsFile)
	c.Read(Agent.Interpret, settings.Project, project.Dir, facts.Folder, facts.SettingsFile)
	if project.Root != "" {
		c.Read(Agent.Interpret, settings.Project, project.Root, facts.Folder, facts.SettingsFile)
	}
	if len(c.Files) > 0 {
		c.Unread = []string{"the hooks of Cursor's plugins and of your team"}
	}
	for _, h := range c.Hooks {
		if h.Dir = filepath.Dir(h.File.Path); h.File.Scope == settings.Project {
			h.Dir = filepath.Dir(h.Dir)
		}
	}
	c.Read(common.Borrow(interpretBorrowed), settings.User, user, common.SharedFolder, "settings.json")
	c.Read(common.Borrow(interpretBorrowed), settings.Project, project.Dir, common.SharedFolder, "settings.json")
	c.Read(common.Borrow(interpretBorrowed), settings.Local, project.Dir, common.SharedFolder, "settings.local.json")
	return c
}

func (client) Interpret(f *settings.File) {
	f.Decode(settings.Comments)
	if f.Root.Get("hooks") != nil && !f.Check(f.Root, settings.DropsEntry, settings.Typed(settings.Number, "version").Required()) {
		f.Advise(`add "version": 1 at the top`)
	}
	f.Check(f.Root, settings.DropsFile, settings.Typed(settings.Object, "hooks"))
	for _, h := range layout(func(f *settings.File, n *settings.Node, effect settings.Effect) bool {
		f.Report(settings.Misplaced, effect, n.At, "hooks", "Cursor takes no group: a hook stands directly in its event's list")
		f.Advise(`{"version": 1, "hooks": {"preToolUse": [{"matcher": "Shell", "command": "..."}]}}`)
		return false
	}).Read(f, f.Root.Get("hooks").Members()) {
		if event, _ := facts.Event(h.Event); event.OnFailure && h.Node.Get("failClosed").IsTrue() {
			h.OnFailure = "block"
		}
		h.Async = false
	}
	for i, p := range f.Problems {
		if p.Kind == settings.UnknownEvent {
			f.Problems[i].Message += "; its CLI is reported to drop the whole file for that"
		}
	}
}

func layout(group func(*settings.File, *settings.Node, settings.Effect) bool) common.Layout {
	return common.Layout{
		Facts: &facts, Effect: func(string) settings.Effect { return settings.DropsEntry }, Group: group,
		Known: []string{"type", "command", "timeout", "matcher", "failClosed", "loop_limit"},
		Handler: func(f *settings.File, n *settings.Node, effect settings.Effect) bool {
			command := settings.Typed(settings.String, "command")
			if n.Get("type").Str() != "prompt" {
				command = command.Required()
			}
			return f.Check(n, effect, settings.Choice("type", "command", "prompt"), command, settings.Typed(settings.Number, "timeout"), settings.Typed(settings.Bool, "failClosed"))
		},
	}
}

const renamedTool lazy.Pattern = `\b(?:Bash|Edit)\b`

// interpretBorrowed reads Claude Code's settings, under Cursor's names for the events and the tools.
func interpretBorrowed(f *settings.File) {
	f.Decode(settings.Lenient)
	var events []*settings.Node
	for _, n := range f.Root.Get("hooks").Members() {
		switch renamed := *n; n.Key {
		case "UserPromptSubmit":
			renamed.Key = "beforeSubmitPrompt"
			events = append(events, &renamed)
		case "PreToolUse", "PostToolUse", "Stop", "SubagentStop", "SessionStart", "SessionEnd", "PreCompact":
			renamed.Key = strings.ToLower(n.Key[:1]) + n.Key[1:]
			events = append(events, &renamed)
		}
	}
	for _, h := range layout(func(*settings.File, *settings.Node, settings.Effect) bool { return true }).Read(f, events) {
		h.Matcher, h.Async = renamedTool.Regexp().ReplaceAllStringFunc(h.Matcher, func(name string) string { return facts.SampleOf(name).Name }), false
	}
}
