//go:build unix

package claude_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"hookcap/internal/agent/claude"
	"hookcap/internal/settings"
	"hookcap/internal/testkit/configs"
)

func TestSpecialFilesDoNotHang(t *testing.T) {
	b := configs.Machine(t, configs.Tree{".claude/agents/a.md": configs.GuardSkill})
	dir := filepath.Join(b.Project, ".claude")
	configs.Must(t, syscall.Mkfifo(filepath.Join(dir, "settings.json"), 0o600))
	configs.Must(t, syscall.Mkfifo(filepath.Join(dir, "skills"), 0o600))
	configs.Must(t, os.Symlink("/dev/zero", filepath.Join(dir, "settings.local.json")))
	configs.Must(t, os.Symlink(".", filepath.Join(dir, "agents", "loop")))
	c := claude.Agent.Load(configs.Project(b, ""))
	for _, f := range c.Files[:2] {
		if !f.Dropped || f.Problems[0].Kind != settings.Unreadable {
			t.Errorf("%s: %v", f.Path, f.Problems)
		}
	}
	configs.WantHooks(t, c.Hooks, configs.Off("agent 検査 x", settings.Untrusted))
}
