//go:build unix

package replay_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hookcap/capture"
	"hookcap/replay"
)

func recorded(stdin string, kind capture.StreamKind) *capture.Call {
	return &capture.Call{
		Stdin:  capture.Stream{Data: []byte(stdin), Size: int64(len(stdin)), Kind: kind},
		Stdout: capture.Stream{Kind: kind}, Stderr: capture.Stream{Kind: kind},
		Result: capture.Result{Status: capture.Exited, StdinClosed: true},
	}
}

func script(text string) replay.Target {
	return replay.Target{Command: capture.Command{Args: []string{"sh", "-c", text}}, Env: []string{"PATH=/usr/bin:/bin"}}
}

func run(t *testing.T, c *capture.Call, target replay.Target) *capture.Call {
	t.Helper()
	got, err := replay.Run(t.Context(), c, target)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestStreamsKeepTheirBytesAndKind(t *testing.T) {
	stdin := strings.Repeat("\x00\xff表\r\n", 400_000)
	for kind, test := range map[capture.StreamKind]string{capture.Pipe: "-p", capture.Socket: "-S"} {
		got := run(t, recorded(stdin, kind), script("for fd in 0 1 2; do test "+test+" /dev/fd/$fd || exit 1; done; cat"))
		if string(got.Stdout.Data) != stdin || got.Result.ExitCode != 0 || got.Result.StdinUnread != 0 {
			t.Errorf("%s: %d bytes, %+v", kind, len(got.Stdout.Data), got.Result)
		}
	}
}

func TestStdinStaysOpenIfItDid(t *testing.T) {
	c, target := recorded("x", capture.Pipe), script("cat")
	c.Result.StdinClosed, target.Timeout = false, 200*time.Millisecond
	if got := run(t, c, target); !replay.Stopped(got) || got.Result.Signal != "SIGTERM" {
		t.Errorf("%+v", got.Result)
	}
}

func TestHookThatIgnoresTheTimeoutIsKilled(t *testing.T) {
	target := script(`trap "" TERM; sleep 60`)
	target.Timeout = time.Second
	if got := run(t, recorded("", capture.Pipe), target); got.Result.Signal != "SIGKILL" || got.Stdout.Held {
		t.Errorf("%+v, stdout held: %v", got.Result, got.Stdout.Held)
	}
}

func TestBackgroundChildDoesNotHoldUpTheRun(t *testing.T) {
	target := script(`(echo late; while [ ! -e stop ] && [ -d "$PWD" ]; do sleep 0.1; done) &`)
	target.Dir = t.TempDir()
	got := run(t, recorded("unread", capture.Socket), target)
	_ = os.WriteFile(filepath.Join(target.Dir, "stop"), nil, 0o600)
	if string(got.Stdout.Data) != "late\n" || !got.Stdout.Held || got.Result.StdinUnread != 6 {
		t.Errorf("%+v, %+v", got.Stdout, got.Result)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := replay.Run(ctx, recorded("", capture.Pipe), script("sleep 600")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("err = %v", err)
	}
}

func TestCutStdinIsRefused(t *testing.T) {
	c := recorded("abc", capture.Pipe)
	c.Stdin.Size = 9
	if _, err := replay.Run(t.Context(), c, script("true")); err == nil || !strings.Contains(err.Error(), "3 of stdin's 9") {
		t.Errorf("err = %v", err)
	}
}

func TestLateOutputThatWasRecordedIsWaitedFor(t *testing.T) {
	c := recorded("", capture.Pipe)
	c.Stdout = capture.Stream{Data: []byte("late\n"), Size: 5, Held: true}
	if got := run(t, c, script(`(sleep 1; echo late) &`)); replay.Compare(c, got).Any() || !got.Stdout.Held {
		t.Errorf("%+v", got.Stdout)
	}
}
