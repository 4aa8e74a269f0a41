package winetest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/configs"
)

func preToolUse(command string) string {
	return fmt.Sprintf(`{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":%q}]}]}}`+"\n", command)
}

// Under code page 932 the guard misreads each backslash that follows ）.
func TestClaudeCodeWithAGuardThatBreaksUnderCP932(t *testing.T) {
	m := agenttest.Windows(t, agenttest.Setup{Japanese: true})
	addHooks(t, m.Box)
	settings := preToolUse(`python "$CLAUDE_PROJECT_DIR/guard.py"`)
	m.Write(".claude/settings.json", settings)
	// Only builtins: under Wine, bash may hang when it waits for a child.
	refused, crashes := agenttest.Shell("echo rm -rf x"), agenttest.Shell(`echo "ran-$((1+1))（非公開）" rm -rf x`)

	got := m.Claude().Run(t, m.Box, agenttest.Session{Steps: []agenttest.Step{
		refused, crashes,
		agenttest.Do(func() { m.Hookcap("on", "--in-place").Want(t, 0) }),
		refused, crashes,
		agenttest.Do(func() { m.Hookcap("off").Want(t, 0) }),
	}})
	got.Want(t, 0, agenttest.LastWords)
	for i, want := range []string{"rm -rf is not allowed", "ran-2（非公開）", "rm -rf is not allowed", "ran-2（非公開）"} {
		if !strings.Contains(got.Tools[i].Text, want) {
			t.Errorf("call %d gave %q, want %q", i, got.Tools[i].Text, want)
		}
	}
	m.Hookcap("list").Want(t, 0, "blocked", "crashed")
	m.Hookcap("replay", "--last", "1").Want(t, 0, "exit 1")
	m.Hookcap("replay", "--last", "1", "--", "python", "guard_fixed.py").Want(t, 1, "replayed:  exit 2")
	if after := m.Read(".claude/settings.json"); after != settings {
		t.Errorf("after off, the settings are:\n%s", after)
	}
}

func TestRunCodexCapturesACall(t *testing.T) {
	for system, machine := range map[string]func(testing.TB, agenttest.Setup) *agenttest.Machine{
		"linux": agenttest.Linux, "windows": agenttest.Windows,
	} {
		t.Run(system, func(t *testing.T) {
			m := machine(t, agenttest.Setup{Japanese: true})
			addHooks(t, m.Box)
			command := m.Python + " guard_fixed.py"
			file := m.Write(filepath.Join(m.Home, ".codex", "hooks.json"), preToolUse(command))
			key, hash := configs.CodexTrust(m.Path(file), "PreToolUse", 0, command)
			m.Write(filepath.Join(m.Home, ".codex", "config.toml"), fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", key, hash))

			got := m.Codex().Run(t, m.Box, agenttest.Session{
				Via: []string{m.Binary(), "run"}, Steps: []agenttest.Step{agenttest.Shell(`echo "ran-$((1+1))" # 表`)},
			})
			got.Want(t, 0, agenttest.LastWords)
			if !strings.Contains(got.Tools[0].Text, "ran-2") {
				t.Errorf("the tool gave %q", got.Tools[0].Text)
			}
			m.Hookcap("show").Want(t, 0, "guard_fixed.py", "# 表", "exit 0")
		})
	}
}
