package winetest

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"hookcap/internal/testkit/sandbox"
)

// Wine 8 lacks the call with which os.RemoveAll, and so t.TempDir, deletes. This
// switches on the older way that Go keeps for such systems.
const removeAllFallback = `package %s_test

import _ "unsafe"

//go:linkname deleteFallback internal/syscall/windows.TestDeleteatFallback
var deleteFallback bool

func init() { deleteFallback = true }
`

// TestSuites runs other packages' tests as Windows programs.
func TestSuites(t *testing.T) {
	b := newBed(t, 932)
	b.Env = append(b.Env, "HOOKCAP_TEST_BINARY="+windowsPath(b.exe))
	for _, pkg := range []string{
		"logs", "capture", "internal/proxy", "internal/home", "internal/shell", "internal/settings/wrapped", "internal/settings",
		"internal/agent/claude", "internal/agent/codex", "internal/swap", "internal/swap/start", "internal/codepage/emulate", "internal/cli",
	} {
		t.Run(pkg, func(t *testing.T) {
			b := &bed{Box: b.For(t), t: t}
			dir, exe := sandbox.Repo(t, pkg), filepath.Join(b.Home, path.Base(pkg)+".test.exe")
			source := b.Write("fallback.go", fmt.Sprintf(removeAllFallback, path.Base(pkg)))
			overlay := b.Write("overlay.json", fmt.Sprintf(`{"Replace":{%q:%q}}`, filepath.Join(dir, "wine_fallback_test.go"), source))
			b.compile("test", "-c", "-vet=off", "-overlay", overlay, "-ldflags=-checklinkname=0", "-o", exe, "./"+pkg)
			cmd := b.wine(exe, "-test.v", "-test.timeout=20m")
			cmd.Dir = dir
			got := b.Run(cmd)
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
