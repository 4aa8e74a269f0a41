//go:build unix

package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"hookcap/internal/testkit/sandbox"
)

func TestReplayAsksAtATerminal(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	file := box.Write("report.log", logText(t, madeCall("a", 0, "touch ran", "{}", 0)))
	ran := func() bool {
		_, err := os.Stat(filepath.Join(box.Project, "ran"))
		return err == nil
	}
	answer := func(text string) sandbox.Result {
		keyboard, terminal, err := pty.Open()
		if err != nil {
			t.Fatal(err)
		}
		defer keyboard.Close()
		defer terminal.Close()
		_, _ = keyboard.WriteString(text)
		cmd := box.Command(sandbox.Binary(t), "replay", file)
		cmd.Stdin = terminal
		return box.Run(cmd)
	}

	answer("\n").Want(t, 125, "touch ran", "Run them?")
	if ran() {
		t.Fatal("the command ran without consent")
	}
	answer("y\n").Want(t, 0)
	if !ran() {
		t.Error("the command did not run after consent")
	}
}

func TestProgressBarOnATerminal(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	box.Feed("{}", "wrap", "--", "true")
	screen, err := pty.Start(box.Command(sandbox.Binary(t), "replay"))
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	var shown strings.Builder
	if _, _ = screen.WriteTo(&shown); !strings.Contains(shown.String(), "] 0/1 replaying") || !strings.Contains(shown.String(), "\x1b[32msame") {
		t.Errorf("%q", shown.String())
	}
	if got := box.Hookcap("replay"); got.Stderr != "" || strings.Contains(got.Stdout, "\x1b") {
		t.Errorf("without a terminal: %+v", got)
	}
}

func TestReplayAsksBeforeHooksThatAct(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	box.Feed(`{"hook_event_name":"PostToolUse"}`, "wrap", "-c", "echo >>staged")
	box.Feed(`{"hook_event_name":"PreToolUse"}`, "wrap", "-c", "true")
	atTerminal := func(answer string, args ...string) string {
		cmd := box.Command(sandbox.Binary(t), append([]string{"replay"}, args...)...)
		screen, err := pty.Start(cmd)
		if err != nil {
			t.Fatal(err)
		}
		defer screen.Close()
		var shown strings.Builder
		_, _ = screen.WriteString(answer)
		_, _ = screen.WriteTo(&shown)
		_ = cmd.Wait()
		return shown.String()
	}
	if shown := atTerminal("n\n"); !strings.Contains(shown, "    echo >>staged") || strings.Contains(shown, "    true") || box.Read("staged") != "\n" {
		t.Errorf("after a no: %q", shown)
	}
	if shown := atTerminal("", "--event", "PreToolUse"); !strings.Contains(shown, "1 same") {
		t.Errorf("for a guard: %q", shown)
	}
	atTerminal("y\n")
	if box.Hookcap("replay").Want(t, 0); box.Read("staged") != "\n\n\n" {
		t.Errorf("a yes and a script left %q", box.Read("staged"))
	}
}
