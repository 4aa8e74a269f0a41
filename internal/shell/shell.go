// Package shell knows how hosts hand a command line to a shell, and how to
// quote a word so that a shell passes it on unchanged.
package shell

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"hookcap/internal/host"
)

// The values of a hook's "shell" field.
const (
	Bash       = "bash"
	PowerShell = "powershell"
)

// Argv returns the program and arguments with which h runs a shell-form hook on
// this machine. field is the hook's "shell" field, usually "".
func Argv(h *host.Host, field, text string) []string {
	if field != PowerShell {
		if path := posixShell(h); path != "" {
			return []string{path, "-c", text}
		}
	}
	if !h.GitBash {
		return []string{powerShell(), "-NoProfile", "-Command", text}
	}
	// A host that offers both shells makes a PowerShell hook behave like a POSIX
	// one: its placeholders read the environment, and exit 2 is passed on.
	for _, name := range []string{h.ProjectDirVar, "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"} {
		text = strings.ReplaceAll(text, "${"+name+"}", "${env:"+name+"}")
	}
	if !host.Older(RunningVersion(h), exit2PassedSince) {
		text += "\n; if (-not $?) { if ($LASTEXITCODE -eq 2) { exit 2 } }"
	}
	return []string{powerShell(), "-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-Command", text}
}

// exit2PassedSince is the first release of Claude Code that keeps PowerShell from turning 2 into 1.
const exit2PassedSince = "2.1.309"

// RunningVersion returns the release of h that started this process, or "".
func RunningVersion(h *host.Host) string {
	// Such as claude-code_2-1-328_harness. One agent may have been started by another.
	if agent := strings.Split(os.Getenv("AI_AGENT"), "_"); len(agent) == 3 && strings.HasPrefix(agent[0], h.Name) {
		return strings.ReplaceAll(agent[1], "-", ".")
	}
	return ""
}

// IsPowerShell reports whether a program's path, from any OS, is PowerShell's.
func IsPowerShell(program string) bool {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	name = strings.TrimSuffix(name, ".exe")
	return name == "pwsh" || name == "powershell"
}

func powerShell() string {
	for _, name := range []string{"pwsh", "powershell"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if root := os.Getenv("SystemRoot"); root != "" {
		return filepath.Join(root, "System32", "WindowsPowerShell", "v1.0", "powershell.exe")
	}
	return "pwsh"
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// Prefixed returns the command line with which a host starts text through a shell prefix.
func Prefixed(prefix, text string) string {
	// What follows the last " -" is taken for arguments.
	if i := strings.LastIndex(prefix, " -"); i > 0 {
		return Quote(prefix[:i]) + prefix[i:] + " " + Quote(text)
	}
	return Quote(prefix) + " " + Quote(text)
}
