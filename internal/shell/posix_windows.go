package shell

import (
	"os"
	"os/exec"
	"path/filepath"

	"hookcap/internal/host"
)

// posixShell returns Git Bash, or "" where the host would use PowerShell. It
// never looks for bash on PATH: that is usually WSL's.
func posixShell(h *host.Host) string {
	if !h.GitBash {
		return ""
	}
	if path := os.Getenv("CLAUDE_CODE_GIT_BASH_PATH"); isFile(path) {
		return path
	}
	var roots []string
	for _, name := range []string{"ProgramFiles", "ProgramFiles(x86)"} {
		if dir := os.Getenv(name); dir != "" {
			roots = append(roots, filepath.Join(dir, "Git"))
		}
	}
	if git, err := exec.LookPath("git"); err == nil {
		// git.exe is in cmd, bin or mingw64\bin.
		roots = append(roots, filepath.Join(git, "..", ".."), filepath.Join(git, "..", "..", ".."))
	}
	for _, root := range roots {
		if path := filepath.Join(root, "bin", "bash.exe"); isFile(path) {
			return path
		}
	}
	return ""
}
