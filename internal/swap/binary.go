package swap

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"hookcap/internal/files"
	"hookcap/internal/home"
)

// lastingBinary returns a path at which hooks can go on finding this program.
func lastingBinary() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("finding hookcap's own path: %w", err)
	}
	if builtByGoRun(path) {
		return keepCopy(path)
	}
	// A package manager's link outlives an upgrade; the file behind it does not.
	if link, err := exec.LookPath(filepath.Base(path)); err == nil && files.Same(link, path) {
		return link, nil
	}
	return path, nil
}

// builtByGoRun knows the two places that `go run` starts a program from:
// go-buildN/b001/exe, and HASH-d in the build cache.
func builtByGoRun(path string) bool {
	dir := filepath.Dir(path)
	name := filepath.Base(dir)
	return name == "exe" && strings.Contains(dir, "go-build") || len(name) == 66 && strings.HasSuffix(name, "-d")
}

func keepCopy(path string) (string, error) {
	own, err := home.Dir()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	kept := filepath.Join(own, "bin", "hookcap"+exeSuffix())
	if err = files.WriteOwn(kept, program, 0o700); err != nil && runtime.GOOS == "windows" && files.Runnable(kept) {
		err = nil // a copy that is running cannot be replaced there
	}
	return kept, err
}
