package logs_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"hookcap/logs"
)

func TestQueueKeepsWholeLinesInOrder(t *testing.T) {
	for seed := range uint64(10) {
		random, path := rand.New(rand.NewPCG(seed, 0)), newPath(t)
		var want strings.Builder
		for n := range 30 {
			want.WriteString(line(n, random.IntN(1<<random.IntN(22))))
		}
		q := logs.NewQueue(logs.Writer{Path: path, MaxSize: 4}, time.Minute)
		go q.Run()
		for rest := []byte(want.String() + "a line that never ends"); len(rest) > 0; {
			n, err := q.Write(rest[:min(len(rest), 1+random.IntN(100_000))])
			if rest = rest[n:]; err != nil {
				t.Fatal(err)
			}
		}
		q.Finish(func() {})
		if got := drain(t, logs.NewReader(path)); got != want.String() || logs.Queued(path, time.Minute) {
			t.Errorf("seed %d: read %d bytes, want %d", seed, len(got), want.Len())
		}
	}
}

func TestQueueStaysBehindLinesThatWaitForTheLock(t *testing.T) {
	earlier := &logs.Writer{Path: newPath(t)}
	write(t, earlier, "first\n")
	lock := flock.New(earlier.Path + ".lock")
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	write(t, earlier, "second\n")
	// No writer gets past a batch that cannot be read yet.
	unready := filepath.Join(earlier.Path+".waiting", "0-1-1-1")
	if err := os.Mkdir(unready, 0o700); err != nil {
		t.Fatal(err)
	}
	_ = lock.Unlock()
	q := logs.NewQueue(logs.Writer{Path: earlier.Path}, time.Minute)
	go q.Run()
	_, _ = q.Write([]byte("third\n"))
	q.Finish(func() {})
	if got := drain(t, logs.NewReader(earlier.Path)); got != "first\nsecond\nthird\n" {
		t.Errorf("read %q", got)
	}
}

func TestFullQueueKeepsWhatItHasAndSaysSo(t *testing.T) {
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, t.TempDir())
	}
	path := newPath(t)
	q := logs.NewQueue(logs.Writer{Path: path}, time.Minute)
	for i, piece := range [][]byte{[]byte("kept\nhalf a "), make([]byte, 128<<20), []byte("line\n")} {
		if _, err := q.Write(piece); (err == nil) != (i == 0) {
			t.Errorf("write %d gave %v", i, err)
		}
	}
	go q.Run()
	q.Finish(func() {})
	if got, drops := drain(t, logs.NewReader(path)), logs.Drops(path); got != "kept\n" || len(drops) != 1 || drops[0].Count != 1 {
		t.Errorf("read %q; drops: %v", got, drops)
	}
}
