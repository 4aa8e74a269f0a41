package agents_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/agent/claude"
	"hookcap/internal/agent/codex"
	"hookcap/internal/agent/copilot"
	"hookcap/internal/agent/cursor"
	"hookcap/internal/agent/gemini"
	"hookcap/internal/settings"
	"hookcap/internal/testkit/configs"
)

func exampleSettings(t *testing.T, a agent.Agent) (path string, content []byte) {
	_ = filepath.WalkDir(filepath.Join(hostData(t, a), "project"), func(found string, _ fs.DirEntry, _ error) error {
		path = found // the last is the file
		return nil
	})
	content, err := os.ReadFile(path)
	configs.Must(t, err)
	return path, content
}

// A file gives the same hook however an editor has saved it, or else the cause is named.
func TestSettingsAsPeopleSaveThem(t *testing.T) {
	for _, a := range agents.All() {
		path, clean := exampleSettings(t, a)
		spaced := bytes.ReplaceAll(clean, []byte(", "), []byte(",\r\n\r\n\t"))
		for cause, content := range map[settings.Kind][]byte{
			"": spaced, settings.BOM: append([]byte(settings.UTF8BOM), spaced...), settings.Comment: append([]byte("// \"mine\"\r\n"), clean...),
			settings.TrailingComma: bytes.Replace(clean, []byte("}]"), []byte("},]"), 1),
		} {
			f := settings.Parse(a.Interpret, path, settings.Project, content)
			if p, dropped := f.Fatal(); dropped && p.Kind != cause || len(f.Hooks) != 1 || f.Hooks[0].Command != "guard" || f.Hooks[0].Live() == dropped {
				t.Errorf("%s, %q: %v, %v", a.Facts().Name, content, f.Problems, f.Hooks)
			}
		}
	}
}

func TestWhichHooksRun(t *testing.T) {
	grouped := func(event, command string, more ...string) string {
		return fmt.Sprintf(`{%s"hooks": {%q: [{"hooks": [{"type": "command", "command": %q}]}]}}`, strings.Join(more, ""), event, command)
	}
	for _, c := range []struct {
		agent agent.Agent
		files configs.Tree
		want  string
	}{
		{gemini.Agent, configs.Tree{"~/.gemini/settings.json": grouped("BeforeTool", "a"), ".gemini/settings.json": grouped("BeforeTool", "a")}, "a: |a: " + string(settings.Duplicate)},
		{gemini.Agent, configs.Tree{"~/.gemini/settings.json": grouped("BeforeTool", "a"), ".gemini/settings.json": "{,}"}, "a: " + string(settings.HostStopped)},
		{gemini.Agent, configs.Tree{".gemini/settings.json": grouped("BeforeTool", "a", `"hooksConfig": {"disabled": ["a"]},`)}, "a: " + string(settings.Untrusted)},
		{gemini.Agent, configs.Tree{
			"~/.gemini/settings.json": grouped("BeforeTool", "a"), "~/.gemini/trustedFolders.json": `{"/": "DO_NOT_TRUST"}`,
			"~/.gemini/extensions/b/gemini-extension.json": `{"name": "b"}`, "~/.gemini/extensions/b/hooks/hooks.json": grouped("BeforeTool", "b"),
			"~/.gemini/extensions/c/gemini-extension.json": `{"name": "c"}`, "~/.gemini/extensions/c/hooks/hooks.json": grouped("BeforeTool", "c"),
			"~/.gemini/extensions/extension-enablement.json": `{"c": {"overrides": ["!/*"]}}`,
		}, "a: " + string(settings.Untrusted) + "|b: "},
		{copilot.Agent, configs.Tree{
			"~/.copilot/config.json": "// managed\n" + `{"trustedFolders": ["/"]}`, "~/.claude/settings.json": grouped("PreToolUse", "never"),
			".github/hooks/a.json": grouped("preToolUse", "a"), ".github/hooks/z/b.json": grouped("preToolUse", "b"), ".claude/settings.json": grouped("PreToolUse", "c"),
		}, "b: |a: |c: "},
		{copilot.Agent, configs.Tree{"~/.copilot/hooks/a.json": grouped("preToolUse", "a"), ".claude/settings.local.json": `{"disableAllHooks": true}`}, "a: " + string(settings.Disabled)},
		{cursor.Agent, configs.Tree{"~/.claude/settings.json": grouped("UserPromptSubmit", "a"), ".claude/settings.json": grouped("Notification", "never")}, "a: "},
	} {
		t.Run(c.agent.Facts().Name, func(t *testing.T) {
			project, err := agents.Project(configs.Machine(t, c.files).Project)
			configs.Must(t, err)
			var got []string
			for _, h := range c.agent.Load(project).Hooks {
				got = append(got, h.Command+": "+string(h.Off))
			}
			if strings.Join(got, "|") != c.want {
				t.Errorf("%v:\n got %q\nwant %q", c.files, got, c.want)
			}
		})
	}
}

