package claude

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hookcap/internal/environ"
	"hookcap/internal/files"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/shell"
)

func (client) Argv(name, text string, env ...string) []string {
	env = append(os.Environ(), env...)
	if name != shell.PowerShell {
		if runtime.GOOS != "windows" {
			return []string{"/bin/sh", "-c", text}
		} else if bash := gitBash(env); bash != "" && shell.StartsWithScript(text) {
			return []string{bash, "-c", "bash " + text}
		} else if bash != "" {
			return []string{bash, "-c", text}
		}
	}
	argv := []string{shell.FindPowerShell(), "-NoProfile", "-NonInteractive"}
	if !phrase.Listed("1 true yes on", strings.ToLower(environ.Get(env, "CLAUDE_CODE_POWERSHELL_RESPECT_EXECUTION_POLICY"))) {
		argv = append(argv, "-ExecutionPolicy", "Bypass")
	}
	return append(argv, "-Command", forPowerShell(text, facts.RunningVersion(env...), name != shell.PowerShell))
}

// forPowerShell makes a hook behave like a POSIX one: its placeholders read the environment, and
// exit 2 is passed on. One that was meant for bash and is only a quoted path must not pass.
func forPowerShell(text, version string, meantForBash bool) string {
	onlyQuoted := meantForBash && quotedText.In(text)
	for _, name := range facts.Placeholders {
		text = strings.ReplaceAll(text, "${"+name+"}", "${env:"+name+"}")
	}
	if shell.HasNamedBlocks(text) {
		return text
	}
	if !facts.LosesExit2(version) {
		text += "\n; if (-not $?) { if ($LASTEXITCODE -eq 2) { exit 2 } }"
	}
	if meantForBash {
		text += "\n; if (-not $?) { exit 1 }"
	}
	if onlyQuoted {
		text += "\n; exit 127"
	}
	return text
}

const quotedText lazy.Pattern = `^\s*(?:'[^']*'|"(?:[^"$]|\$[^("])*")\s*$`

// gitBash returns the path of Git Bash, or "". It never looks for bash on PATH,
// because that is usually WSL's.
func gitBash(env []string) string {
	var paths []string
	// Any other program that the variable names, such as git-bash.exe, is passed over.
	if named := environ.Get(env, "CLAUDE_CODE_GIT_BASH_PATH"); phrase.Listed("bash bash.exe sh sh.exe", strings.ToLower(filepath.Base(named))) {
		paths = append(paths, named)
	}
	for _, name := range []string{"ProgramFiles", "ProgramFiles(x86)"} {
		if dir := environ.Get(env, name); dir != "" {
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
