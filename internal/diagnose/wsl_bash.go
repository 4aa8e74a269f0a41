package diagnose

import "strings"

// wslBash finds a bash that is WSL's launcher, where Git Bash was meant.
type wslBash struct{}

const (
	wslMessage pattern = `(?i)Windows Subsystem for Linux|Linux 用 Windows サブシステム|Linux 的 Windows 子系统|Linux용 Windows 하위|\bWSL\b.*(?:ERROR|execvpe)|Wsl/\w+|WSL_E_`
	// Git Bash calls itself /usr/bin/bash.
	wslNoSuchFile pattern = `^/bin/bash: (?:line \d+: )?[A-Za-z]:.*No such file`
)

const wslFix = `name Git Bash in full, in place of bash: "C:/Program Files/Git/bin/bash.exe"`

func (wslBash) checkCall(r *run) []Finding {
	if !r.windows() || !r.endedBadly() {
		return nil
	}
	for _, wording := range []pattern{wslMessage, wslNoSuchFile} {
		if line := wording.line(r.stderr); line != "" && !r.exited(2) {
			return one(r.fault("the hook never ran, as bash here is WSL's launcher, which does not know Windows paths", wslFix, said(line)))
		}
	}
	return nil
}

// checkHook leaves out commands under Git Bash, which puts its own folders first on PATH.
func (wslBash) checkHook(h *hook) []Finding {
	for _, st := range h.steps {
		if h.windows() && h.form != posixForm && strings.TrimSuffix(st.program.value, ".exe") == "bash" {
			if path := h.disk.program(h.path, st.program.value); containsAny(strings.ToLower(path), `\system32\`, `\windowsapps\`) {
				return one(Finding{Severity: Warning, Fix: wslFix, Message: "the hook runs inside WSL, where Windows paths are not found: bash is " + path})
			}
		}
	}
	return nil
}
