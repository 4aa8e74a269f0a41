// Package sandbox runs the real hookcap binary for tests, in a scratch project
// with a scratch home and a cleared environment, so that no test can reach the
// settings of whoever runs it.
package sandbox

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

// A Box is one user's machine: a home and a project.
type Box struct {
	Home    string
	Project string   // holds an empty .claude folder; commands start here
	Env     []string // the whole environment of commands; later entries win

	t testing.TB
}

// New returns an empty Box that is removed when the test ends.
func New(t testing.TB) *Box {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	b := &Box{Home: filepath.Join(root, "home"), Project: filepath.Join(root, "project"), t: t}
	tmp := filepath.Join(root, "tmp")
	for _, dir := range []string{tmp, filepath.Join(b.Home, ".claude"), filepath.Join(b.Home, ".codex"), filepath.Join(b.Project, ".claude")} {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	b.Env = []string{
		"HOME=" + b.Home,
		"CLAUDE_CONFIG_DIR=" + filepath.Join(b.Home, ".claude"),
		"CODEX_HOME=" + filepath.Join(b.Home, ".codex"),
		"HOOKCAP_HOME=" + filepath.Join(b.Home, "hookcap"),
		"HOOKCAP_MANAGED_DIR=" + filepath.Join(root, "managed"),
		"TMPDIR=" + tmp,
		"PATH=" + Path(),
	}
	if runtime.GOOS == "windows" {
		b.Env = append(b.Env, "USERPROFILE="+b.Home, "TEMP="+tmp, "TMP="+tmp,
			"SystemRoot="+os.Getenv("SystemRoot"), "PATHEXT="+os.Getenv("PATHEXT"))
	} else {
		b.Env = append(b.Env, "LANG=C.UTF-8", "SHELL=/bin/bash")
	}
	if coverDir != "" {
		b.Env = append(b.Env, "GOCOVERDIR="+coverDir)
	}
	return b
}

// For returns the same Box for use in a subtest.
func (b *Box) For(t testing.TB) *Box {
	sub := *b
	sub.t = t
	return &sub
}

// Path returns the PATH of commands in a Box: the system's folders, then the
// caller's, where a user's own Python may be.
func Path() string {
	if runtime.GOOS == "windows" {
		return os.Getenv("PATH")
	}
	return "/usr/bin:/bin:" + os.Getenv("PATH")
}

// Write creates a file, executable if it starts with #!, and returns its path.
// A relative name is in the project.
func (b *Box) Write(name, content string) string {
	b.t.Helper()
	path, mode := b.abs(name), os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		b.t.Fatal(err)
	}
	// A child forked by a parallel test would hold the file open for writing, and
	// running it would then fail with "text file busy".
	defer holdForks()()
	if err := os.WriteFile(path, []byte(content), mode); err != nil {
		b.t.Fatal(err)
	}
	return path
}

// Read returns a file's content. A relative name is in the project.
func (b *Box) Read(name string) string {
	b.t.Helper()
	content, err := os.ReadFile(b.abs(name))
	if err != nil {
		b.t.Fatal(err)
	}
	return string(content)
}

func (b *Box) abs(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(b.Project, name)
}

// Command prepares any program to run in the Box.
func (b *Box) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.t.Context(), program, args...)
	cmd.Dir, cmd.Env = b.Project, append([]string(nil), b.Env...)
	return cmd
}

// A Result is what a finished command gave.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Run runs a prepared command to its end.
func (b *Box) Run(cmd *exec.Cmd) Result {
	b.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) && !errors.Is(err, exec.ErrWaitDelay) {
		b.t.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Hookcap runs hookcap with empty stdin.
func (b *Box) Hookcap(args ...string) Result {
	b.t.Helper()
	return b.Feed("", args...)
}

// Feed runs hookcap with the given stdin.
func (b *Box) Feed(stdin string, args ...string) Result {
	b.t.Helper()
	cmd := b.Command(Binary(b.t), args...)
	cmd.Stdin = strings.NewReader(stdin)
	return b.Run(cmd)
}

// Want fails the test unless the command exited with code and its output, on
// either stream, holds each of the texts.
func (r Result) Want(t testing.TB, code int, texts ...string) Result {
	t.Helper()
	if r.Code != code {
		t.Fatalf("exit status %d, want %d\nstdout:\n%s\nstderr:\n%s", r.Code, code, r.Stdout, r.Stderr)
	}
	for _, text := range texts {
		if !strings.Contains(r.Stdout+r.Stderr, text) {
			t.Errorf("output lacks %q\nstdout:\n%s\nstderr:\n%s", text, r.Stdout, r.Stderr)
		}
	}
	return r
}

// Rows decodes JSON Lines.
func Rows[Row any](t testing.TB, lines string) []Row {
	t.Helper()
	var rows []Row
	for line := range strings.Lines(lines) {
		var row Row
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatalf("%v in %q", err, line)
		}
		rows = append(rows, row)
	}
	return rows
}
