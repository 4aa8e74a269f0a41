package agenttest

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"hookcap/internal/testkit/sandbox"
)

const windowsHookcap = `C:\bin\hookcap.exe`

// locales gives the locale from which Wine takes each code page.
var locales = map[int]string{932: "ja_JP", 936: "zh_CN", 950: "zh_TW", 949: "ko_KR", 1252: "en_US"}

// Windows returns a Machine that runs Windows programs under Wine, from the bed that
// .ci/wine-setup built. It has a C: drive, a registry and a network of its own, and
// all its processes end with the test. The test's other files are on Z:.
//
// PATH has hookcap, claude, codex, python, node and pwsh. Git Bash is where Git's
// installer puts it. docs/platforms.md lists what the bed cannot do.
func Windows(t testing.TB, s Setup) *Machine {
	t.Helper()
	needLinux(t)
	bed := os.Getenv("HOOKCAP_TEST_WINE")
	if _, err := os.Stat(filepath.Join(bed, "programs")); bed == "" || err != nil {
		sandbox.Skip(t, "this test needs Wine: run .ci/wine-setup DIR and set HOOKCAP_TEST_WINE=DIR")
	}
	locale, ok := locales[cmp.Or(s.CodePage, 932)]
	if !ok {
		t.Fatalf("the bed has no code page %d", s.CodePage)
	}
	w := &wine{bed: bed, prefix: realTempDir(t)}
	user, project := s.folders()
	box := boxAt(t, w.onC("users", user), w.onC("work", project))

	programs, path := s.programs()
	temp := w.path(filepath.Join(box.Home, "AppData", "Local", "Temp"))
	// Wine makes PATH, TEMP and TMP from these three.
	box.Env = slices.Concat(windowsVariables(w, box.Env), w.variables(user, locale),
		[]string{"WINEPATH=" + strings.Join(path, ";"), "WINETEMP=" + temp, "WINETMP=" + temp})
	box.Write(w.onC("bin", "hookcap.exe"), windowsBinary(t))
	w.start(t, box, programs)
	return &Machine{Box: box, Python: "python", Limit: defaultLimit, t: t, wine: w}
}

// programs returns the folders in C:\Program Files, and the folders to add to PATH.
func (s Setup) programs() (folders, path []string) {
	path = []string{`C:\bin`}
	dirs := []string{"Bed", "Claude", `Codex\bin`, "Python", "nodejs"}
	if !s.NoGitBash {
		dirs = append(dirs, `Git\cmd`)
	}
	if !s.NoPowerShell {
		dirs = append(dirs, `PowerShell\7`)
	}
	for _, dir := range dirs {
		folder, _, _ := strings.Cut(dir, `\`)
		folders, path = append(folders, folder), append(path, `C:\Program Files\`+dir)
	}
	return folders, path
}

// windowsVariables keeps a Box's variables that name its folders, with their Windows names.
func windowsVariables(w *wine, env []string) []string {
	var kept []string
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if filepath.IsAbs(value) && !slices.Contains([]string{"HOME", "PATH", "SHELL", "TMPDIR"}, name) {
			kept = append(kept, name+"="+w.path(value))
		}
	}
	return kept
}

var builtForWindows struct {
	sync.Mutex
	content string
}

// windowsBinary returns the content of hookcap.exe, which it builds once.
func windowsBinary(t testing.TB) string {
	t.Helper()
	builtForWindows.Lock()
	defer builtForWindows.Unlock()
	if builtForWindows.content == "" {
		sandbox.Binary(t) // it tells `go test` that the result depends on every source file
		exe := filepath.Join(t.TempDir(), "hookcap.exe")
		GoForWindows(t, "build", "-o", exe, "./cmd/hookcap")
		content, err := os.ReadFile(exe)
		must(t, err)
		builtForWindows.content = string(content)
	}
	return builtForWindows.content
}

// startEnv is read before any test changes the environment.
var startEnv = os.Environ()

// GoForWindows runs the go command in the repository's root, with Windows as its target.
func GoForWindows(t testing.TB, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Env = sandbox.Repo(t), slices.Concat(startEnv, []string{"GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0"})
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go %s: %v\n%s", args[0], err, out)
	}
}
