package proxy

import (
	"errors"
	"io"
	"os"
	"sync"
	"time"

	"hookcap/capture"
	"hookcap/internal/proc"
)

const (
	backlogMemory = 2 << 20
	// A hook that takes nothing for this long is read ahead of. One that keeps up
	// is waited for, which needs no more memory than one read.
	hookPause = 20 * time.Millisecond
)

var errInterrupted = errors.New("the hook has exited")

// A backlog holds the stdin that has been recorded but that the hook has not yet
// taken: first in memory, then in a temporary file. Past the recording limit, or
// without a file, the host is made to wait for the hook as it would be anyway.
//
// One goroutine pushes and another pops.
type backlog struct {
	mu      sync.Mutex
	changed *sync.Cond

	older, newer []byte // in memory, before and after the bytes in the file
	lent         []byte // the buffer that pop last returned
	file         *os.File
	readAt       int64
	writeAt      int64
	noFile       bool
	total        int64

	closed, interrupted, discarding, readingAhead bool
}

func newBacklog() *backlog {
	b := &backlog{}
	b.changed = sync.NewCond(&b.mu)
	return b
}

func (b *backlog) update(change func()) {
	b.mu.Lock()
	change()
	b.mu.Unlock()
	b.changed.Broadcast()
}

// close marks the end of the stream.
func (b *backlog) close() { b.update(func() { b.closed = true }) }

// interrupt makes pop return instead of waiting.
func (b *backlog) interrupt() { b.update(func() { b.interrupted, b.readingAhead = true, true }) }

// discard drops whatever is pushed from now on.
func (b *backlog) discard() { b.update(func() { b.discarding = true }) }

func (b *backlog) room() bool {
	if b.discarding || b.readingAhead && b.total < capture.StreamLimit && !b.noFile {
		return true
	}
	return b.readAt == b.writeAt && len(b.newer) == 0 && len(b.older) == 0
}

func (b *backlog) hasRoom() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.room()
}

func (b *backlog) awaitRoom() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.room() && !b.readingAhead {
		defer time.AfterFunc(hookPause, func() { b.update(func() { b.readingAhead = true }) }).Stop()
	}
	for !b.room() {
		b.changed.Wait()
	}
}

func (b *backlog) push(data []byte) {
	b.update(func() {
		b.total += int64(len(data))
		switch {
		case b.discarding:
		case b.readAt == b.writeAt && len(b.older)+len(data) <= backlogMemory:
			b.older = append(b.older, data...)
		case !b.spool(data):
			b.newer, b.noFile = append(b.newer, data...), true
		}
	})
}

func (b *backlog) spool(data []byte) bool {
	var err error
	if b.file == nil {
		if b.file, err = proc.TempFile(); err != nil {
			return false
		}
	}
	if _, err = b.file.WriteAt(data, b.writeAt); err == nil {
		b.writeAt += int64(len(data))
	}
	return err == nil
}

// pop returns the oldest bytes, which stay valid until the next pop.
func (b *backlog) pop() ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	defer b.changed.Broadcast()
	for {
		switch {
		case len(b.older) > 0:
			b.lent, b.older = b.older, b.lent[:0]
			return b.lent, nil
		case b.readAt < b.writeAt:
			b.lent = append(b.lent[:0], make([]byte, min(largeRead, b.writeAt-b.readAt))...)
			n, err := b.file.ReadAt(b.lent, b.readAt)
			b.readAt += int64(n)
			return b.lent[:n], err
		case len(b.newer) > 0:
			b.older, b.newer = b.newer, nil
		case b.closed:
			return nil, io.EOF
		case b.interrupted:
			return nil, errInterrupted
		default:
			b.changed.Wait()
		}
	}
}

// moveTo writes first, then all that an interrupted backlog still holds.
func (b *backlog) moveTo(w io.Writer, first []byte) error {
	for data, end := first, error(nil); end == nil; data, end = b.pop() {
		if _, err := w.Write(data); err != nil {
			return err
		}
	}
	return nil
}
