//go:build unix

package logs_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"hookcap/logs"
)

func TestQueueGivesUpOnADeadDisk(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	path := newPath(t)
	// Opening this lock file hangs, as any file does on a dead network drive.
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), syscall.Mkfifo(path+".lock", 0o600)); err != nil {
		t.Fatal(err)
	}
	q, released := logs.NewQueue(logs.Writer{Path: path}, 10*time.Millisecond), false
	go q.Run()
	_, _ = q.Write([]byte("lost\n"))
	q.Finish(func() { released = true })
	if drops := logs.Drops(path); !released || len(drops) != 1 || !strings.Contains(drops[0].Reason, "did not answer") {
		t.Errorf("released: %v; drops: %v", released, drops)
	}
}
