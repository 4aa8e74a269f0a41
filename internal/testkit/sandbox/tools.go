package sandbox

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"testing"
)

// Skip skips a test that lacks something. In CI nothing may be lacking, so there it fails.
func Skip(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("a skip is a failure in CI: %s", reason)
	}
	t.Skip(reason)
}

// Need returns the path of a program that a test cannot do without.
func Need(t testing.TB, program string) string {
	t.Helper()
	for _, dir := range filepath.SplitList(Path()) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path
		}
	}
	Skip(t, "this test needs "+program+" on PATH")
	return ""
}

// Repo returns the path of a file in the repository.
func Repo(t testing.TB, path ...string) string {
	t.Helper()
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(append([]string{dir}, path...)...)
		}
	}
	t.Fatalf("no go.mod above %s", startDir)
	return ""
}

// These are read before any test changes the folder or the environment.
var (
	startDir, _ = os.Getwd()
	startEnv    = os.Environ()
)

// coverDir, if set, is where the binary reports the statements that it has run. It is
// not taken from GOCOVERDIR, which `go test -cover` points at a folder of its own.
var coverDir = os.Getenv("HOOKCAP_TEST_COVERDIR")

var built struct {
	sync.Once
	dir, path string
	err       error
}

// Binary returns the path of hookcap, built once from the sources under test.
// HOOKCAP_TEST_BINARY names a ready one, for where there is no Go, as under Wine.
// A package that calls Binary must call [Main] from its TestMain.
func Binary(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("HOOKCAP_TEST_BINARY"); path != "" {
		return path
	}
	repo := Repo(t)
	built.Do(func() {
		if built.dir, built.err = os.MkdirTemp("", "hookcap-test-"); built.err != nil {
			return
		}
		built.path = filepath.Join(built.dir, "hookcap")
		if runtime.GOOS == "windows" {
			built.path += ".exe"
		}
		args := []string{"build", "-o", built.path}
		if coverDir != "" {
			args = append(args, "-cover", "-covermode=atomic")
		}
		build := exec.Command("go", append(args, "./cmd/hookcap")...)
		build.Dir, build.Env = repo, append(slices.Clone(startEnv), "CGO_ENABLED=0")
		if out, err := build.CombinedOutput(); err != nil {
			built.err = fmt.Errorf("%w\n%s", err, out)
		}
		touchSources(repo)
	})
	if built.err != nil {
		t.Fatalf("building hookcap: %v", built.err)
	}
	return built.path
}

// touchSources shows `go test` that the result depends on every source file, so
// that it does not answer from its cache after one has changed.
func touchSources(repo string) {
	_ = filepath.WalkDir(repo, func(path string, entry os.DirEntry, _ error) error {
		if entry != nil && entry.Name() == ".git" {
			return filepath.SkipDir
		}
		_, _ = os.Stat(path)
		return nil
	})
}

// Main runs a package's tests, then removes the binary built for them.
func Main(m *testing.M) {
	m.Run()
	if built.dir != "" {
		_ = os.RemoveAll(built.dir)
	}
}

// holdForks keeps other goroutines from starting processes until release is called.
func holdForks() (release func()) {
	syscall.ForkLock.RLock()
	return syscall.ForkLock.RUnlock
}

// Overlap doubles the number of parallel tests, unless -parallel is given. It is for a
// package in which many tests wait for a slow hook or a timeout, and comes before [Main].
func Overlap() { _ = flag.Set("test.parallel", strconv.Itoa(2*runtime.GOMAXPROCS(0))) }
