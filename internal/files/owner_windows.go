package files

import "os"

// keepOwner has nothing to do: a new file takes its folder's permissions.
func keepOwner(*os.File, string) {}
