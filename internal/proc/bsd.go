//go:build !linux && !windows

package proc

import (
	"errors"
	"os"
	"syscall"
)

const unreadBytesRequest = 0x4004667f // FIONREAD

func dieWithParent(*syscall.SysProcAttr) {}

// Self returns a path that starts this program.
func Self() (string, error) { return os.Executable() }

func peekPipe(int, []byte) (int, error) { return 0, errors.ErrUnsupported }
