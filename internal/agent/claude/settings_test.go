package claude_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/claude"
	"hookcap/internal/home"
	"hookcap/internal/settings"
	"hookcap/internal/testkit/configs"
)

const (
	userFile    = "~/.claude/settings.json"
	projectFile = ".claude/settings.json"
	localFile   = ".claude/settings.local.json"
	managedFile = "../managed/managed-settings.json"
)

func skill(command string) string { return strings.Replace(configs.GuardSkill, "検査 x", command, 1) }

func TestClaudeScopes(t *testing.T) {
	b := configs.Machine(t, configs.Tree{
		userFile:             configs.Stop("u", `"env":{"A":"user","B":"user"}`, `"statusLine":{"type":"command","command":"line"}`),
		projectFile:          configs.Stop("not loaded from below"),
		localFile:            configs.Stop("root", `"env":{"A":"root"}`),
		"sub/" + projectFile: configs.Stop("p", `"env":{"B":"dropped"}`, `"model":5`),
		"sub/" + localFile:   configs.Stop("l", `"env":{"A":"local"}`),
		managedFile:          configs.Stop("m"),

		"../managed/managed-settings.d/1.json": configs.Stop("m1"),
		"~/.claude/skills/a/SKILL.md":          skill("sa"),
		".claude/skills/a/SKILL.md":            skill("hidden"),
		".claude/skills/plain/SKILL.md":        "---\ndescription: about hooks: none\n---\n",
		".claude/commands/c.md":                skill("sc"),
		"sub/.claude/agents/team/r.md":         skill("ar"),
	})
	c := claude.Agent.Load(configs.Project(b, "sub"))
	configs.WantHooks(t, c.Hooks, "user u", configs.Off("project p", settings.FileDropped), "local l", "local root", "managed m", "managed m1",
		"skill sa", configs.Off("skill hidden", settings.Shadowed), "skill sc", configs.Off("agent ar", settings.Untrusted),
		configs.Off("project not loaded from below", settings.Elsewhere))
	for name, want := range map[string]string{"A": "root", "B": "user", "C": ""} {
		if got, from := c.Env(name); got != want || (from == nil) != (want == "") {
			t.Errorf("Env(%s) = %q, want %q", name, got, want)
		}
	}
}

func TestClaudeHooksThatAreOff(t *testing.T) {
	const disable = `"disableAllHooks":true`
	withIf := strings.Replace(configs.Stop("a"), `"type"`, `"if":"Bash(x)","type"`, 1)
	withMatcher := strings.Replace(configs.Stop("a"), `[{"hooks"`, `[{"matcher":"x","hooks"`, 1)
	for name, c := range map[string]struct {
		files configs.Tree
		want  []string
	}{
		"duplicate":      {configs.Tree{userFile: configs.Stop("a"), localFile: configs.Stop("a")}, []string{configs.Off("user a", settings.Duplicate), "local a"}},
		"not duplicates": {configs.Tree{userFile: withIf, projectFile: withMatcher, localFile: configs.Stop("a")}, []string{"user a", "project a", "local a"}},
		"twin dropped":   {configs.Tree{userFile: configs.Stop("a"), localFile: configs.Stop("a", `"env":1`)}, []string{"user a", configs.Off("local a", settings.FileDropped)}},
		"disabled":       {configs.Tree{userFile: configs.Stop("a", disable), managedFile: configs.Stop("m")}, []string{configs.Off("user a", settings.Disabled), "managed m"}},
		"enabled again":  {configs.Tree{userFile: configs.Stop("a", disable), localFile: `{"disableAllHooks":false}`}, []string{"user a"}},
		"by the admin":   {configs.Tree{managedFile: configs.Stop("m", disable)}, []string{configs.Off("managed m", settings.Disabled)}},
		"admin's only":   {configs.Tree{userFile: configs.Stop("a"), managedFile: configs.Stop("m", `"allowManagedHooksOnly":true`)}, []string{configs.Off("user a", settings.Disabled), "managed m"}},
	} {
		t.Run(name, func(t *testing.T) {
			hooks := claude.Agent.Load(configs.Project(configs.Machine(t, c.files), "")).Hooks
			configs.WantHooks(t, hooks, c.want...)
			for _, h := range hooks {
				if (h.Off == settings.Duplicate) != (h.DuplicateOf != nil) || (h.Off == settings.Disabled) != (h.DisabledBy != nil) {
					t.Errorf("%q lacks its cause: %+v", h.Off, h)
				}
			}
		})
	}
}

