package settings_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/claude"
	"hookcap/internal/agent/codex"
	"hookcap/internal/settings"
	"hookcap/internal/settings/wrapped"
	"hookcap/internal/testkit/configs"
)

const (
	guardJSON = `{
  "hooks": {
    "PreToolUse": [
      {
        "matcher": "Bash",
        "hooks": [{"type": "command",
          "command": "検査 x", "timeout": 5, "async": true}]
      }
    ]
  }
}
`
	guardTOML = `model = "m"
[[hooks.PreToolUse]]
matcher = "Bash"

[[hooks.PreToolUse.hooks]]
type = "command"
command = '検査 x'
timeout = 5
async = true
`
)

func crlf(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }

func utf16LE(s string) string {
	b := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(s)) {
		b = append(b, byte(unit), byte(unit>>8))
	}
	return string(b)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	prose := strings.Replace(configs.GuardSkill, "\n---", "\ndescription: Use when: asked\n---", 1)
	for _, c := range []struct {
		host          agent.Agent
		name, content string
		problem       settings.Kind
	}{
		{claude.Agent, "s.json", guardJSON, ""},
		{claude.Agent, "s.json", "\ufeff" + crlf(guardJSON), ""},
		{claude.Agent, "s.json", utf16LE(crlf(guardJSON)), ""},
		{claude.Agent, "hooks.json", utf16LE(crlf(guardJSON)), settings.UTF16},
		{claude.Agent, "s.json", guardJSON + "// end", settings.Comment},
		{claude.Agent, "s.json", strings.TrimSuffix(guardJSON, "}\n"), settings.Syntax},
		{claude.Agent, "hooks.json", "\ufeff" + guardJSON, settings.BOM},
		{claude.Agent, "SKILL.md", configs.GuardSkill, ""},
		{claude.Agent, "SKILL.md", "\ufeff" + crlf(configs.GuardSkill), ""},
		{claude.Agent, "SKILL.md", strings.ReplaceAll(configs.GuardSkill, "\n  ", "\n\t"), ""},
		{claude.Agent, "SKILL.md", prose, ""},
		{claude.Agent, "SKILL.md", crlf(prose), settings.Syntax},
		{claude.Agent, "SKILL.md", "\n" + strings.Replace(configs.GuardSkill, "- type: command\n          command: 検査 x", "- command: 検査 x\n          type: command", 1), settings.Misplaced},
		{codex.Agent, "hooks.json", crlf(guardJSON), ""},
		{codex.Agent, "hooks.json", "\ufeff" + guardJSON, settings.BOM},
		{codex.Agent, "config.toml", guardTOML, ""},
		{codex.Agent, "config.toml", "\ufeff" + crlf(guardTOML), ""},
		{codex.Agent, "config.toml", utf16LE(guardTOML), settings.UTF16},
		{codex.Agent, "config.toml", guardTOML + "oops", settings.Syntax},
	} {
		scope := settings.Project
		if c.name == "hooks.json" && c.host == claude.Agent {
			scope = settings.Plugin
		}
		f := settings.Parse(c.host.Interpret, c.name, scope, []byte(c.content))
		var problem settings.Kind
		if len(f.Problems) > 0 {
			problem = f.Problems[0].Kind
		}
		if len(f.Hooks) != 1 || problem != c.problem || f.Dropped != (problem != "") || string(f.Raw) != c.content {
			t.Errorf("%q: %d hooks, dropped %t, problems %v; want one hook and %q", c.content, len(f.Hooks), f.Dropped, f.Problems, c.problem)
			continue
		}
		h := f.Hooks[0]
		want := &capture.Definition{File: c.name, Line: 7, Scope: string(scope), Event: "PreToolUse", Matcher: "Bash", Timeout: 5 * time.Second, Async: true}
		if diff := cmp.Diff(want, h.Definition()); diff != "" || h.Command != "検査 x" {
			t.Errorf("%q: command %q\n%s", c.content, h.Command, diff)
		}
	}
}

