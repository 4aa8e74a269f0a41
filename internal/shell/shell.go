// Package shell finds shells, and quotes words so that a shell passes them on unchanged.
package shell

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"hookcap/internal/phrase"
)

// The values of a hook's "shell" field.
const (
	Bash       = "bash"
	PowerShell = "powershell"
)

// IsPowerShell reports whether a program's path, from any OS, is PowerShell's.
func IsPowerShell(program string) bool {
	name := strings.ToLower(phrase.BaseName(program))
	name = strings.TrimSuffix(name, ".exe")
	return name == "pwsh" || name == "powershell"
}

// FindPowerShell returns the PowerShell that an agent would start on this machine.
func FindPowerShell() string {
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
