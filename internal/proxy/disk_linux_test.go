package proxy_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookcap/capture"
	"hookcap/internal/testkit/sandbox"
	"hookcap/logs"
)

// These mount a real file system, which only they can see, over the log's folder.
func TestFailingDisk(t *testing.T) {
	if err := exec.Command(sandbox.Need(t, "unshare"), "-rm", "true").Run(); err != nil {
		sandbox.Skip(t, "this test needs user and mount namespaces")
	}
	for name, test := range map[string]struct{ options, reason string }{
		"full":      {"size=64k", "the disk is full"},
		"read-only": {"ro", "read-only"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t, capture.Socket)
			box := sandbox.Binary(t)
			state := filepath.Join(a.Home, "hookcap")
			if err := os.Mkdir(state, 0o700); err != nil {
				t.Fatal(err)
			}
			script := `mount -t tmpfs -o "$1" none "$HOOKCAP_HOME" || exit 99; hookcap=$2; shift 2
				"$hookcap" wrap -- "$@"; status=$?; "$hookcap" status >status.txt 2>&1; exit $status`
			a.wantUnharmed(append([]string{"unshare", "-rm", "sh", "-c", script, "sh", test.options, box}, hook(t, "count")...), noise(12, 1<<20))
			if status := a.Read("status.txt"); !strings.Contains(status, "dropped") || !strings.Contains(status, test.reason) {
				t.Errorf("status does not say that captures were dropped because %s:\n%s", test.reason, status)
			}
		})
	}
}

func TestLogIsPrivate(t *testing.T) {
	a := newAgent(t, capture.Pipe)
	a.start(a.wrapped(hook(t, "digest"), "--max-size", "1")).send(noise(13, 2<<20)).finish()
	parts, _ := logs.Parts(a.log)
	for i, path := range append([]string{filepath.Dir(a.log)}, parts...) {
		want := os.FileMode(0o600)
		if i == 0 {
			want = 0o700
		}
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want || len(parts) < 2 {
			t.Errorf("%s, one of %d parts: %v, %v", path, len(parts), info.Mode(), err)
		}
	}
}

func TestStoppedProcessHoldingTheLock(t *testing.T) {
	a := newAgent(t, capture.Socket)
	a.log = gjson.Get(a.Hookcap("status", "--json").Stdout, "log").Str
	holder := a.start([]string{sandbox.Need(t, "flock"), "--no-fork", a.Write(a.log+".lock", ""), "sh", "-c", "echo held; kill -STOP $$"})
	readLine(holder.stdout)
	a.wantUnharmed(a.wrapped(hook(t, "count")), []byte(payload))
	a.wantRecorded([]byte(payload), outcome{Stdout: digest([]byte(payload))})
	a.Hookcap("status").Want(t, 0, "held the log's lock")

	// Only when the waiting folder is full is anything lost.
	a.Write(filepath.Join(a.log+".waiting", "1-1-1-999999999"), "")
	a.Write("runs", "")
	a.wantUnharmed(a.wrapped(hook(t, "count")), []byte(payload))
	a.Hookcap("status").Want(t, 0, "dropped because another process held the log's lock")
	_ = holder.Process.Kill()
	holder.status()
}
