//go:build unix

package codex_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hookcap/internal/agent/codex"
	"hookcap/internal/testkit/configs"
)

func TestTrustGivenThroughALink(t *testing.T) {
	b := configs.Machine(t, configs.Tree{".codex/hooks.json": configs.Stop("a")})
	link := filepath.Join(b.Home, "link")
	configs.Must(t, os.Symlink(b.Project, link))
	entry := state("$H/link/.codex/hooks.json:stop:0:0", stopHash("a"))

	configs.Write(b, configs.Tree{userConfig: trustedProject + entry})
	if got := codex.Agent.Load(configs.Project(b, "")).Hooks[0].Distrust; got.Project || !strings.Contains(got.Why, link+"/.codex/hooks.json:stop:0:0, another path") {
		t.Errorf("a hook: %+v", got)
	}
	configs.Write(b, configs.Tree{userConfig: "[projects.\"$H/link\"]\ntrust_level = \"trusted\"\n"})
	if got := codex.Agent.Load(configs.Project(b, "")).Hooks[0].Distrust; !got.Project || !strings.Contains(got.Why, "trusted only as "+link+",") {
		t.Errorf("a project: %+v", got)
	}
}
