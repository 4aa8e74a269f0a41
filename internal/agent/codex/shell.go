package codex

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"hookcap/internal/files"
	"hookcap/internal/shell"
)

// Argv takes a shell's name only for the sake of `wrap --shell`. A Codex entry cannot choose one.
func (client) Argv(name, text string, env ...string) []string {
	if name == shell.PowerShell || runtime.GOOS == "windows" {
		if !facts.LosesExit2(facts.RunningVersion(env...)) {
			text += "\nif ($?) { exit 0 }\nif ($LASTEXITCODE) { exit $LASTEXITCODE }\nexit 1"
		}
		return []string{shell.FindPowerShell(), "-NoProfile", "-Command", text}
	}
	for _, path := range []string{accountShell(), "/bin/bash"} {
		if name := filepath.Base(path); (name == "bash" || name == "zsh" || name == "sh") && files.IsFile(path) {
			return []string{path, "-c", text}
		}
	}
	return []string{"/bin/sh", "-c", text}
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
