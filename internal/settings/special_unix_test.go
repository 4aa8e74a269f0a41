//go:build unix

package settings_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"hookcap/internal/settings"
	"hookcap/internal/trust"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSpecialFilesDoNotHang(t *testing.T) {
	b := machine(t, tree{".claude/agents/a.md": guardSkill})
	dir := filepath.Join(b.Project, ".claude")
	must(t, syscall.Mkfifo(filepath.Join(dir, "settings.json"), 0o600))
	must(t, syscall.Mkfifo(filepath.Join(dir, "skills"), 0o600))
	must(t, os.Symlink("/dev/zero", filepath.Join(dir, "settings.local.json")))
	must(t, os.Symlink(".", filepath.Join(dir, "agents", "loop")))
	c := settings.Load(claude, project(b, ""))
	for _, f := range c.Files[:2] {
		if !f.Dropped || f.Problems[0].Kind != settings.Unreadable {
			t.Errorf("%s: %v", f.Path, f.Problems)
		}
	}
	wantHooks(t, c.Hooks, "agent 検査 x")
}

func TestTrustGivenThroughALink(t *testing.T) {
	b := machine(t, tree{".codex/hooks.json": stop("a")})
	link := filepath.Join(b.Home, "link")
	must(t, os.Symlink(b.Project, link))
	entry := state("$H/link/.codex/hooks.json:stop:0:0", stopHash("a"))

	write(b, tree{userConfig: trustedProject + entry})
	if got := settings.Load(codex, project(b, "")).Hooks[0].Trust; got.State != trust.OtherPath || got.Near != link+"/.codex/hooks.json:stop:0:0" {
		t.Errorf("a hook: %+v", got)
	}
	write(b, tree{userConfig: "[projects.\"$H/link\"]\ntrust_level = \"trusted\"\n"})
	if got := settings.Load(codex, project(b, "")).Hooks[0].Trust; got.State != trust.UntrustedProject || got.Near != link {
		t.Errorf("a project: %+v", got)
	}
}
