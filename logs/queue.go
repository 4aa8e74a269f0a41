package logs

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

const (
	maxQueued  = 128 << 20
	queueBatch = 1 << 20 // others wait for the lock while one batch is written

	// closeWait is for each step that keeps a hook waiting on a disk that is known to be slow.
	closeWait = 500 * time.Millisecond
)

var errQueueStopped = errors.New("the disk does not answer")

// A Queue keeps lines in memory until the disk has taken them, so that a slow disk
// makes them late, and neither loses them nor holds up their source. Its lines
// come after all that other writers had written when Run began.
type Queue struct {
	w        Writer
	path     string // for use while w is busy
	patience time.Duration

	mu      sync.Mutex
	changed *sync.Cond
	pending bytes.Buffer
	closed  bool
	refused atomic.Bool // a Write has failed

	done chan struct{}
}

// NewQueue returns a Queue in front of w. It gives up, and notes that for
// [Drops], if one write outlasts patience or 128 MiB are waiting.
func NewQueue(w Writer, patience time.Duration) *Queue {
	q := &Queue{w: w, path: w.Path, patience: patience, done: make(chan struct{})}
	q.changed = sync.NewCond(&q.mu)
	return q
}

// Write adds to the queue. A line may come in pieces; one that never ends is left out.
func (q *Queue) Write(p []byte) (int, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	defer q.changed.Signal()
	if q.closed || q.pending.Len()+len(p) > maxQueued {
		q.closed = true
		q.refused.Store(true)
		return 0, errQueueStopped
	}
	return q.pending.Write(p)
}

func (q *Queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.changed.Signal()
}

// next waits for whole lines. It returns none once no more will come.
func (q *Queue) next() []byte {
	q.mu.Lock()
	defer q.mu.Unlock()
	for {
		all := q.pending.Bytes()
		end := bytes.LastIndexByte(all[:min(len(all), queueBatch)], '\n')
		if end < 0 {
			end = bytes.IndexByte(all, '\n')
		}
		if end >= 0 || q.closed {
			return bytes.Clone(q.pending.Next(end + 1))
		}
		q.changed.Wait()
	}
}

// Run writes the queue to the set, until Finish has emptied it or it gives up.
// Call it once, in a goroutine of its own.
func (q *Queue) Run() {
	defer close(q.done)
	if !q.writeAll() || q.refused.Load() {
		q.close()
		closes(begin(func() { NoteStall(q.path) }), time.Minute) // the temporary folder may hang as well
	}
}

// writeAll reports whether the disk answered each time.
func (q *Queue) writeAll() bool {
	getInLine := sync.OnceFunc(q.w.getInLine)
	for lines := q.next(); len(lines) > 0; lines = q.next() {
		written := begin(func() {
			getInLine()
			_, _ = q.w.Write(lines) // it notes its own losses, and later lines may get through
		})
		if !closes(written, q.patience) {
			return false
		}
	}
	return true
}

// Finish ends the queue and waits for Run, and [Queued] reports it meanwhile.
// Within a second it calls release, for those who must not wait so long.
func (q *Queue) Finish(release func()) {
	q.close()
	marked := make(chan struct{})
	go func() {
		mark := flock.New(queuedPath(q.path))
		defer mark.Close()
		// Without the mark the lines still come; readers just do not wait for them.
		_, _ = os.MkdirAll(filepath.Dir(q.path), 0o700), mark.RLock()
		close(marked)
		<-q.done
	}()
	closes(q.done, closeWait)
	closes(marked, closeWait)
	release()
	<-q.done
}

func queuedPath(path string) string { return path + ".queued" }

// Queued reports whether, after waiting that long, some finishing [Queue] still has lines for the set.
func Queued(path string, wait time.Duration) bool {
	if info, err := os.Stat(queuedPath(path)); err != nil || !info.Mode().IsRegular() {
		return false
	}
	mark, err := acquire(queuedPath(path), wait)
	if err == nil {
		_ = mark.Close()
	}
	return errors.Is(err, errLockHeld)
}

// begin starts a step that may hang, and returns a channel that closes at its end.
func begin(step func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		step()
	}()
	return done
}

// closes reports whether done is closed within the limit.
func closes(done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}