// plugins has the layout that `claude plugin install` leaves.
var plugins = configs.Tree{
	userFile:  `{"enabledPlugins":{"a@git":true,"b@dir":true,"broken@git":true,"off@git":true,"absent@git":true}}`,
	localFile: `{"enabledPlugins":{"off@git":false}}`,
	"~/.claude/plugins/installed_plugins.json": `{"version":2,"plugins":{
		"a@git":[{"scope":"project","projectPath":"$H","installPath":"$H/old"},{"scope":"project","projectPath":"$P","installPath":"$H/a"}],
		"b@dir":[{"scope":"user","installPath":"$H/old"}],
		"broken@git":[{"scope":"user","installPath":"$H/broken"}],
		"off@git":[{"scope":"user","installPath":"$H/old"}]}}`,
	"~/.claude/plugins/known_marketplaces.json": `{"dir":{"source":{"source":"directory"},"installLocation":"$H/market"}}`,
	"~/market/.claude-plugin/marketplace.json":  `{"plugins":[{"name":"b","source":"./b","hooks":` + configs.StopEvent("entry") + `}]}`,
	"~/market/b/hooks/hooks.json":               configs.Stop("${CLAUDE_PLUGIN_ROOT}/h"),
	"~/a/.claude-plugin/plugin.json":            `{"name":"a","hooks":["./more.json","./hooks/hooks.json",` + configs.StopEvent("inline") + `]}`,
	"~/a/hooks/hooks.json":                      configs.Stop("${CLAUDE_PLUGIN_ROOT}/h"),
	"~/a/more.json":                             configs.Stop("more"),
	"~/a/skills/s/SKILL.md":                     skill("ps"),
	"~/broken/.claude-plugin/plugin.json":       `{`,
	"~/broken/hooks/hooks.json":                 configs.Stop("lost"),
	"~/old/hooks/hooks.json":                    configs.Stop("not loaded"),
}

func TestClaudePlugins(t *testing.T) {
	b := configs.Machine(t, plugins)
	hooks := claude.Agent.Load(configs.Project(b, "")).Hooks
	configs.WantHooks(t, hooks, "plugin inline", "plugin ${CLAUDE_PLUGIN_ROOT}/h", "plugin more", "skill ps",
		"plugin ${CLAUDE_PLUGIN_ROOT}/h", "plugin entry", configs.Off("plugin lost", settings.PluginBroken))
	if f := hooks[5].File; f.PluginID != "b@dir" || f.PluginRoot != filepath.Join(b.Home, "market", "b") {
		t.Errorf("plugin %q in %s", f.PluginID, f.PluginRoot)
	}
}

