package proxy

import (
	"errors"
	"io"
	"os"
	"sync"
	"time"

	"hookcap/internal/proc"
	"hookcap/logs"
)

// The hook's timeout is running, so a call cannot wait long for the log. But a
// log that is slow, on a busy machine or disk, is not lost. A scribe is a small
// process that takes the rest of a call's lines, and outlives the call to write them.

const (
	logPatience = time.Second // a call's waits for the log, added up
	// A scribe does not wait for the log before it answers. It is slow where starting
	// any program is, and so the hook too.
	scribePatience = 30 * time.Second
	diskPatience   = time.Minute // for one write in the background

	scribeTask = "scribe"
)

// errStillWriting keeps the caller from reusing lines that a write has not let go of.
var errStillWriting = errors.New("a write is still going on")

// A boundedLog writes to the log until its patience is spent, and then to a scribe.
type boundedLog struct {
	to Recording

	mu       sync.Mutex
	patience time.Duration
	late     <-chan error // the write that spent the last of it
	scribe   *scribe      // nil with late set: the rest is lost
}

func (l *boundedLog) Write(lines []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.late != nil {
		return len(lines), l.useScribe(func(s *scribe) error { return s.take(lines) })
	}
	start := time.Now()
	written := attempt(func() error {
		_, err := l.to.Log.Write(lines)
		return err
	})
	err := await(written, l.patience)
	if l.patience -= time.Since(start); errors.Is(err, errStillWriting) {
		// The write may yet get through, which does no harm: readers ignore repeated lines.
		l.late, l.scribe = written, new(scribe)
		_ = l.useScribe(func(s *scribe) error { return s.start(l.to.RelayArgs, lines) })
	}
	return len(lines), err
}

func (l *boundedLog) useScribe(step func(*scribe) error) error {
	s := l.scribe
	if s == nil {
		return nil
	}
	err := await(attempt(func() error { return step(s) }), scribePatience)
	if err != nil {
		l.scribe = nil
		_ = await(attempt(func() error { l.to.Stalled(); return nil }), logPatience)
	}
	return err
}

// close returns when the lines are in the log, or in hands that outlive ours.
func (l *boundedLog) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.late != nil {
		deadline := time.Now().Add(logPatience)
		_ = l.useScribe((*scribe).release)
		_ = await(l.late, time.Until(deadline)) // exiting in mid-write would leave a torn line
	}
}

// pending returns a file that ends once all lines are in the log, or nil if none are to come.
func (l *boundedLog) pending() *os.File {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.scribe == nil {
		return nil
	}
	return l.scribe.alive
}

// attempt starts a step that may hang or panic.
func attempt(step func() error) <-chan error {
	result := make(chan error, 1)
	go func() {
		err := errors.New("a bug in recording")
		defer func() {
			_ = recover()
			result <- err
		}()
		err = step()
	}()
	return result
}

func await(result <-chan error, limit time.Duration) error {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case err := <-result:
		return err
	case <-timer.C:
		return errStillWriting
	}
}

// A scribe holds our ends of that process's standard streams.
type scribe struct {
	lines    *os.File
	released *os.File // ends when we may exit
	alive    *os.File // ends when it does
}

func (s *scribe) start(relayArgs []string, lines []byte) error {
	var far [3]*os.File
	var errs [3]error
	far[0], s.lines, errs[0] = os.Pipe()
	s.released, far[1], errs[1] = os.Pipe()
	s.alive, far[2], errs[2] = os.Pipe()
	err := errors.Join(errs[:]...)
	if err == nil {
		err = startSelf(far, relayArgs, scribeTask)
	}
	for _, f := range far {
		_ = f.Close()
	}
	if err != nil {
		return err
	}
	return s.take(lines)
}

func (s *scribe) take(lines []byte) error {
	// The pipe may have got the number of an output that has been closed.
	return proc.Write(s.lines, lines)
}

func (s *scribe) release() error {
	_ = s.lines.Close()
	_, err := io.Copy(io.Discard, s.released)
	return err
}

// transcribe is the body of a scribe.
func transcribe(log logs.Writer) {
	queue := logs.NewQueue(log, diskPatience)
	go queue.Run()
	if _, err := io.Copy(queue, os.Stdin); err != nil {
		_, _ = io.Copy(io.Discard, os.Stdin) // the queue has noted the loss
	}
	queue.Finish(func() { _ = os.Stdout.Close() })
}
