package agenttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"hookcap/internal/testkit/sandbox"
)

// A Terminal is the screen and keyboard of an interactive client.
type Terminal struct {
	t    testing.TB
	dir  string
	tmux []string // the command that reaches the private server
}

func newTerminal(t testing.TB) *Terminal {
	t.Helper()
	tmux := sandbox.Need(t, "tmux")
	dir, err := os.MkdirTemp("", "tmux") //nolint:usetesting // t.TempDir can be too long for a socket's name
	if err != nil {
		t.Fatal(err)
	}
	return &Terminal{t, dir, []string{tmux, "-u", "-f", os.DevNull, "-S", filepath.Join(dir, "socket")}}
}

// command returns what starts argv in the terminal. The screen outlives it.
func (term *Terminal) command(dir string, argv []string) []string {
	return slices.Concat(term.tmux, []string{
		"set-option", "-g", "remain-on-exit", "on", ";", "new-session", "-d", "-x", "170", "-y", "100", "-c", dir,
	}, argv)
}

func (term *Terminal) run(args ...string) (string, error) {
	cmd := exec.Command(term.tmux[0], slices.Concat(term.tmux[1:], args)...)
	cmd.Env = []string{"LANG=C.UTF-8"}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (term *Terminal) must(args ...string) string {
	term.t.Helper()
	output, err := term.run(args...)
	if err != nil {
		term.t.Fatalf("tmux %s: %v\n%s", args[0], err, output)
	}
	return output
}

// Screen returns the text on the screen and in its scrollback.
func (term *Terminal) Screen() string {
	term.t.Helper()
	return strings.TrimSpace(term.must("capture-pane", "-p", "-J", "-S", "-"))
}

// Press sends keys as tmux names them: "Enter", "Escape", "C-c", or plain text.
func (term *Terminal) Press(keys ...string) {
	term.t.Helper()
	term.must(append([]string{"send-keys"}, keys...)...)
}

// WaitFor fails the test unless text appears on the screen within a minute.
// Until then it presses the keys, if any, again and again.
func (term *Terminal) WaitFor(text string, keys ...string) {
	term.t.Helper()
	// Codex takes keys that follow each other quickly for pasted text, in which Enter only starts a new line.
	const keyPause = 500 * time.Millisecond
	pressed := time.Now()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(term.Screen(), text); time.Sleep(4 * pollInterval) {
		if time.Now().After(deadline) {
			term.t.Fatalf("the screen never showed %q:\n%s", text, term.Screen())
		}
		if len(keys) > 0 && time.Since(pressed) > keyPause {
			term.Press(keys...)
			pressed = time.Now()
		}
	}
}

// close ends the client first, so that it writes nothing while the test's folders are removed.
func (term *Terminal) close() {
	if pid, err := term.run("display-message", "-p", "#{?pane_dead,,#{pane_pid}}"); err == nil {
		killGroup(strings.TrimSpace(pid))
	}
	_, _ = term.run("kill-server")
	_ = os.RemoveAll(term.dir)
}
