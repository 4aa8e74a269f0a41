package agents_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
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
