package swap

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/proc"
	"hookcap/internal/shell"
)

// A stand-in is a copy of hookcap under a name that gives it one job. There are two:
//
//   - The program of a rewritten exec-form entry. An agent that knows no "args" runs that program
//     alone, under a shell, and must get what the original program would have done alone.
//   - On Windows, the shim for MCP servers, which the agent starts with no shell. Git Bash finds the
//     script of the same name first.
const (
	entryName    = "hookcap-entry"
	originalName = "original.txt" // beside an entry's stand-in
)

// StandIn does the job of a program that has a stand-in's name, and reports whether there was one.
func StandIn(program string, args []string) (status int, done bool) {
	var argv []string
	env := os.Environ()
	switch name := strings.TrimSuffix(filepath.Base(program), ".exe"); {
	case name == entryName && len(args) == 0:
		original, err := os.ReadFile(filepath.Join(filepath.Dir(program), originalName))
		if argv = []string{"/bin/bash", "-c", string(original)}; err != nil {
			fmt.Fprintf(os.Stderr, "hookcap: %v; run hookcap off\n", err)
			return proc.StartFailureCode(err), true
		} else if runtime.GOOS == "windows" {
			argv = []string{shell.FindPowerShell(), "-NoProfile", "-Command", string(original)}
		}
	case name == shimName && len(args) == 1:
		argv = shell.Words(args[0])
		earlier := behindShim(filepath.ToSlash(filepath.Join(filepath.Dir(program), shimName)))
		if env = slices.DeleteFunc(env, isShim); earlier != "" {
			argv = append(shell.SplitPrefix(earlier), args[0])
		}
	}
	if len(argv) == 0 {
		return 0, false
	}
	exit, err := proc.Launch(argv, env)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return proc.StartFailureCode(err), true
	}
	return exit.Mimic(), true
}

// errNoStandIn means that a shell could not start a program in hookcap's folder by its bare path.
var errNoStandIn = errors.New("other agents run its program through a shell, and the path of hookcap's folder would need quotes there; set HOOKCAP_HOME to a plainer one")

// entryPath returns where the stand-in for an exec-form entry's program belongs.
func entryPath(original string) (string, error) {
	own, err := home.Dir()
	if err != nil {
		return "", err
	}
	if !shell.NeedsNoQuotes(own) {
		own = proc.ShortPath(own)
	}
	if !shell.NeedsNoQuotes(own) {
		return "", errNoStandIn
	}
	return filepath.ToSlash(filepath.Join(own, "entries", shortHash(original), entryName+exeSuffix())), nil
}

// installEntry makes the stand-in that entryPath names.
func installEntry(binary, original string) error {
	path, err := entryPath(original)
	if err == nil {
		err = files.WriteOwn(filepath.Join(filepath.Dir(path), originalName), []byte(original), 0o600)
	}
	if err == nil {
		err = installStandIn(binary, path)
	}
	return err
}

// installStandIn links a path to one kept copy, so that stand-ins outlive hookcap and take no more room.
func installStandIn(binary, path string) error {
	kept, err := keepCopy(binary)
	if err != nil || files.Same(kept, path) {
		return err
	}
	link := path + ".new"
	_ = os.Remove(link)
	if err = os.Link(kept, link); err == nil {
		err = os.Rename(link, path)
	} else if program, readErr := os.ReadFile(kept); readErr == nil {
		err = files.WriteOwn(path, program, 0o700)
	}
	if files.Runnable(path) {
		return nil // Windows keeps an earlier one that is running, and that serves
	}
	return cmp.Or(err, fmt.Errorf("programs may not run from %s; set HOOKCAP_HOME to another folder", filepath.Dir(path)))
}

func exeSuffix() string {
	if runtime.GOOS == "windows" {
		return ".exe"
	}
	return ""
}
