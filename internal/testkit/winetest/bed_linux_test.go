package winetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hookcap/internal/testkit/sandbox"
)

func TestMain(m *testing.M) { sandbox.Main(m) }

// A bed is a Windows machine with its own user and project.
type bed struct {
	*sandbox.Box
	t   *testing.T
	dir string // what .ci/wine-setup built
	exe string // hookcap.exe
}

var locales = map[int]string{932: "ja_JP", 936: "zh_CN", 950: "zh_TW", 949: "ko_KR", 1252: "en_US"}

// newBed starts Wine with a code page. Beds share one prefix, so their tests must not overlap.
func newBed(t *testing.T, page int) *bed {
	t.Helper()
	dir := os.Getenv("HOOKCAP_TEST_WINE")
	if dir == "" {
		sandbox.Skip(t, "this test needs Wine: run .ci/wine-setup DIR and set HOOKCAP_TEST_WINE=DIR")
	}
	b := &bed{Box: sandbox.New(t), t: t, dir: dir}
	b.exe = filepath.Join(b.Home, "hookcap.exe")
	b.compile("build", "-o", b.exe, "./cmd/hookcap")
	for i, entry := range b.Env {
		if name, value, _ := strings.Cut(entry, "="); strings.HasSuffix(name, "_HOME") || strings.HasSuffix(name, "_DIR") {
			b.Env[i] = name + "=" + windowsPath(value)
		}
	}
	b.Env = append(b.Env,
		"WINEPREFIX="+filepath.Join(dir, "prefix"), "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree=;mshtml=",
		"WINEPATH="+windowsPath(filepath.Join(dir, "python")), "PYTHONDONTWRITEBYTECODE=1",
		"LOCPATH="+filepath.Join(dir, "locales"), "LANG="+locales[page]+".UTF-8")

	// Started apart, Wine's own processes hold no test's pipes open. Their streams are /dev/null.
	boot := b.Command("unshare", "-rn", "sh", "-c", "wineserver --persistent=60 && wine wineboot")
	if err := boot.Run(); err != nil {
		t.Fatalf("starting Wine: %v", err)
	}
	t.Cleanup(func() {
		stop := exec.Command("unshare", "-rn", "sh", "-c", "wineserver --kill; wineserver --wait")
		stop.Env = b.Env
		_ = stop.Run()
	})
	return b
}

func windowsPath(path string) string { return `Z:` + strings.ReplaceAll(path, "/", `\`) }

// compile runs the go command for Windows.
func (b *bed) compile(args ...string) {
	b.t.Helper()
	cmd := exec.CommandContext(b.t.Context(), "go", args...)
	cmd.Dir, cmd.Env = sandbox.Repo(b.t), append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		b.t.Fatalf("go %s: %v\n%s", args[0], err, out)
	}
}

func (b *bed) wine(args ...string) *exec.Cmd {
	cmd := b.Command("unshare", append([]string{"-rn", "wine"}, args...)...)
	// A process whose parent was killed while creating it never starts, and keeps its pipes until Wine ends.
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

func (b *bed) feed(stdin string, args ...string) sandbox.Result {
	b.t.Helper()
	cmd := b.wine(args...)
	cmd.Stdin = strings.NewReader(stdin)
	return b.Run(cmd)
}

func (b *bed) hookcap(args ...string) sandbox.Result {
	b.t.Helper()
	return b.feed("", append([]string{b.exe}, args...)...)
}
