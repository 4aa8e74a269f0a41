//go:build !windows

package shell

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"hookcap/internal/host"
)

func posixShell(h *host.Host) string {
	if h.LoginShell {
		for _, path := range []string{accountShell(), "/bin/bash"} {
			if name := filepath.Base(path); (name == "bash" || name == "zsh" || name == "sh") && isFile(path) {
				return path
			}
		}
	}
	return "/bin/sh"
}

// accountShell returns the user's login shell. os/user does not report it, and
// macOS and directory services keep accounts out of /etc/passwd.
func accountShell() string {
	if runtime.GOOS != "darwin" {
		accounts, _ := os.ReadFile("/etc/passwd")
		for account := range strings.Lines(string(accounts)) {
			if fields := strings.Split(strings.TrimSpace(account), ":"); len(fields) == 7 && fields[2] == strconv.Itoa(os.Getuid()) {
				return fields[6]
			}
		}
	}
	return os.Getenv("SHELL")
}
