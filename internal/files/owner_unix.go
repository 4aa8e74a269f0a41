//go:build !windows

package files

import (
	"os"
	"syscall"
)

// keepOwner gives f the owner of the file that it will replace. That matters, and
// is allowed, when root edits a user's file.
func keepOwner(f *os.File, old string) {
	if info, err := os.Stat(old); err == nil {
		if stat, ok := info.Sys().(*syscall.Stat_t); ok {
			_ = f.Chown(int(stat.Uid), int(stat.Gid))
		}
	}
}
