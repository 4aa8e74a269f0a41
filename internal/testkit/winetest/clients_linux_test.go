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
