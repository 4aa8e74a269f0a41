// Package emulate makes an unmodified Python or PowerShell hook treat text as it would on
// Windows with a legacy code page, on any system.
//
// It works through a sitecustomize module on PYTHONPATH and a .NET startup hook, so
// the payload is sent as it is and a correct hook stays correct. Some hooks are out of its reach. A run
// that shows no difference is a pass only if [Report.Conclusive] says so; a
// difference is real whatever the report.
package emulate

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"hookcap/internal/codepage"
	"hookcap/internal/environ"
	"hookcap/internal/phrase"
)

//go:embed sitecustomize.py
var sitecustomize string

const dirPrefix = "hookcap-codepage-"

// A Session serves one run of one hook.
type Session struct {
	// Env is the whole environment to run the hook in.
	Env []string

	dir        string
	powerShell bool  // the hook names it
	noConsole  error // why SetConsole failed
}

// Start prepares to run a hook, whose environment would be env, under page. Under the
// zero Page it uses UTF-8, whatever this machine's own page is. The caller must
// call [Session.Close].
func Start(page codepage.Page, env []string) (*Session, error) {
	if _, err := codepage.Parse(page.String()); err != nil && !page.IsZero() {
		return nil, err
	}
	dir, err := install(page)
	if err != nil {
		return nil, phrase.Obstacle{Cause: fmt.Sprintf("cannot emulate %s: %v", page, err), Remedy: "point TMPDIR (TMP on Windows) at another folder"}
	}
	if page.IsZero() {
		return &Session{Env: Baseline(env), dir: dir}, nil
	}
	if environ.Get(env, "PYTHONUTF8") == "0" {
		// In the C locale this would limit file names to ASCII, as it never does on Windows.
		env = environ.Set(environ.Set(env, "PYTHONUTF8", ""), "HOOKCAP_CODEPAGE_UTF8", "0")
	}
	return &Session{Env: prepend(env, "PYTHONPATH", dir), dir: dir}, nil
}

// prepend puts a path first in a variable that lists some.
func prepend(env []string, name, path string) []string {
	if own := environ.Get(env, name); own != "" {
		path += string(os.PathListSeparator) + own
	}
	return environ.Set(env, name, path)
}

// install writes the module into a new folder that only this user can read.
func install(page codepage.Page) (dir string, err error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	if strings.ContainsRune(parent, os.PathListSeparator) {
		return "", fmt.Errorf("PYTHONPATH cannot hold the %q in %q", os.PathListSeparator, parent)
	}
	if dir, err = os.MkdirTemp(parent, dirPrefix); err != nil {
		return "", err
	}
	source := strings.Replace(sitecustomize, "@PAGE@", page.String(), 1)
	if err := os.WriteFile(filepath.Join(dir, "sitecustomize.py"), []byte(source), 0o600); err != nil {
		_ = os.RemoveAll(dir)
		return "", err
	}
	return dir, nil
}

// A Run is what the caller knows of the hook's run. The zero Run is allowed, and
// leaves the report with less to go by.
type Run struct {
	// Args is the program that was started and its arguments; a shell's will do.
	Args []string
	// Dir is where it started, which leads to its scripts.
	Dir string
	// InputIgnored reports that no process took a byte of stdin.
	InputIgnored bool
}

// Close removes the session's files, as far as a hook's background child does not hold them.
func (s *Session) Close() { _ = os.RemoveAll(s.dir) }

// Report says how far the emulation reached. It must come before Close.
func (s *Session) Report(run Run) Report {
	n, err := readNotes(s.dir)
	report := Report{Decoded: n.decoded}
	if report.Status, report.Obstacle = s.judge(run, n); err != nil { // the rest may name a part that was not emulated
		report.Status, report.Obstacle = Partial, phrase.Obstacle{Cause: "the emulation's record of the run cannot be read: " + err.Error(), Remedy: "try the hook on Windows"}
	}
	if n.consoleRead || s.powerShell && len(n.loaded) == 0 {
		report.Runtime = codepage.PowerShell
	}
	return report
}

// Baseline returns env for the run to compare an emulated one with: in it Python
// uses UTF-8 even where this machine's own code page or locale is a legacy one.
func Baseline(env []string) []string { return environ.Set(env, "PYTHONUTF8", "1") }
