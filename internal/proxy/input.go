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

	// After the hook has exited, the rest of stdin is still read for the record:
	// until it pauses this long, or for this long in all.
	inputPause = 25 * time.Millisecond
	inputLimit = time.Second
)

// An input carries stdin from the host to the hook. It reads ahead of the hook,
// so that the log has all of a payload that the hook never takes.
type input struct {
	link    *proc.Link
	rec     *recorder
	backlog *backlog

	reading  sync.Mutex // held from a read of stdin until its bytes are in the backlog
	stopped  bool
	lastRead atomic.Int64  // as Unix nanoseconds
	ended    chan struct{} // the host has closed stdin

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
	in.lastRead.Store(time.Now().UnixNano())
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
	if n > 0 {
		in.rec.input(buf[:n], n == largeRead)
		in.backlog.push(buf[:n])
	}
	if err != nil {
		in.rec.inputClosed()
		in.backlog.close()
		close(in.ended)
		return n, false
	}
	in.lastRead.Store(time.Now().UnixNano())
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
	for deadline := time.Now().Add(inputLimit); time.Now().Before(deadline) && !in.hostIsSilent(); {
		select {
		case <-in.ended:
			return
		case <-time.After(2 * time.Millisecond):
		}
	}
	if in.held {
		in.reading.Lock()
		in.stopped = true
		in.reading.Unlock()
	}
}

// hostIsSilent looks at stdin as well as the clock: on a busy machine the pause may be ours.
func (in *input) hostIsSilent() bool {
	if time.Since(time.Unix(0, in.lastRead.Load())) < inputPause || !in.reading.TryLock() {
		return false
	}
	defer in.reading.Unlock()
	return !in.backlog.hasRoom() || !proc.Readable(os.Stdin, 0)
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
