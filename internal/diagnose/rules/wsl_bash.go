package rules

import (
	"strings"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// wslBash finds a bash that is WSL's launcher, where Git Bash was meant.
type wslBash struct{}

// wslMessage is WSL's own complaint, or that of its bash about a Windows path. Git Bash calls itself /usr/bin/bash.
const wslMessage lazy.Pattern = `(?i:Windows Subsystem for Linux|Linux 用 Windows サブシステム|Linux 的 Windows 子系统|Linux용 Windows 하위|\bWSL\b.*(?:ERROR|execvpe)|Wsl/\w+|WSL_E_)|` +
	`^/bin/bash: (?:line \d+: )?[A-Za-z]:.*No such file`

const wslFix = `name Git Bash in full, in place of bash: "C:/Program Files/Git/bin/bash.exe"`

func (wslBash) inCall(r *run) *report {
	if !r.windows() || !r.endedBadly() || r.exited(2) {
		return nil
	}
	return r.faultIfSaid(wslMessage, "the hook never ran, as bash here is WSL's launcher, which does not know Windows paths", wslFix)
}

// inHook leaves out commands under Git Bash, which puts its own folders first on PATH.
func (wslBash) inHook(h *hook) *report {
	for _, st := range h.Steps {
		if h.windows() && h.Form != script.POSIXForm && strings.TrimSuffix(st.Program.Value, ".exe") == "bash" {
			if path := h.disk.Program(h.path, st.Program.Value); phrase.ContainsAny(strings.ToLower(path), `\system32\`, `\windowsapps\`) {
				return warning("the hook runs inside WSL, where Windows paths are not found", "bash is "+path, wslFix)
			}
		}
	}
	return nil
}
