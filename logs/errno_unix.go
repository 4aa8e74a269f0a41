//go:build !windows

package logs

import "syscall"

const (
	errNoSpace = syscall.ENOSPC
	errInUse   = syscall.EBUSY
)
