package logs_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"hookcap/logs"
)

func newPath(t *testing.T) string {
	t.Helper()
	return filepath.Join(t.TempDir(), "state", "log.bin")
}

func line(n, size int) string { return fmt.Sprintf("%d %s\n", n, strings.Repeat("x", size)) }

func write(t *testing.T, w *logs.Writer, lines string) {
	t.Helper()
	if _, err := w.Write([]byte(lines)); err != nil {
		t.Error(err)
	}
}

func drain(t *testing.T, r *logs.Reader) string {
	t.Helper()
	t.Cleanup(func() { _ = r.Close() })
	data, err := io.ReadAll(r)
	if err != nil {
		t.Error(err)
	}
	return string(data)
}

// firstOfEach drops the repeats that a reader may give of lines that had to wait.
func firstOfEach(text string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool {
		defer func() { seen[line] = true }()
		return seen[line]
	})
}

func TestEveryWriteRotates(t *testing.T) {
	w, want := &logs.Writer{Path: newPath(t), MaxSize: 1, MaxFiles: 100}, ""
	for n := range 12 {
		write(t, w, line(n, 600_000))
		want += line(n, 600_000)
	}
	if parts, _ := logs.Parts(w.Path); len(parts) != 12 || drain(t, logs.NewReader(w.Path)) != want {
		t.Errorf("%d parts, or their lines are wrong", len(parts))
	}
}

func TestPruningKeepsTheNewest(t *testing.T) {
	w := &logs.Writer{Path: newPath(t), MaxSize: 1, MaxFiles: 3}
	write(t, w, "first\n")
	bystander := filepath.Join(filepath.Dir(w.Path), "log-notes.bin")
	if err := os.WriteFile(bystander, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for n := range 6 {
		write(t, w, line(n, 600_000))
	}
	if drain(t, logs.NewReader(w.Path)) != line(3, 600_000)+line(4, 600_000)+line(5, 600_000) {
		t.Error("the set is not the last three parts")
	}
	if _, err := os.Stat(bystander); err != nil {
		t.Error(err)
	}
}

func TestBatchLargerThanAFile(t *testing.T) {
	w := &logs.Writer{Path: newPath(t), MaxSize: 1}
	batch := strings.Repeat(line(0, 100_000), 25)
	if write(t, w, batch); drain(t, logs.NewReader(w.Path)) != batch {
		t.Error("lines were lost")
	}
	if _, err := w.Write([]byte(line(0, 2<<20))); err == nil || len(logs.Drops(w.Path)) != 1 {
		t.Errorf("a line longer than a file gave %v and drops %v", err, logs.Drops(w.Path))
	}
}

func TestTornLineCostsOnlyItself(t *testing.T) {
	w := &logs.Writer{Path: newPath(t)}
	write(t, w, "whole\ntor")
	following := logs.NewReader(w.Path)
	before := drain(t, following)
	write(t, w, "next\n")
	if got := drain(t, logs.NewReader(w.Path)); got != "whole\ntor\nnext\n" {
		t.Errorf("read %q", got)
	}
	if got := strings.Fields(before + drain(t, following)); !slices.Equal(got, []string{"whole", "tor", "next"}) {
		t.Errorf("followed %q", got)
	}
}

func TestTailStartsAtAWholeLine(t *testing.T) {
	w, all := &logs.Writer{Path: newPath(t), MaxSize: 1}, ""
	for n := range 30 {
		write(t, w, line(n, 100_000))
		all += line(n, 100_000)
	}
	for _, size := range []int{1, 100_004, 100_005, 950_000, 1_000_040, 2_500_000, len(all), len(all) + 1} {
		want := all
		if size < len(all) {
			start := len(all) - size - 1
			want = all[start+strings.IndexByte(all[start:], '\n')+1:]
		}
		r, whole := logs.NewTailReader(w.Path, int64(size))
		if got := drain(t, r); got != want || whole != (size >= len(all)) {
			t.Errorf("the last %d bytes: got %d, want %d; whole = %v", size, len(got), len(want), whole)
		}
	}
}

// Whatever happens between two reads, a follower gets every line, in order.
func TestFollowingThroughAnyHistory(t *testing.T) {
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 0))
		w := &logs.Writer{Path: newPath(t), MaxSize: 1, MaxFiles: 1000}
		r, lock := logs.NewReader(w.Path), flock.New(w.Path+".lock")
		var want []string
		var got bytes.Buffer
		for n := range 60 {
			switch step := random.IntN(12); {
			case step < 7:
				want = append(want, line(n, random.IntN(400_000)))
				write(t, w, want[len(want)-1])
			case step < 9:
				_, _ = io.CopyN(&got, r, random.Int64N(900_000))
			case step < 10:
				got.WriteString(drain(t, r))
			case lock.Locked():
				_ = lock.Unlock()
			case len(want) > 0:
				_ = lock.Lock()
			}
		}
		got.WriteString(drain(t, r))
		if lines := firstOfEach(got.String()); !slices.Equal(lines, want) {
			t.Errorf("seed %d: followed %d lines, want %d in order", seed, len(lines), len(want))
		}
		_ = lock.Close()
	}
}

