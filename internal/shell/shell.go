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
	text += "\n; if (-not $?) { if ($LASTEXITCODE -eq 2) { exit 2 } }"
	return []string{powerShell(), "-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-Command", text}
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
