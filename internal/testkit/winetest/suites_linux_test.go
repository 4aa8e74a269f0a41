package winetest

import (
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/sandbox"
)

// TestSuites runs other packages' tests as Windows programs.
func TestSuites(t *testing.T) {
	for _, pkg := range []string{
		"logs", "capture", "internal/proxy", "internal/home", "internal/shell", "internal/settings/wrapped", "internal/settings",
		"internal/agent/claude", "internal/agent/codex", "internal/swap", "internal/proc", "internal/codepage/emulate", "internal/cli",
	} {
		t.Run(pkg, func(t *testing.T) {
			m := agenttest.Windows(t, agenttest.Setup{NoGitBash: true, NoPowerShell: true})
			m.Env, m.Limit = append(m.Env, "HOOKCAP_TEST_BINARY="+m.Binary()), 11*time.Minute
			exe := filepath.Join(m.Home, path.Base(pkg)+".test.exe")
			agenttest.GoForWindows(t, "test", "-c", "-vet=off", "-o", exe, "./"+pkg)
			cmd := m.Command(m.Path(exe), "-test.v", "-test.timeout=10m")
			cmd.Dir = sandbox.Repo(t, pkg)
			got := m.Run(cmd)
			var trouble strings.Builder
			for line := range strings.Lines(got.Stdout + got.Stderr) {
				if !strings.HasPrefix(line, "=== ") && !strings.Contains(line, "--- PASS") {
					trouble.WriteString(line)
				}
			}
			passed := strings.Count(got.Stdout, "--- PASS")
			if got.Code != 0 || passed == 0 || strings.Contains(got.Stdout, "--- SKIP") {
				t.Fatalf("under Wine:\n%s", &trouble)
			}
			t.Logf("%d tests passed under Wine", passed)
		})
	}
}
