package swap

import "os"

// keepOwner has nothing to do: a new file takes its folder's permissions.
func keepOwner(*os.File, string) {}

func alive(pid int) bool {
	process, err := os.FindProcess(pid)
	return err == nil && process.Release() == nil
}
