// Package agenttest drives the real agent clients against a scripted model, for tests.
//
// A client runs in a [sandbox.Box] with a made-up key, and in a network namespace
// of its own that has only loopback, where the mock model is all it can reach. The
// test itself stays outside, so tests can run in parallel and steps are plain Go.
// Without the client, or without namespaces, the test is skipped by [sandbox.Skip].
//
// [Linux] and [Windows] each give a [Machine], on which the same test drives the
// clients of either system.
package agenttest

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"hookcap/internal/testkit/sandbox"
)

// A Client is an installed agent.
type Client struct {
	Path string
	api  api
	wine *wine // nil on Linux
}

// Claude returns the Claude Code that the host table was measured on.
func Claude(t testing.TB) Client { return installed(t, "HOOKCAP_TEST_CLAUDE", messagesAPI{}) }

// ClaudeOld returns the oldest Claude Code that is tested.
func ClaudeOld(t testing.TB) Client { return installed(t, "HOOKCAP_TEST_CLAUDE_OLD", messagesAPI{}) }

// Codex returns the Codex CLI.
func Codex(t testing.TB) Client { return installed(t, "HOOKCAP_TEST_CODEX", responsesAPI{}) }

// CodexOld returns the oldest Codex CLI that is tested.
func CodexOld(t testing.TB) Client { return installed(t, "HOOKCAP_TEST_CODEX_OLD", responsesAPI{}) }

// Copilot returns GitHub's Copilot CLI, which runs the hooks in Claude Code's settings too.
func Copilot(t testing.TB) Client { return installed(t, "HOOKCAP_TEST_COPILOT", chatAPI{}) }

// needLinux skips a test on other systems, in CI too: nothing that could be installed there would let it run.
func needLinux(t testing.TB) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("this test needs Linux's network namespaces")
	}
}

// Gemini returns Gemini CLI.
func Gemini(t testing.TB) Client { return installed(t, "HOOKCAP_TEST_GEMINI", contentAPI{}) }

func installed(t testing.TB, variable string, api api) Client {
	t.Helper()
	needLinux(t)
	path := os.Getenv(variable)
	if path == "" {
		sandbox.Skip(t, "this test needs a real client; set "+variable+" to its path")
	}
	return Client{Path: path, api: api}
}

// A Session is one launch of a client.
type Session struct {
	Steps  []Step // after the last one, the model ends its turn
	Prompt string // "go" by default
	// Prompts replaces Prompt with several, one turn each. It is for Claude Code in
	// print mode, whose Stdout is then JSON Lines.
	Prompts []string

	Via  []string // a command to launch the client through, such as {hookcap, "run"}
	Args []string // more arguments for the client
	Env  []string // more variables, as NAME=VALUE
	Dir  string   // where it starts; the project by default
	// Allow lists the tools that Claude Code runs without asking. If it is nil they
	// are Bash, Read, Write and Edit.
	Allow []string

	// Interactive runs the client's terminal interface in a private tmux, until the
	// model has ended its turn after the last step and Finally has returned.
	Interactive bool
	// Started and Finally get the terminal before the first step and after the last.
	Started, Finally func(*Terminal)

	Timeout time.Duration // two minutes by default
}

// A Result is what happened in a Session.
type Result struct {
	// Result holds the client's own output. When interactive, Stdout is the last screen.
	sandbox.Result
	Tools    []ToolResult // one for each Tool or Shell step that was played
	Requests []string     // for each request to the model, its new text, tool results aside
	Offered  []string     // the names of the tools that the client offered the model
}

// A ToolResult is what the model heard back from a tool call.
type ToolResult struct {
	Tool     string
	Answered bool // false if the turn ended first
	Text     string
	IsError  bool   // as marked by Claude Code; Codex has no such mark
	Beside   string // the other text of the same request, where hooks' context arrives
}

// Reached reports whether text was sent to the model, in a tool result or otherwise.
func (r Result) Reached(text string) bool {
	return slices.ContainsFunc(r.Requests, func(request string) bool { return strings.Contains(request, text) }) ||
		slices.ContainsFunc(r.Tools, func(tool ToolResult) bool { return strings.Contains(tool.Text, text) })
}

// Run launches the client and plays the session's steps. It fails the test if the
// client outlasts the timeout.
func (c Client) Run(t testing.TB, box *sandbox.Box, s Session) Result {
	t.Helper()
	s.Prompt, s.Dir = cmp.Or(s.Prompt, "go"), cmp.Or(s.Dir, box.Project)
	ctx, cancel := context.WithTimeout(t.Context(), cmp.Or(s.Timeout, defaultLimit))
	defer cancel()

	launch := c.api.launch(t, box, s)
	if c.wine != nil {
		// Windows has a temporary folder in the home.
		launch.env = slices.DeleteFunc(launch.env, func(entry string) bool { return strings.Contains(entry, "TMPDIR=") })
	}
	argv := slices.Concat(s.Via, []string{c.Path}, launch.args)
	m := &model{api: c.api, steps: s.Steps, requests: make(chan exchange)}
	if s.Interactive {
		if c.wine != nil {
			t.Fatal("the clients draw no terminal interface under Wine")
		}
		m.terminal = newTerminal(t)
		defer m.terminal.close()
		argv = m.terminal.command(s.Dir, argv)
	}
	// Files, unlike pipes, do not make the test wait for a hook's background children.
	stdout, stderr := outputFile(t), outputFile(t)
	cmd := c.wine.command(ctx, argv)
	cmd.Dir, cmd.Env = s.Dir, slices.Concat(box.Env, launch.env, s.Env)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, stderr, time.Second
	if launch.prompts != nil {
		cmd.Stdin = &promptReader{ctx: ctx, prompts: launch.prompts, stdout: stdout.Name()}
	}
	defer m.serve(ctx, c.wine.startClient(t, cmd))()

	ended := make(chan error, 1)
	if !s.Interactive {
		go func() { ended <- cmd.Wait() }()
	} else if err := cmd.Wait(); err != nil {
		t.Fatalf("starting tmux: %v\n%s", err, box.Read(stderr.Name()))
	} else if s.Started != nil {
		s.Started(m.terminal)
	}
	err := m.play(ctx, ended)
	m.Stdout, m.Stderr = box.Read(stdout.Name()), box.Read(stderr.Name())
	if s.Interactive {
		if err == nil && s.Finally != nil {
			s.Finally(m.terminal)
		}
		m.Stdout = m.terminal.Screen()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && ctx.Err() == nil {
		m.Code = exit.ExitCode()
	} else if err != nil {
		t.Fatalf("%s: %v, with %d steps left\nstdout:\n%s\nstderr:\n%s", c.Path, err, len(m.steps), m.Stdout, m.Stderr)
	}
	return m.Result
}

func outputFile(t testing.TB) *os.File {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file
}
