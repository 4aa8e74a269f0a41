//go:build linux

package proc

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const unreadBytesRequest = unix.TIOCINQ

func dieWithParent(sys *syscall.SysProcAttr) { sys.Pdeathsig = syscall.SIGKILL }

// Self returns a path that starts this program, even if its file has been deleted.
func Self() (string, error) {
	if _, err := os.Stat("/proc/self/exe"); err != nil {
		return os.Executable()
	}
	return "/proc/self/exe", nil
}

// peekPipe copies a pipe's content through a second pipe, which leaves it in the first.
func peekPipe(fd int, p []byte) (int, error) {
	var copied [2]int
	if err := unix.Pipe2(copied[:], unix.O_CLOEXEC); err != nil {
		return 0, err
	}
	defer unix.Close(copied[0])
	defer unix.Close(copied[1])
	if n, err := unix.Tee(fd, copied[1], len(p), unix.SPLICE_F_NONBLOCK); n <= 0 {
		return 0, err
	}
	return unix.Read(copied[0], p)
}
