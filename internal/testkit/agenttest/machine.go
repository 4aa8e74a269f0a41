package agenttest

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"hookcap/internal/testkit/sandbox"
)

// A Machine is a [sandbox.Box] on Linux or on Windows, so that one test can drive both.
//
// Home, Project, Write and Read are the test's own view of its files. Give a program
// on the machine, or its settings, what Path makes of them.
type Machine struct {
	*sandbox.Box
	Python string        // the command that starts Python there
	Limit  time.Duration // how long a command may take; two minutes at first

	t    testing.TB
	wine *wine // nil on Linux
}

// A Setup says how a Machine differs from the usual one.
type Setup struct {
	Japanese bool   // the home's and the project's paths have spaces and Japanese
	User     string // replaces the Japanese user's name

	// Linux ignores the rest.
	NoGitBash, NoPowerShell bool
	CodePage                int // 932 by default; also 936, 949, 950 or 1252
}

const defaultLimit = 2 * time.Minute

// folders returns the names of the user and of the project.
func (s Setup) folders() (user, project string) {
	if s.Japanese {
		// Under code page 932, the second byte of 表 is a backslash. Neither name breaks
		// a payload that is read in that code page; a home that ends in 郎 would break every one.
		return cmp.Or(s.User, "太郎 山田"), "表示 プロジェクト"
	}
	return "user", "project"
}

// Linux returns a Machine that runs this system's own programs.
func Linux(t testing.TB, s Setup) *Machine {
	t.Helper()
	user, project := s.folders()
	root := realTempDir(t)
	box := boxAt(t, filepath.Join(root, user), filepath.Join(root, project))
	return &Machine{Box: box, Python: "python3", Limit: defaultLimit, t: t}
}

// Claude returns the machine's Claude Code. Run it with the machine's Box.
func (m *Machine) Claude() Client {
	m.t.Helper()
	if m.wine == nil {
		return Claude(m.t)
	}
	return Client{Path: "claude", api: messagesAPI{}, wine: m.wine}
}

// Codex returns the machine's Codex CLI. Run it with the machine's Box.
func (m *Machine) Codex() Client {
	m.t.Helper()
	if m.wine == nil {
		return Codex(m.t)
	}
	return Client{Path: "codex", api: responsesAPI{}, wine: m.wine}
}

// For returns the same Machine for use in a subtest.
func (m *Machine) For(t testing.TB) *Machine {
	sub := *m
	sub.Box, sub.t = m.Box.For(t), t
	return &sub
}

// Path returns the machine's name for a file. A relative name is in the project.
func (m *Machine) Path(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(m.Project, name)
	}
	if m.wine == nil {
		return name
	}
	return m.wine.path(name)
}

// Binary returns the machine's name for hookcap, built from the sources under test.
func (m *Machine) Binary() string {
	m.t.Helper()
	if m.wine == nil {
		return sandbox.Binary(m.t)
	}
	return windowsHookcap
}

// Command prepares any of the machine's programs to run there, also while a client does.
// If it outlasts the Limit, it is killed and the test fails.
func (m *Machine) Command(program string, args ...string) *exec.Cmd {
	argv := append([]string{program}, args...)
	ctx, cancel := context.WithTimeout(m.t.Context(), m.Limit)
	m.t.Cleanup(cancel)
	cmd := m.wine.command(ctx, argv)
	cmd.Dir, cmd.Env, cmd.WaitDelay = m.Project, slices.Clone(m.Env), 5*time.Second
	limit := m.Limit
	cmd.Cancel = func() error {
		if m.t.Context().Err() == nil {
			m.t.Errorf("%q took more than %v", argv, limit)
		}
		return cmd.Process.Kill()
	}
	return cmd
}

// Exec runs a program to its end, with the given stdin.
func (m *Machine) Exec(stdin, program string, args ...string) sandbox.Result {
	m.t.Helper()
	cmd := m.Command(program, args...)
	cmd.Stdin = strings.NewReader(stdin)
	return m.Run(cmd)
}

// Hookcap runs the machine's hookcap with empty stdin.
func (m *Machine) Hookcap(args ...string) sandbox.Result {
	m.t.Helper()
	return m.Feed("", args...)
}

// Feed runs the machine's hookcap with the given stdin.
func (m *Machine) Feed(stdin string, args ...string) sandbox.Result {
	m.t.Helper()
	return m.Exec(stdin, m.Binary(), args...)
}

// boxAt returns a new Box, with its home and its project moved.
func boxAt(t testing.TB, home, project string) *sandbox.Box {
	t.Helper()
	box := sandbox.New(t)
	for from, to := range map[string]string{box.Home: home, box.Project: project} {
		must(t, os.MkdirAll(filepath.Dir(to), 0o755))
		must(t, os.Rename(from, to))
		for i := range box.Env {
			box.Env[i] = strings.Replace(box.Env[i], "="+from, "="+to, 1)
		}
	}
	box.Home, box.Project = home, project
	return box
}

func realTempDir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return dir
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
