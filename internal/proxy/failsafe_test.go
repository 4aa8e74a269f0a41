package proxy_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"hookcap/capture"
	"hookcap/internal/testkit/sandbox"
	"hookcap/logs"
)

// wantUnharmed runs a guard through argv, and checks that it ran once and that nothing was added.
func (a *agent) wantUnharmed(argv []string, stdin []byte) {
	a.t.Helper()
	a.wantSame(outcome{"exit status 2", digest(stdin), ""}, a.start(argv).send(stdin).finish())
	if runs := a.Read("runs"); runs != "x" {
		a.t.Errorf("the hook ran %d times", len(runs))
	}
}

func (a *agent) wantDrop(reason string) {
	a.t.Helper()
	// A note may have gone to the Box's own temporary folder.
	for _, name := range []string{"TMPDIR", "TMP"} {
		a.t.Setenv(name, filepath.Join(filepath.Dir(a.Home), "tmp"))
	}
	if drops := logs.Drops(a.log); len(drops) != 1 || !strings.Contains(drops[0].Reason, reason) || drops[0].Count < 1 {
		a.t.Errorf("drops = %+v, want one about %q", drops, reason)
	}
}

func TestUnwritableLog(t *testing.T) {
	a := newAgent(t, capture.Pipe)
	a.Write(filepath.Dir(a.log), "a file where the folder should be")
	a.wantUnharmed(a.wrapped(hook(t, "count")), []byte(payload))
	a.wantDrop("could not be written")
}

func TestLogThatIsAFolderIsLeftAlone(t *testing.T) {
	a := newAgent(t, capture.Pipe)
	kept := a.Write(filepath.Join(a.log, "precious"), "kept")
	a.wantUnharmed(a.wrapped(hook(t, "count")), []byte(payload))
	if a.Read(kept) != "kept" {
		t.Error("the folder was changed")
	}
}

func TestNoHomeForTheLog(t *testing.T) {
	a := newAgent(t, capture.Pipe)
	a.Env = append(a.Env, "HOME=", "USERPROFILE=", "HOOKCAP_HOME=", "LOCALAPPDATA=")
	a.wantUnharmed(append([]string{sandbox.Binary(t), "wrap", "--"}, hook(t, "count")...), []byte(payload))
}

func TestNoTemporaryFolderForTheBacklog(t *testing.T) {
	a := newAgent(t, capture.Pipe)
	missing := filepath.Join(a.Home, "missing")
	a.Env = append(a.Env, "TMPDIR="+missing, "TMP="+missing)
	stdin := noise(9, 12<<20)
	seen := outcome{"exit status 0", digest(stdin), ""}
	a.wantSame(seen, a.start(a.wrapped(hook(t, "digest", "after a pause"))).send(stdin).finish())
	a.wantRecorded(stdin, seen)
}

func TestHeldLockLosesNothing(t *testing.T) {
	a := newAgent(t, capture.Pipe)
	lock := flock.New(a.Write(a.log+".lock", ""))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	stdin := noise(10, 1<<20)
	a.wantUnharmed(a.wrapped(hook(t, "count")), stdin)
	a.wantRecorded(stdin, outcome{Stdout: digest(stdin)})

	_ = lock.Unlock()
	a.start(a.wrapped(hook(t, "echo"))).send([]byte(payload)).finish()
	if calls := a.calls(); len(calls) != 2 || len(calls[0].Stdin.Data) != len(stdin) || logs.Waiting(a.log) != 0 {
		t.Errorf("%d calls and %d waiting batches after the lock was released", len(calls), logs.Waiting(a.log))
	}
}

func TestPanicInRecording(t *testing.T) {
	a := newAgent(t, capture.Pipe)
	a.wantUnharmed(hook(t, "panicking-proxy", hook(t, "count")...), noise(11, 1<<20))
}

func TestLogDeletedInMidCall(t *testing.T) {
	a := newAgent(t, capture.Pipe)
	s := a.start(a.wrapped(hook(t, "announce", "ready"))).send([]byte(payload))
	readLine(s.stdout)
	eventually(t, "the output to reach the log", func() bool {
		calls, _ := readLog(t, a.log)
		return len(calls) == 1 && calls[0].Stdout.Size > 0 && calls[0].Result.StdinClosed
	})
	if err := os.RemoveAll(filepath.Dir(a.log)); err != nil {
		t.Fatal(err)
	}
	a.goOn()
	a.wantSame(outcome{"exit status 0", "done\n", ""}, s.finish())
	a.wantDrop("deleted")
}

// To an agent, 2 would mean "block".
func TestOwnFailureIs125(t *testing.T) {
	box := sandbox.New(t)
	for _, args := range [][]string{
		{}, {"--bogus", "-c", "true"}, {"-c"}, {"-c", "true", "--", "true"}, {"--host", "nobody", "-c", "true"},
		{"--max-size", "0", "-c", "true"}, {"--max-files", "x", "-c", "true"}, {"--base64", "-c", "!"},
		{"--shell", "fish", "-c", "true"}, {"--relay"},
	} {
		box.Hookcap(append([]string{"wrap"}, args...)...).Want(t, 125, "hookcap wrap --help")
	}
}
