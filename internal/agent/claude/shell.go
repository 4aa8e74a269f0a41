package claude

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/files"
	"hookcap/internal/shell"
)

// exit2PassedSince is the first release that keeps PowerShell from turning 2 into 1.
const exit2PassedSince = "2.1.309"

func (client) Argv(name, text string) []string {
	if name != shell.PowerShell {
		if runtime.GOOS != "windows" {
			return []string{"/bin/sh", "-c", text}
		} else if bash := gitBash(); bash != "" {
			return []string{bash, "-c", text}
		}
	}
	// A PowerShell hook is made to behave like a POSIX one: its placeholders read the
	// environment, and exit 2 is passed on.
	for _, name := range facts.Placeholders {
		text = strings.ReplaceAll(text, "${"+name+"}", "${env:"+name+"}")
	}
	if !agent.Older(facts.RunningVersion(), exit2PassedSince) {
		text += "\n; if (-not $?) { if ($LASTEXITCODE -eq 2) { exit 2 } }"
	}
	return []string{shell.FindPowerShell(), "-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-Command", text}
}

// gitBash returns the path of Git Bash, or "". It never looks for bash on PATH,
// because that is usually WSL's.
func gitBash() string {
	paths := []string{os.Getenv("CLAUDE_CODE_GIT_BASH_PATH")}
	for _, name := range []string{"ProgramFiles", "ProgramFiles(x86)"} {
		if dir := os.Getenv(name); dir != "" {
			paths = append(paths, filepath.Join(dir, "Git", "bin", "bash.exe"))
		}
	}
	if git, err := exec.LookPath("git"); err == nil {
		// git.exe is in cmd, bin or mingw64\bin.
		paths = append(paths, filepath.Join(git, "..", "..", "bin", "bash.exe"), filepath.Join(git, "..", "..", "..", "bin", "bash.exe"))
	}
	if i := slices.IndexFunc(paths, files.IsFile); i >= 0 {
		return paths[i]
	}
	return ""
}
