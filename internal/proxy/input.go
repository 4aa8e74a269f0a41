package proxy

import (
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"hookcap/capture"
	"hookcap/internal/proc"
)

const (
	smallRead = 8 << 10 // most streams fit, and fresh memory costs page faults
	largeRead = 64 << 10

	// After the hook has exited, the rest of stdin is still read for the record.
	// That ends at a pause after what may be a whole payload, or when a second has
	// not brought inputStride more bytes to record. The second is counted in looks
	// at stdin, so that time which a busy machine takes from us does not count.
	inputPause  = 25 * time.Millisecond
	inputStride = 256 << 10
	lookEvery   = 2 * time.Millisecond
	inputLooks  = int64(time.Second / lookEvery)
)

// An input carries stdin from the host to the hook. It reads ahead of the hook,
// so that the log has all of a payload that the hook never takes.
type input struct {
	link    *proc.Link
	rec     *recorder
	backlog *backlog

	reading  sync.Mutex // held from a read of stdin until its bytes are in the backlog; guards the next four
	stopped  bool
	size     int64
	lastRead time.Time
	lastByte byte

	recording atomic.Bool // the wait is for the log, not for the host
	looksLeft atomic.Int64
	ended     chan struct{} // the host has closed stdin

	fed       chan struct{} // feed has returned, and has set the next three
	delivered int64
	unsent    []byte
	linkOpen  bool

	held bool
}

func startInput(link *proc.Link, rec *recorder) *input {
	in := &input{
		link: link, rec: rec, backlog: newBacklog(),
		ended: make(chan struct{}), fed: make(chan struct{}),
	}
	go in.read()
	go in.feed()
	return in
}

func (in *input) read() {
	buf := make([]byte, smallRead)
	for {
		// Waiting apart from reading means that no read is under way at a handover.
		in.backlog.awaitRoom()
		proc.Readable(os.Stdin, -1)
		n, more := in.readOnce(buf)
		if !more {
			return
		}
		if n == len(buf) && n < largeRead {
			buf = make([]byte, largeRead)
		}
	}
}

func (in *input) readOnce(buf []byte) (n int, more bool) {
	in.reading.Lock()
	defer in.reading.Unlock()
	if in.stopped {
		return 0, false
	}
	n, err := os.Stdin.Read(buf)
	in.recording.Store(in.size < capture.StreamLimit)
	defer in.recording.Store(false)
	if n > 0 {
		if in.size < capture.StreamLimit && in.size%inputStride+int64(n) >= inputStride {
			in.looksLeft.Store(inputLooks)
		}
		in.size, in.lastByte = in.size+int64(n), buf[n-1]
		in.rec.input(buf[:n], n == largeRead)
		in.backlog.push(buf[:n])
	}
	if err != nil {
		in.rec.inputClosed()
		in.backlog.close()
		close(in.ended)
		return n, false
	}
	in.lastRead = time.Now()
	return n, true
}

func (in *input) feed() {
	defer close(in.fed)
	for {
		data, err := in.backlog.pop()
		if errors.Is(err, io.EOF) {
			_ = in.link.Close()
			return
		}
		if err == nil {
			var n int
			n, err = in.link.Write(data)
			in.delivered, in.unsent = in.delivered+int64(n), data[n:]
		}
		if err != nil {
			in.linkOpen = true
			return
		}
	}
}

// finish is called once the hook has exited.
func (in *input) finish() {
	in.backlog.interrupt()
	in.link.Stop()
	<-in.fed
	taken := in.delivered - int64(in.link.Unread())
	if in.held = in.linkOpen && in.link.HasReader(); in.held {
		in.rec.held(capture.Stdin)
	} else {
		in.backlog.discard()
	}
	in.awaitEnd()
	in.rec.taken(taken)
}

func (in *input) awaitEnd() {
	for in.looksLeft.Store(inputLooks); (in.recording.Load() || in.looksLeft.Add(-1) > 0) && !in.hostIsDone(); {
		select {
		case <-in.ended:
			return
		case <-time.After(lookEvery):
		}
	}
	if in.held {
		in.reading.Lock()
		in.stopped = true
		in.reading.Unlock()
	}
}

// hostIsDone looks at stdin as well as the clock: on a busy machine the pause may be ours.
func (in *input) hostIsDone() bool {
	if !in.reading.TryLock() {
		return false
	}
	defer in.reading.Unlock()
	switch {
	case time.Since(in.lastRead) < inputPause:
		return false
	case !in.backlog.hasRoom():
		return true
	case proc.Readable(os.Stdin, 0):
		return false
	case in.size == 0: // a host has yet to write; a person at a terminal will not
		info, err := os.Stdin.Stat()
		return err != nil || info.Mode()&os.ModeCharDevice != 0
	}
	return in.lastByte == '\n' || in.lastByte == '}'
}

// handOver gives the rest of stdin to a relay, if a background child may yet read it.
func (in *input) handOver(relayArgs []string) {
	if !in.held {
		return
	}
	rest, err := proc.TempFile()
	if err == nil {
		if err = in.backlog.moveTo(rest, in.unsent); err == nil {
			_, err = rest.Seek(0, io.SeekStart)
		}
	}
	if err == nil {
		startRelay(relayArgs, relayTask{stream: capture.Stdin}, os.Stdin, in.link.Surrender(), rest)
	}
}