func TestLookup(t *testing.T) {
	b := configs.Machine(t, plugins)
	configs.Write(b, configs.Tree{
		"~/.claude/agents/r.md": strings.Replace(skill("agent"), "PreToolUse", "Stop", 1),
		projectFile: `{"hooks":{"PreToolUse":[
			{"matcher":"^Ba.h$","hooks":[{"type":"command","command":"guard"}]},
			{"matcher":"Edit, Write","hooks":[{"type":"command","command":"guard"}]},
			{"matcher":"Read","hooks":[{"type":"command","command":"guard"}]},
			{"hooks":[{"type":"command","command":"${CLAUDE_PROJECT_DIR}/x","args":["a b"]}]},
			{"hooks":[{"type":"command","command":"& ${CLAUDE_PROJECT_DIR}/p.ps1","shell":"powershell"}]}]}}`,
	})
	text := func(s string) capture.Command { return capture.Command{Text: s, Args: []string{"sh", "-c", s}} }
	for _, c := range []struct {
		event, subject, plugin string
		command                capture.Command
		want                   string
	}{
		{"PreToolUse", "Bash", "", text("guard"), "project/.claude/settings.json:2"},
		{"PreToolUse", "Write", "", text("guard"), "project/.claude/settings.json:3"},
		{"", "", "", text("guard"), "project/.claude/settings.json:4"},
		{"Stop", "", "", text("guard"), ""},
		{"PreToolUse", "Bash", "", capture.Command{Args: []string{b.Project + "/x", "a b"}}, "project/.claude/settings.json:5"},
		{"PreToolUse", "Bash", "", capture.Command{Args: []string{b.Home + "/x", "a b"}}, ""},
		{"PreToolUse", "Bash", "", text("& ${env:CLAUDE_PROJECT_DIR}/p.ps1"), "project/.claude/settings.json:6"},
		{"Stop", "", "a", text("${CLAUDE_PLUGIN_ROOT}/h"), "home/a/hooks/hooks.json:1"},
		{"Stop", "", "market/b", text("${CLAUDE_PLUGIN_ROOT}/h"), "home/market/b/hooks/hooks.json:1"},
		{"Stop", "", "", text(b.Home + "/a/h"), "home/a/hooks/hooks.json:1"},
		{"Stop", "", "market/b", text("entry"), "home/market/.claude-plugin/marketplace.json:1"},
		{"SubagentStop", "r", "", text("agent"), "home/.claude/agents/r.md:7"},
	} {
		t.Setenv("CLAUDE_PLUGIN_ROOT", "")
		if c.plugin != "" {
			t.Setenv("CLAUDE_PLUGIN_ROOT", filepath.Join(b.Home, c.plugin))
		}
		got := ""
		if d := lookup(configs.Project(b, ""), c.event, c.subject, c.command); d != nil {
			name, _ := filepath.Rel(filepath.Dir(b.Project), d.File)
			got = fmt.Sprintf("%s:%d", filepath.ToSlash(name), d.Line)
		}
		if got != c.want {
			t.Errorf("%s %s %s: got %q, want %q", c.event, c.subject, c.command, got, c.want)
		}
	}
}

// busyProject has 40 hooks, 300 permissions and 100 skills.
func busyProject() configs.Tree {
	var groups []string
	for i := range 40 {
		groups = append(groups, fmt.Sprintf(`{"matcher":"Bash","hooks":[{"type":"command","command":"guard %d","timeout":5}]}`, i))
	}
	files := configs.Tree{
		userFile:    configs.Stop("u"),
		projectFile: `{"hooks":{"PreToolUse":[` + strings.Join(groups, ",\n") + `]}}`,
		localFile:   `{"permissions":{"allow":[` + strings.Repeat(`"Bash(go test ./internal/...:*)",`+"\n", 299) + `"Read"]}}`,
	}
	for i := range 100 {
		files[fmt.Sprintf(".claude/skills/s%d/SKILL.md", i)] = "---\nname: s\n---\n" + strings.Repeat("Some prose.\n", 500)
	}
	return files
}

func BenchmarkLoad(b *testing.B) {
	p := configs.Project(configs.Machine(b, busyProject()), "")
	for b.Loop() {
		claude.Agent.Load(p)
	}
}

func BenchmarkLookup(b *testing.B) {
	p := configs.Project(configs.Machine(b, busyProject()), "")
	for b.Loop() {
		if lookup(p, "PreToolUse", "Bash", capture.Command{Text: "guard 7"}) == nil {
			b.Fatal("not found")
		}
	}
}

func lookup(project home.Project, event, subject string, command capture.Command) *capture.Definition {
	payload := fmt.Appendf(nil, `{"hook_event_name":%q,"tool_name":%q,"agent_type":%[2]q}`, event, subject)
	return agent.Lookup(claude.Agent, project, payload, command)
}