func TestProblemPositions(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"s.json", "{\n  \"検査\": 1,\n}", "trailing-comma 2:10"},
		{"s.json", "\ufeff{\"a\": [1 , ]}", "trailing-comma 1:10"},
		{"s.json", "{\r\n\t\"a\": 1, // why\r\n\"b\": 2}", "comment 2:10"},
		{"s.json", "{\n\"a\": 1\n\"b\": 2}", "syntax 3:1"},
		{"s.json", `{"a": "C:\tools\guard"}`, "syntax 1:16"},
		{"s.json", "{}\n{}", "syntax 2:1"},
		{"s.json", "[]", "wrong-type 1:1"},
		{"s.json", `{"hooks": []}`, "wrong-type 1:2"},
		{"s.json", "{\"hooks\": {},\n \"hooks\": {}}", "duplicate-key 2:2"},
		{"s.json", strings.Replace(guardJSON, "5", `"5"`, 1), "wrong-type 7:30"},
		{"c.toml", strings.Replace(guardTOML, "5", `"5"`, 1), "wrong-type 8:1"},
		{"c.toml", "a = 1\na = 2", "syntax 2:1"},
		{"s.md", strings.Replace(configs.GuardSkill, "5", `"5"`, 1), "wrong-type 8:11"},
	} {
		h := agent.Agent(claude.Agent)
		if c.name == "c.toml" {
			h = codex.Agent
		}
		problems := settings.Parse(h.Interpret, c.name, settings.Project, []byte(c.content)).Problems
		if len(problems) != 1 || fmt.Sprintf("%s %d:%d", problems[0].Kind, problems[0].Line, problems[0].Column) != c.want {
			t.Errorf("%q: got %v, want %s", c.content, problems, c.want)
		}
	}
}

func TestWrappedEntriesLoadAsTheirOriginals(t *testing.T) {
	for _, original := range []wrapped.Entry{{Command: `a "b" 'c'`}, {Command: "a", Args: []string{}}, {Command: "a", Shell: "powershell"}} {
		entry := wrapped.Proxy{Binary: "/bin/hookcap", Host: "claude"}.Wrap(original)
		handler, err := json.Marshal(struct {
			Type    string   `json:"type"`
			Command string   `json:"command"`
			Args    []string `json:"args,omitzero"`
			Shell   string   `json:"shell,omitzero"`
		}{"command", entry.Command, entry.Args, entry.Shell})
		if err != nil {
			t.Fatal(err)
		}
		h := settings.Parse(claude.Agent.Interpret, "s.json", settings.Local, fmt.Appendf(nil, `{"hooks":{"Stop":[{"hooks":[%s]}]}}`, handler)).Hooks[0]
		if got := (wrapped.Entry{Command: h.Command, Args: h.Args, Shell: h.Shell}); !h.Wrapped || !cmp.Equal(got, original) || !cmp.Equal(h.OnDisk, entry) {
			t.Errorf("got %+v, wrapped %t; want %+v", got, h.Wrapped, original)
		}
	}
}

// Whatever the layout and the text, its bytes and its line lead to the hook.
func TestSpansAndLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		type handler struct {
			Type    string `json:"type"`
			Command string `json:"command"`
		}
		type group struct {
			Hooks []handler `json:"hooks"`
		}
		hooks, count := map[string][]group{}, 0
		for range rapid.IntRange(0, 6).Draw(t, "groups") {
			event := rapid.SampledFrom([]string{"PreToolUse", "Stop", "a/b~"}).Draw(t, "event")
			var g group
			for _, text := range rapid.SliceOfN(rapid.String(), 0, 3).Draw(t, "commands") {
				count++
				g.Hooks = append(g.Hooks, handler{"command", fmt.Sprintf("id%d %s", count, text)})
			}
			hooks[event] = append(hooks[event], g)
		}
		raw, _ := json.Marshal(map[string]any{"hooks": hooks}, json.Deterministic(true), jsontext.Multiline(rapid.Bool().Draw(t, "indent")))
		f := settings.Parse(claude.Agent.Interpret, "s.json", settings.Project, raw)
		if len(f.Hooks) != count || f.Dropped {
			t.Fatalf("%d hooks of %d; %v", len(f.Hooks), count, f.Problems)
		}
		for _, h := range f.Hooks {
			n := h.Node.Get("command")
			if settings.Unquote(n.Literal(raw)) != h.Command || 1+strings.Count(string(raw[:n.Start]), "\n") != h.Line {
				t.Fatalf("%s on line %d does not lead to %q", n.Literal(raw), h.Line, h.Command)
			}
		}
	})
}

