//go:build !windows

package proc

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A Link is a stream between this process and a child.
type Link struct {
	// Far is the child's end. Close it once the child has started, or, on the
	// child's stdin, call Unread once it has ended.
	Far *os.File

	near   *os.File
	fd     int
	socket bool
}

// NewLink returns a socket or a pipe that leads to a child, or else from it.
func NewLink(socket, toChild bool) (*Link, error) {
	fds := make([]int, 2)
	var err error
	// Not every system can set close-on-exec at creation, so hold off forks.
	syscall.ForkLock.RLock()
	if socket {
		var pair [2]int
		pair, err = unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
		copy(fds, pair[:])
	} else {
		err = unix.Pipe(fds)
	}
	if err == nil {
		unix.CloseOnExec(fds[0])
		unix.CloseOnExec(fds[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	near, far := fds[0], fds[1]
	if toChild {
		near, far = far, near
	}
	err = unix.SetNonblock(near, true)
	return &Link{Far: os.NewFile(uintptr(far), "far"), near: os.NewFile(uintptr(near), "near"), fd: near, socket: socket}, err
}

// Stop makes Read and Write, including one under way, return ErrIdle instead of waiting.
func (l *Link) Stop() {
	_ = l.near.SetDeadline(time.Unix(1, 0)) // fails only once closed
}

// Read reads what the child wrote.
func (l *Link) Read(p []byte) (int, error) {
	n, err := l.near.Read(p)
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return n, err
	}
	switch n, err = unix.Read(l.fd, p); {
	case n > 0:
		return n, nil
	case errors.Is(err, unix.EAGAIN):
		return 0, ErrIdle
	}
	return 0, io.EOF
}

// Write writes to the child.
func (l *Link) Write(p []byte) (int, error) {
	n, err := l.near.Write(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = ErrIdle
	}
	return n, err
}

// Close closes our end.
func (l *Link) Close() error { return l.near.Close() }

// Unread closes our copy of the child's stdin, and returns how many bytes were left in it.
func (l *Link) Unread() int {
	defer l.Far.Close()
	n, _ := unix.IoctlGetInt(int(l.Far.Fd()), unreadBytesRequest)
	return n
}

// HasReader reports whether any process still has the far end open. Our end must be open.
func (l *Link) HasReader() bool {
	return poll(l.fd, unix.POLLOUT, 0)&(unix.POLLERR|unix.POLLHUP) == 0
}

// Surrender returns our end in a state fit to be another process's standard stream.
func (l *Link) Surrender() *os.File {
	_ = unix.SetNonblock(l.fd, false)
	return l.near
}

// IsSocket reports whether f is a socket.
func IsSocket(f *os.File) bool {
	info, err := f.Stat()
	return err == nil && info.Mode().Type() == fs.ModeSocket
}

// Readable reports whether a read of f would return at once, after waiting that
// long for it. A negative wait has no limit.
func Readable(f *os.File, wait time.Duration) bool { return poll(int(f.Fd()), unix.POLLIN, wait) != 0 }

func poll(fd int, events int16, wait time.Duration) int16 {
	fds := []unix.PollFd{{Fd: int32(fd), Events: events}}
	for deadline := time.Now().Add(wait); ; {
		milliseconds := -1
		if wait >= 0 {
			milliseconds = int(max(0, time.Until(deadline)+time.Millisecond-1) / time.Millisecond)
		}
		if _, err := unix.Poll(fds, milliseconds); !errors.Is(err, unix.EINTR) {
			return fds[0].Revents
		}
	}
}

// Peek copies what a read of f would return now, and leaves it unread.
func Peek(f *os.File, p []byte) (int, error) {
	fd := int(f.Fd())
	n, _, err := unix.Recvfrom(fd, p, unix.MSG_PEEK|unix.MSG_DONTWAIT)
	if errors.Is(err, unix.ENOTSOCK) {
		if offset, notFile := unix.Seek(fd, 0, io.SeekCurrent); notFile == nil {
			n, err = unix.Pread(fd, p, offset)
		} else {
			n, err = peekPipe(fd, p)
		}
	}
	return max(n, 0), err
}

// Write writes all of p to a standard stream. Unlike f.Write it reports a broken
// pipe, where Go would end the process.
func Write(f *os.File, p []byte) error {
	for fd := int(f.Fd()); len(p) > 0; {
		switch n, err := syscall.Write(fd, p); err {
		case nil:
			p = p[n:]
		case syscall.EAGAIN:
			poll(fd, unix.POLLOUT, -1)
		case syscall.EINTR:
		default:
			return err
		}
	}
	return nil
}