// FuzzAgents gives the same bytes to every agent as its settings, a payload and a hook's answer.
func FuzzAgents(f *testing.F) {
	for _, a := range agents.All() {
		f.Add(a.Facts().Sample(a.Facts().Events[0].Name, "", "/p"), 2)
	}
	f.Add([]byte(`/* a */ {"version":1,"hooks":{"preToolUse":[{"bash":"x","exec":1},[]],"BeforeTool":[{"hooks":[{"timeout":"x"}]}]}} // "`), 0)
	f.Add([]byte(`"{\"decision\":\"deny\",\"hookSpecificOutput\":1}"`), 0)
	f.Fuzz(func(t *testing.T, data []byte, exit int) {
		for _, a := range agents.All() {
			file := settings.Parse(a.Interpret, "settings.json", settings.Project, data)
			if _, explained := file.Fatal(); explained != file.Dropped {
				t.Errorf("%s: dropped is %t, with %v", a.Facts().Name, file.Dropped, file.Problems)
			}
			for _, stdin := range [][]byte{data, a.Facts().Sample(a.Facts().Events[0].Name, "", "/p")} {
				v := a.Judge(&capture.Call{Stdin: capture.Stream{Data: stdin}, Stdout: capture.Stream{Data: data}, Result: capture.Result{Status: capture.Exited, ExitCode: exit}})
				if v.Outcome() == "" || v.Failed() && len(v.Causes) == 0 {
					t.Errorf("%s: %+v", a.Facts().Name, v)
				}
			}
		}
	})
}

// A file that may lead to hooks, and that cannot be made out, is never passed over in silence.
func TestWhatCannotBeReadIsNamed(t *testing.T) {
	const skill = ".claude/skills/a/SKILL.md"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(configs.GuardSkill)
	configs.Must(t, err)
	for name, c := range map[string]struct {
		agent agent.Agent
		files configs.Tree
		want  string
	}{
		"a skill in UTF-16": {claude.Agent, configs.Tree{skill: utf16}, "saved as UTF-16"},
		"a skill with CR":   {claude.Agent, configs.Tree{skill: strings.ReplaceAll(configs.GuardSkill, "\n", "\r")}, "LF or CRLF"},
		"open front matter": {claude.Agent, configs.Tree{skill: "---\nhooks:\n  Stop: []\nDo it.\n"}, `needs a "---" line`},
		"a huge skill":      {claude.Agent, configs.Tree{skill: configs.GuardSkill + strings.Repeat(" ", 8<<20)}, "SKILL.md (it is larger than 8 MiB)"},
		"a list of plugins": {claude.Agent, configs.Tree{
			".claude/settings.json": `{"enabledPlugins": {"a@b": true}}`, "~/.claude/plugins/installed_plugins.json": "{\n,}",
		}, "installed_plugins.json (line 2:"},
		"a no-break space": {codex.Agent, configs.Tree{"~/.codex/config.toml": "model =\u00a0'a'"}, "U+00A0"},
		"trusted folders":  {gemini.Agent, configs.Tree{"~/.gemini/trustedFolders.json": `{"/": "DO_NOT_TRUST",}`}, "trustedFolders.json (line 1: JSON allows no comma"},
		"open comments":    {gemini.Agent, configs.Tree{".gemini/settings.json": "{}" + strings.Repeat(`/* "a" `, 200_000)}, "JSON allows no comments"},
		"Copilot's state":  {copilot.Agent, configs.Tree{"~/.copilot/config.json": `{"installedPlugins": [`}, "config.json (line 1: the file ends"},
	} {
		t.Run(name, func(t *testing.T) {
			project, err := agents.Project(configs.Machine(t, c.files).Project)
			configs.Must(t, err)
			config := c.agent.Load(project)
			said := config.Unread
			for _, f := range config.Files {
				if p, dropped := f.Fatal(); dropped {
					said = append(said, p.Message)
				}
			}
			if len(said) != 1 || !strings.Contains(said[0], c.want) {
				t.Errorf("got %q, want %q", said, c.want)
			}
		})
	}
}

func TestLongPatternsAndCommandsAreLeftUndecided(t *testing.T) {
	if got, why := claude.Agent.Matcher("PreToolUse", strings.Repeat("(", 1<<20)).Answer("Bash"); got != agent.Maybe {
		t.Errorf("a long matcher: %s, because %.80s", got, why)
	}
	payload := `{"tool_input":{"command":"` + strings.Repeat("$(", 4<<20) + `"}}`
	if got, why := claude.Agent.If("Bash(rm *)", "PreToolUse", "Bash", []byte(payload), "/p"); got != agent.Maybe {
		t.Errorf("a deep command: %s, because %s", got, why)
	}
}