func TestHostileFiles(t *testing.T) {
	const n = 200000
	laughs := "---\na0: &a0 [x, x]\n"
	for i := range 60 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for name, content := range map[string]string{
		"deep.json":    strings.Repeat("[", n),
		"comment.json": "//\n" + strings.Repeat(`{"a":`, n),
		"deep.toml":    "a = " + strings.Repeat("[", n),
		"dotted.toml":  `[[hooks.Stop]]` + "\n" + `hooks = [{type = "mcp_tool", input.` + strings.Repeat("a.", n/20) + "a = 1}]",
		"wide.toml":    strings.Repeat("[[a]]\nb = 1\n", n),
		"deep.md":      "---\nhooks: " + strings.Repeat("[", n) + "\n---\n",
		"laughs.md":    laughs + "hooks: *a60\n---\n",
		"loop.md":      "---\nhooks: &a [*a]\n---\n",
		"many.json":    `{"hooks":{"PreToolUse":[` + strings.Repeat("1,", n) + `1]}}`,
		"flat.json":    `{"a":[` + strings.Repeat("1,", 3*n) + "1]}",
		"flat.toml":    `a = [` + strings.Repeat("1,", 3*n) + "1]",
		"long.md":      "---\nhooks: {}\n" + strings.Repeat("# a\n", n) + "---\n",
		"huge.json":    strings.Repeat(" ", 8<<20) + "{}",
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		h := agent.Agent(claude.Agent)
		if filepath.Ext(name) == ".toml" {
			h = codex.Agent
		}
		if f := settings.Read(h.Interpret, path, settings.Project); !f.Dropped || len(f.Problems) == 0 || len(f.Problems) > 100 {
			t.Errorf("%s: dropped %t with %d problems", name, f.Dropped, len(f.Problems))
		}
	}
	if f := settings.Read(claude.Agent.Interpret, t.TempDir(), settings.Project); !f.Dropped || f.Problems[0].Kind != settings.Unreadable {
		t.Errorf("a folder: %+v", f)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{guardJSON, guardTOML, configs.GuardSkill, utf16LE(guardJSON), `hooks = {Stop = [{hooks = [{type = "prompt"}]}]}`} {
		f.Add([]byte(seed))
	}
	f.Add([]byte(configs.Mistake{Handler: `{#,"args":[1]}`, Group: "@", Member: `"Stop":{}`, Top: `"PreToolUse":[@]`}.File(strings.ToUpper)))
	f.Fuzz(func(t *testing.T, raw []byte) {
		before := string(raw)
		for _, file := range []*settings.File{
			settings.Parse(claude.Agent.Interpret, "s.json", settings.User, raw), settings.Parse(claude.Agent.Interpret, "plugin.json", settings.Plugin, raw),
			settings.Parse(claude.Agent.Interpret, "s.md", settings.Skill, raw),
			settings.Parse(codex.Agent.Interpret, "h.json", settings.User, raw), settings.Parse(codex.Agent.Interpret, "c.toml", settings.User, raw),
		} {
			explained := false
			for _, p := range file.Problems {
				explained = explained || p.Effect >= settings.DropsFile
				if p.Line < 1 || p.Column < 1 || p.Message == "" {
					t.Errorf("%s: %+v", file.Path, p)
				}
			}
			if explained != file.Dropped || string(raw) != before {
				t.Errorf("%s: dropped %t with %v, or the input changed", file.Path, file.Dropped, file.Problems)
			}
			for _, h := range file.Hooks {
				if _, hash := codex.Trust(h); hash == "" || h.Line < 1 || h.File != file || file.Dropped && h.Live() {
					t.Errorf("%s: %+v", file.Path, h)
				}
			}
		}
	})
}

func TestALimitOfHookcapsIsNotBlamedOnTheAgent(t *testing.T) {
	p, _ := settings.Parse(claude.Agent.Interpret, "s.json", settings.User, []byte(`{"a":"`+strings.Repeat(",", 500_001)+`"}`)).Fatal()
	if got := p.Consequence("Claude Code"); got != "hookcap cannot tell which hooks Claude Code takes from this file" {
		t.Error(got)
	}
}