func TestFollowingWhileWritersRotate(t *testing.T) {
	const writers, each = 8, 25
	path, done := newPath(t), make(chan struct{})
	go func() {
		var all sync.WaitGroup
		for writer := range writers {
			all.Go(func() {
				w := &logs.Writer{Path: path, MaxSize: 1, MaxFiles: 1000}
				for n := range each {
					write(t, w, line(writer*each+n, 90_000))
				}
			})
		}
		all.Wait()
		close(done)
	}()
	var got strings.Builder
	for r, writing := logs.NewReader(path), true; writing; got.WriteString(drain(t, r)) {
		select {
		case <-done:
			writing = false
		default:
		}
	}
	if lines := firstOfEach(got.String()); len(lines) != writers*each {
		t.Errorf("followed %d different lines, want %d", len(lines), writers*each)
	}
}

func TestFollowingPastRemove(t *testing.T) {
	w := &logs.Writer{Path: newPath(t), MaxSize: 1}
	r := logs.NewReader(w.Path)
	write(t, w, line(0, 600_000)+line(1, 600_000))
	drain(t, r)
	if err := logs.Remove(w.Path); err != nil {
		t.Fatal(err)
	}
	if rest := drain(t, r) + drain(t, logs.NewReader(w.Path)); rest != "" {
		t.Errorf("%d bytes are left", len(rest))
	}
	write(t, &logs.Writer{Path: w.Path}, "again\n")
	if got := drain(t, r); got != "again\n" {
		t.Errorf("followed %q", got)
	}
}

func TestLockHeldForGoodIsReported(t *testing.T) {
	w := &logs.Writer{Path: newPath(t)}
	write(t, w, "first\n")
	lock := flock.New(w.Path + ".lock")
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	defer lock.Close()
	write(t, w, "waits\n")
	// A batch's name ends in its size.
	if err := os.WriteFile(filepath.Join(w.Path+".waiting", "1-1-1-999999999"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := (&logs.Writer{Path: w.Path}).Write([]byte("too much\n")); err == nil {
		t.Error("more than the waiting folder's limit was taken")
	}
	for n := 1; ; n++ {
		if _, err := w.Write([]byte("a little more\n")); err != nil {
			break
		} else if n == 32 {
			t.Fatal("a writer that was already waiting never sees the limit")
		}
	}
	if drops := logs.Drops(w.Path); len(drops) != 1 || !strings.Contains(drops[0].Reason, "lock") {
		t.Errorf("drops = %v", drops)
	}
	if err := logs.Remove(w.Path); err != nil || logs.Drops(w.Path) != nil {
		t.Errorf("after Remove: %v, drops %v", err, logs.Drops(w.Path))
	}
}

func TestBatchCountsTowardsTheWaitingLimit(t *testing.T) {
	path := newPath(t)
	if err := os.MkdirAll(path+".waiting", 0o700); err != nil {
		t.Fatal(err)
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	defer lock.Close()
	if err := os.WriteFile(filepath.Join(path+".waiting", fmt.Sprint("1-1-1-", 256<<20-len("fits\n"))), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := (&logs.Writer{Path: path}).Write([]byte("fits?\n")); err == nil {
		t.Error("a batch that goes a byte past the limit was taken")
	}
	write(t, &logs.Writer{Path: path}, "fits\n")
}

func TestBatchThatCannotBeOpenedYetCostsNoOtherLine(t *testing.T) {
	w := &logs.Writer{Path: newPath(t)}
	if err := os.MkdirAll(filepath.Join(w.Path+".waiting", "1-1-1-1"), 0o700); err != nil {
		t.Fatal(err)
	}
	if write(t, w, "kept\n"); drain(t, logs.NewReader(w.Path)) != "kept\n" {
		t.Error("the line was lost")
	}
}

// On Windows, a file that os.Open holds cannot be renamed.
func TestAnotherProgramHoldingTheLogLosesNothing(t *testing.T) {
	w := &logs.Writer{Path: newPath(t), MaxSize: 1}
	write(t, w, line(0, 600_000))
	editor, err := os.Open(w.Path)
	if err != nil {
		t.Fatal(err)
	}
	write(t, w, line(1, 600_000))
	_ = editor.Close()
	write(t, w, line(2, 9))
	if drain(t, logs.NewReader(w.Path)) != line(0, 600_000)+line(1, 600_000)+line(2, 9) {
		t.Error("lines were lost")
	}
}

func TestWritesLeaveNoGoroutines(t *testing.T) {
	path, before := newPath(t), runtime.NumGoroutine()
	for n := range 60 {
		write(t, &logs.Writer{Path: path, MaxSize: 1, MaxFiles: 2}, line(n, 200<<10))
	}
	if more := runtime.NumGoroutine() - before; more > 1 {
		t.Errorf("%d goroutines are left", more)
	}
}
