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
