package logs

import "golang.org/x/sys/windows"

const (
	errNoSpace = windows.ERROR_DISK_FULL
	errInUse   = windows.ERROR_SHARING_VIOLATION
)
