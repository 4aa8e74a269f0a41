package proxy_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"hookcap/capture"
	"hookcap/internal/host"
	"hookcap/internal/proc"
	"hookcap/internal/sandbox"
)

// onHungDisk returns an agent whose writes to the project's log hang, as on a dead
// network drive, until resume is called.
func onHungDisk(t *testing.T) (a *agent, resume func()) {
	t.Helper()
	a = newAgent(t, capture.Socket)
	a.log = host.Field([]byte(a.Hookcap("status", "--json").Stdout), "log")
	// Opening this lock file waits until its other end is open.
	if err := errors.Join(os.MkdirAll(filepath.Dir(a.log), 0o700), syscall.Mkfifo(a.log+".lock", 0o600)); err != nil {
		t.Fatal(err)
	}
	opened := make(chan *os.File, 1)
	t.Cleanup(func() { _ = (<-opened).Close() })
	return a, func() {
		end, _ := os.OpenFile(a.log+".lock", os.O_RDWR, 0)
		opened <- end
	}
}

func TestSlowDiskMakesACallLateAndNotLost(t *testing.T) {
	t.Parallel()
	a, resume := onHungDisk(t)
	stdin := noise(15, 6<<20)
	a.wantUnharmed(a.wrapped(hook(t, "count")), stdin)
	a.Hookcap("status").Want(t, 0, "the disk is slow")
	time.AfterFunc(time.Second, resume)
	if got := a.Hookcap("show", "--raw", "stdin"); got != (sandbox.Result{Stdout: string(stdin)}) {
		t.Errorf("show gave %d of %d bytes, and %q", len(got.Stdout), len(stdin), got.Stderr)
	}
	a.wantRecorded(stdin, outcome{Stdout: digest(stdin)})
	if status := a.Hookcap("status").Stdout; strings.Contains(status, "is slow") || strings.Contains(status, "dropped") {
		t.Errorf("status, when all is written:\n%s", status)
	}
}

func TestReaderSaysThatCallsAreStillToCome(t *testing.T) {
	t.Parallel()
	a, resume := onHungDisk(t)
	a.wantUnharmed(a.wrapped(hook(t, "count")), []byte(payload))
	a.Hookcap("list").Want(t, 0, "still being written")
	resume()
	a.onlyCall()
}

func TestSlowDiskKeepsTheInputOfAKilledCall(t *testing.T) {
	t.Parallel()
	a, resume := onHungDisk(t)
	stdin := noise(16, 1<<20)
	a.wantSame(outcome{Status: "signal: killed"}, a.start(a.wrappedText(`cat >/dev/null; kill -KILL 0`)).send(stdin).finish())
	resume()
	a.awaitStdin(len(stdin))
	a.wantRecorded(stdin, outcome{})
}

func TestSlowDiskKeepsABackgroundChildsOutputInOrder(t *testing.T) {
	t.Parallel()
	a, resume := onHungDisk(t)
	s := a.start(a.wrappedText(`echo early; (until [ -e go-on ]; do sleep 0.01; done; echo late) &`)).send([]byte(payload))
	s.status()
	a.goOn()
	want := outcome{Stdout: "early\nlate\n"}
	a.wantSame(want, s.output())
	resume()
	a.wantRecorded([]byte(payload), want)
}

func TestFollowerWaitsForLinesThatOutliveTheirRecorder(t *testing.T) {
	t.Parallel()
	a := newAgent(t, capture.Socket)
	s := a.start(a.wrapped(hook(t, "announce", "ready"))).send([]byte(payload))
	a.awaitStdin(len(payload))
	follower := a.start([]string{sandbox.Binary(t), "list", "--follow", "--json", a.log})
	fifo := filepath.Join(a.Home, "fifo")
	if err := errors.Join(syscall.Mkfifo(fifo, 0o600), os.Rename(fifo, a.log+".lock")); err != nil {
		t.Fatal(err)
	}
	a.goOn()
	s.finish()
	time.Sleep(time.Second) // for the follower to see that the recorder is gone
	if proc.Alive(s.Process.Pid) {
		t.Fatal("the recorder is still there")
	}
	end, err := os.OpenFile(a.log+".lock", os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer end.Close()
	if row := readLine(follower.stdout); !strings.Contains(row, `"status":"exited"`) {
		t.Errorf("the follower listed %s", row)
	}
	_ = follower.Process.Kill()
	follower.status()
	a.onlyCall()
}

func TestSlowDiskAndNoWayToStartAScribe(t *testing.T) {
	a, resume := onHungDisk(t)
	defer resume()
	binary := a.Write(filepath.Join(a.Home, "hookcap-copy"), a.Read(sandbox.Binary(t)))
	if err := os.Chmod(binary, 0o700); err != nil {
		t.Fatal(err)
	}
	argv := a.wrapped(hook(t, "count"))
	argv[0] = binary
	s := a.start(argv)
	if err := os.Chmod(binary, 0o600); err != nil {
		t.Fatal(err)
	}
	a.wantSame(outcome{"exit status 2", digest([]byte(payload)), ""}, s.send([]byte(payload)).finish())
	a.Hookcap("status").Want(t, 0, "dropped because the disk did not answer")
}
