package proc

import (
	"errors"
	"io"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A read or write that is blocked on an anonymous pipe cannot be cancelled with
// a known outcome, so these wait by looking again at growing intervals.

const (
	pipeBuffer    = 256 << 10
	writePiece    = 16 << 10 // a write that does not wait takes all of a piece or none
	shortestPause = 100 * time.Microsecond
	longestPause  = 10 * time.Millisecond

	// A process can be reported as ended a little before its handles are closed.
	closeLag = 50 * time.Millisecond
)

// A Link is a stream between this process and a child.
type Link struct {
	// Far is the child's end. Close it once the child has started, or, on the
	// child's stdin, call Unread once it has ended.
	Far *os.File

	near    *os.File
	handle  windows.Handle
	stopped chan struct{}
}

// NewLink returns a pipe that leads to a child, or else from it.
func NewLink(_, toChild bool) (*Link, error) {
	var near, far windows.Handle
	err := windows.CreatePipe(&near, &far, nil, pipeBuffer)
	if err != nil {
		return nil, err
	}
	if toChild {
		near, far = far, near
		err = setWaitMode(near, windows.PIPE_NOWAIT)
	}
	return &Link{Far: os.NewFile(uintptr(far), "far"), near: os.NewFile(uintptr(near), "near"), handle: near, stopped: make(chan struct{})}, err
}

func setWaitMode(pipe windows.Handle, mode uint32) error {
	return windows.SetNamedPipeHandleState(pipe, &mode, nil, nil)
}

// Stop makes Read and Write, including one under way, return ErrIdle instead of waiting. Call it once.
func (l *Link) Stop() { close(l.stopped) }

// await returns false if the Link is stopped and ready is still false.
func (l *Link) await(ready func() bool) bool {
	for pause := shortestPause; !ready(); pause = min(2*pause, longestPause) {
		select {
		case <-l.stopped:
			return ready()
		case <-time.After(pause):
		}
	}
	return true
}

// Read reads what the child wrote.
func (l *Link) Read(p []byte) (int, error) {
	if !l.await(func() bool { return readable(l.handle) }) && !Readable(l.near, closeLag) {
		return 0, ErrIdle
	}
	return l.near.Read(p)
}

// Write writes to the child.
func (l *Link) Write(p []byte) (total int, err error) {
	for total < len(p) && err == nil {
		var n uint32
		if !l.await(func() bool {
			err = windows.WriteFile(l.handle, p[total:min(len(p), total+writePiece)], &n, nil)
			return n > 0 || err != nil
		}) {
			err = ErrIdle
		}
		total += int(n)
	}
	return total, err
}

// Close closes our end.
func (l *Link) Close() error { return l.near.Close() }

// Unread closes our copy of the child's stdin, and returns how many bytes were left in it.
func (l *Link) Unread() int {
	// A background child that is blocked reading the same end blocks us too.
	counted := make(chan int, 1)
	go func() {
		_, n, _ := peek(windows.Handle(l.Far.Fd()), nil)
		_ = l.Far.Close()
		counted <- n
	}()
	// Short waits stretch on a busy machine, as the count itself does.
	for range 50 {
		select {
		case n := <-counted:
			return n
		case <-time.After(2 * time.Millisecond):
		}
	}
	return 0
}

// HasReader reports whether any process still has the far end open. Our end must be open.
func (l *Link) HasReader() bool {
	for deadline := time.Now().Add(closeLag); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		var n uint32
		if windows.WriteFile(l.handle, nil, &n, nil) != nil {
			return false
		}
	}
	return true
}

// Surrender returns our end in a state fit to be another process's standard stream.
func (l *Link) Surrender() *os.File {
	_ = setWaitMode(l.handle, windows.PIPE_WAIT) // only a write end needs it, or allows it
	return l.near
}

// IsSocket reports false: hosts give hooks pipes on Windows.
func IsSocket(*os.File) bool { return false }

// Readable reports whether a read of f would return at once, after waiting that
// long for it. A negative wait has no limit.
func Readable(f *os.File, wait time.Duration) bool {
	handle, deadline := windows.Handle(f.Fd()), time.Now().Add(wait)
	if kind, _ := windows.GetFileType(handle); kind == windows.FILE_TYPE_CHAR {
		var mode uint32
		if windows.GetConsoleMode(handle, &mode) == nil {
			return wait < 0 // a console says nothing until a line is entered
		}
	}
	for pause := shortestPause; !readable(handle); pause = min(2*pause, longestPause) {
		if wait >= 0 && !time.Now().Before(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}

// readable is true on an error too: a closed pipe and a file both answer a read at once.
func readable(handle windows.Handle) bool {
	_, available, err := peek(handle, nil)
	return available > 0 || err != nil
}

// Peek copies what a read of f would return now, and leaves it unread.
func Peek(f *os.File, p []byte) (int, error) {
	n, _, err := peek(windows.Handle(f.Fd()), p)
	if errors.Is(err, windows.ERROR_BROKEN_PIPE) {
		err = io.EOF
	}
	return n, err
}

var peekNamedPipe = windows.NewLazySystemDLL("kernel32.dll").NewProc("PeekNamedPipe")

func peek(pipe windows.Handle, p []byte) (copied, available int, err error) {
	var read, total uint32
	ok, _, err := peekNamedPipe.Call(uintptr(pipe), uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)),
		uintptr(unsafe.Pointer(&read)), uintptr(unsafe.Pointer(&total)), 0)
	if ok == 0 {
		return 0, 0, err
	}
	return int(read), int(total), nil
}

// Write writes all of p to a standard stream, as bytes: f.Write would recode
// them for a console.
func Write(f *os.File, p []byte) error {
	for len(p) > 0 {
		n, err := windows.Write(windows.Handle(f.Fd()), p)
		if err != nil {
			return err
		}
		p = p[n:]
	}
	return nil
}
