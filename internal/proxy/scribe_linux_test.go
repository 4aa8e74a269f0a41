package proxy_test

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"hookcap/capture"
	"hookcap/internal/testkit/sandbox"
	"hookcap/logs"
)

// newProjectAgent returns an agent that records in its project's own log.
func newProjectAgent(t *testing.T) *agent {
	t.Helper()
	a := newAgent(t, capture.Socket)
	a.log = gjson.Get(a.Hookcap("status", "--json").Stdout, "log").Str
	return a
}

// hangDisk makes writes to the log hang, as on a dead network drive, until resume is called.
func (a *agent) hangDisk() (resume func()) {
	a.t.Helper()
	// Opening this lock file waits until its other end is open.
	fifo := filepath.Join(a.Home, "fifo")
	if err := errors.Join(os.MkdirAll(filepath.Dir(a.log), 0o700), syscall.Mkfifo(fifo, 0o600), os.Rename(fifo, a.log+".lock")); err != nil {
		a.t.Fatal(err)
	}
	openEnd := sync.OnceValues(func() (*os.File, error) { return os.OpenFile(a.log+".lock", os.O_RDWR, 0) })
	a.t.Cleanup(func() {
		end, _ := openEnd()
		a.awaitQueues()
		_ = end.Close()
	})
	return func() { _, _ = openEnd() }
}

func TestSlowDiskMakesACallLateAndNotLost(t *testing.T) {
	t.Parallel()
	a, stdin := newProjectAgent(t), noise(15, 6<<20)
	resume := a.hangDisk()
	a.wantUnharmed(a.wrapped(hook(t, "count")), stdin)
	a.awaitMark()
	a.Hookcap("status").Want(t, 0, "the disk is slow")
	resume()
	a.wantRecorded(stdin, outcome{Stdout: digest(stdin)})
	if status := a.Hookcap("status").Stdout; strings.Contains(status, "is slow") || strings.Contains(status, "dropped") {
		t.Errorf("status, when all is written:\n%s", status)
	}
}

func (a *agent) awaitMark() {
	a.t.Helper()
	eventually(a.t, "lines to be marked as queued", func() bool { return logs.Queued(a.log, 0) })
}

func TestCommandsWaitForASlowDisk(t *testing.T) {
	t.Parallel()
	for command, inTime := range map[string]string{"list": "PreToolUse", "clean": "Deleted"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			a := newProjectAgent(t)
			resume := a.hangDisk()
			a.wantUnharmed(a.wrapped(hook(t, "count")), []byte(payload))
			a.awaitMark()
			a.Hookcap(command).Want(t, 0, "still being written")
			time.AfterFunc(500*time.Millisecond, resume)
			a.Hookcap(command).Want(t, 0, inTime)
		})
	}
}

func TestSlowDiskKeepsTheInputOfAKilledCall(t *testing.T) {
	t.Parallel()
	a := newAgent(t, capture.Socket)
	resume := a.hangDisk()
	stdin := noise(16, 1<<20)
	a.wantSame(outcome{Status: "signal: killed"}, a.start(a.wrappedText(`cat >/dev/null; kill -KILL 0`)).send(stdin).finish())
	resume()
	a.awaitStdin(len(stdin))
	a.wantRecorded(stdin, outcome{})
}

func TestSlowDiskKeepsABackgroundChildsOutput(t *testing.T) {
	t.Parallel()
	a := newProjectAgent(t)
	resume := a.hangDisk()
	want := outcome{"exit status 0", "early\nlate\n", ""}
	a.wantSame(want, a.start(a.wrappedText(`echo early; (sleep 1.5; echo late) &`)).send([]byte(payload)).finish())
	resume()
	a.wantRecorded([]byte(payload), want)
}

// The test is the child. The relay runs alone, because a scribe would leave the same mark.
func TestLinesOfAChildThatLivesOnAreMarkedAsQueued(t *testing.T) {
	t.Parallel()
	a := newAgent(t, capture.Socket)
	resume := a.hangDisk()
	relay := a.Command(sandbox.Binary(t), "wrap", "--log", a.log, "--relay", "stdout", "1", "0")
	child, _ := relay.StdinPipe()
	if err := relay.Start(); err != nil {
		t.Fatal(err)
	}
	a.awaitMark()
	resume()
	a.awaitQueues()
	if log := a.Read(a.log); !strings.Contains(log, `"type":"release"`) {
		t.Errorf("the mark is gone, and the log holds only %q", log)
	}
	_ = child.Close()
	_ = relay.Wait()
}

func TestFollowerWaitsForLinesThatOutliveTheirRecorder(t *testing.T) {
	t.Parallel()
	a := newAgent(t, capture.Socket)
	s := a.start(a.wrapped(hook(t, "announce", "ready"))).send([]byte(payload))
	a.awaitStdin(len(payload))
	follower := a.start([]string{sandbox.Binary(t), "list", "--follow", "--json", a.log})
	resume := a.hangDisk()
	a.goOn()
	s.finish()
	// A follower gives a call up once it has caught up twice with the recorder gone.
	// Each of these calls, written past the lock, shows that it has caught up again.
	log, err := os.OpenFile(a.log, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	for _, id := range []string{"first", "second", "third"} {
		if err := capture.NewWriter(log).WriteCall(&capture.Call{ID: id, Time: time.Now(), Result: capture.Result{Status: capture.Exited}}); err != nil {
			t.Fatal(err)
		}
		if row := readLine(follower.stdout); !strings.Contains(row, `"id":"`+id+`"`) {
			t.Fatalf("while the disk hung, the follower listed %s", row)
		}
	}
	resume()
	if row := readLine(follower.stdout); !strings.Contains(row, `"status":"exited"`) {
		t.Errorf("the follower listed %s", row)
	}
	_ = follower.Process.Kill()
	follower.status()
}

func TestSlowDiskAndNoWayToStartAScribe(t *testing.T) {
	t.Parallel()
	a := newProjectAgent(t)
	argv := a.wrapped(hook(t, "announce", "ready"))
	argv[0] = a.copyBinary()
	s := a.start(argv).send([]byte(payload))
	if err := os.Chmod(argv[0], 0o600); err != nil {
		t.Fatal(err)
	}
	a.hangDisk()
	a.goOn()
	a.wantSame(outcome{"exit status 0", "ready\ndone\n", ""}, s.finish())
	a.wantStallNoted()
}

func (a *agent) wantStallNoted() {
	a.t.Helper()
	a.Hookcap("status").Want(a.t, 0, "dropped because the disk did not answer")
}

// The pipe to the scribe takes the place of an output that the hook has closed,
// and Go ends a program that finds its standard output broken.
func TestKilledScribeCostsOnlyTheCapture(t *testing.T) {
	t.Parallel()
	a := newProjectAgent(t)
	a.hangDisk()
	s := a.start(a.wrappedText(`sleep 0.3; exec >&- 2>&-; until [ -e go-on ]; do sleep 0.01; done; exit 2`)).send([]byte(payload))
	var scribe int
	eventually(t, "the scribe to start", func() bool {
		lists, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		for _, list := range lists {
			if args, _ := os.ReadFile(list); strings.Contains(string(args), a.log) && strings.HasSuffix(string(args), "scribe\x00") {
				scribe, _ = strconv.Atoi(filepath.Base(filepath.Dir(list)))
			}
		}
		return scribe > 0
	})
	_ = syscall.Kill(scribe, syscall.SIGKILL)
	eventually(t, "the scribe to die", func() bool { return isZombie(scribe) })
	a.goOn()
	a.wantSame(outcome{Status: "exit status 2"}, s.finish())
	a.wantStallNoted()
}
