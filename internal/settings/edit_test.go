package settings_test

import (
	"strings"
	"testing"

	"hookcap/internal/agent"
	"hookcap/internal/agent/claude"
	"hookcap/internal/agent/codex"
	"hookcap/internal/settings"
)

// An edit changes the bytes of one value, in each format and however the file is saved.
func TestEditsChangeOnlyTheirValue(t *testing.T) {
	for _, c := range []struct {
		agent         agent.Agent
		name, content string
	}{
		{claude.Agent, "s.json", "{\n\t\"hooks\": {\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": OLD , \"timeout\": 5000}]}]}}\n"},
		{codex.Agent, "c.toml", "# 設定\n[[hooks.Stop]]\nhooks = [{type = \"command\", command = OLD , timeout = 5000}]\n"},
		{claude.Agent, "s.md", "---\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: OLD # 設定\n          timeout: 5000\n---\nBody\n"},
	} {
		for _, save := range []func(string) string{func(s string) string { return s }, func(s string) string { return settings.UTF8BOM + crlf(s) }} {
			before := save(strings.Replace(c.content, "OLD", `"検査 \"a\""`, 1))
			h := settings.Parse(c.agent.Interpret, c.name, settings.User, []byte(before)).Hooks[0]
			command, timeout := h.Set("command", `"b"`), h.Set("timeout", "5")
			if command == nil || timeout == nil || h.Set("absent", "1") != nil {
				t.Fatalf("%s: the edits are %v and %v", c.name, command, timeout)
			}
			got := settings.Apply(h.File.Raw, append(timeout.Splices, command.Splices...)...)
			if want := save(strings.NewReplacer("OLD", `"b"`, "5000", "5").Replace(c.content)); string(got) != want {
				t.Errorf("%s: got %q, want %q", c.name, got, want)
			}
		}
	}
}

func TestAValueWhoseBytesAreNotKnownHasNoEdit(t *testing.T) {
	for _, command := range []string{"|\n            a\n", "a\n            b\n", "*name\n"} {
		content := "---\nname: &name x\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: " + command + "---\n"
		if edit := settings.Parse(claude.Agent.Interpret, "s.md", settings.Skill, []byte(content)).Hooks[0].Set("command", `"b"`); edit != nil {
			t.Errorf("%q has the edit %v", command, edit)
		}
	}
}
