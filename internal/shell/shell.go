// Package shell finds shells, and quotes words so that a shell passes them on unchanged.
package shell

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"hookcap/internal/lazy"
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

// powerShellPreamble is what may stand before a script's first statement or block.
const powerShellPreamble = `(?is)^(?:\s|<#.*?#>|#[^\n]*\n|using [^\n;]*[\n;]|\[\w+\(.*?\)\]|param\s*\(.*?\))*`

// HasNamedBlocks reports whether PowerShell text is made of blocks such as process { }, after which no statement may stand.
func HasNamedBlocks(text string) bool {
	const named lazy.Pattern = powerShellPreamble + `(?:begin|process|end|clean|dynamicparam)\s*\{`
	return strings.Contains(text, "{") && named.In(text)
}

// IsWholeScript reports whether PowerShell text has parts that are allowed only at the top of a script.
func IsWholeScript(text string) bool {
	const top lazy.Pattern = powerShellPreamble + `(?:using (?:namespace|module|assembly) |param\s*\()`
	return HasNamedBlocks(text) || top.In(text)
}
