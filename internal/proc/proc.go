// Package proc starts processes and connects streams to them, with the control
// that os/exec does not give: the kind of each stream, the exact environment,
// and reads that can stop without losing a byte.
package proc

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"hookcap/internal/environ"
)

// A Spec describes a process to start.
type Spec struct {
	Args  []string // the program is looked up in Env's PATH
	Dir   string   // "" for the current folder
	Env   []string
	Files [3]*os.File // stdin, stdout and stderr
	Bond  Bond

	// line is, on Windows, a command line that is not to be made from Args.
	line string //nolint:unused,nolintlint // only Windows reads it
}

// A Bond is how a process's life relates to ours.
type Bond int

const (
	// Tied processes share our process group, and die if we are killed. Their own
	// children do not. (macOS has no means to kill them.)
	Tied Bond = iota
	// Grouped processes lead a group of their own, which Terminate and Kill reach.
	Grouped
	// Detached processes outlive us and get none of our signals.
	Detached
)

// An Exit says how a process ended.
type Exit struct {
	Code   int
	Signal string // the name of the signal that killed it, or ""
}

// ErrIdle means that a stopped [Link] would have had to wait.
var ErrIdle = errors.New("the stream is open but idle")

// StartFailureCode returns the exit status that a shell gives when it cannot start a program.
func StartFailureCode(err error) int {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, exec.ErrNotFound) {
		return 127
	}
	return 126
}

// Program returns the path of the file to run.
func (s Spec) Program() (string, error) {
	if len(s.Args) == 0 {
		return "", errors.New("there is no program to run")
	}
	name := s.Args[0]
	if filepath.Base(name) != name {
		return resolve(s.Dir, name)
	}
	for _, dir := range filepath.SplitList(cmp.Or(environ.Get(s.Env, "PATH"), "/usr/bin:/bin")) {
		if !filepath.IsAbs(dir) {
			dir, _ = filepath.Abs(filepath.Join(s.Dir, dir))
		}
		if path, err := lookUp(filepath.Join(dir, name)); err == nil {
			return path, nil
		}
	}
	return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
}

// LateOutputLimit is how long after the hook's exit a background child's output
// is still recorded. It is forwarded for as long as it comes.
const LateOutputLimit = 3 * time.Second
