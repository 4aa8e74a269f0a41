package rules

import (
	"slices"
	"strings"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/lazy"
)

// storeStub finds a python that is only Windows' shortcut to the Microsoft Store.
type storeStub struct{}

const storeMessage lazy.Pattern = `(?i)Python was not found|Microsoft Store|WindowsApps[\\/]python\S*: Permission denied`

const storeFix = "py -3 SCRIPT, or the full path of python.exe\nor switch off the python aliases in Settings > Apps > App execution aliases"

func (storeStub) inCall(r *run) *report {
	if !r.windows() || !r.endedBadly() {
		return nil
	}
	why := "the hook never ran, as python here is only the Microsoft Store's stub under WindowsApps"
	// The stub exits 9009, of which Git Bash keeps the low byte. Through a pipe it says no more than "Python".
	if (r.exited(9009) || r.exited(9009&0xff)) && (r.stderr == "" || strings.TrimSpace(r.stderr) == "Python") &&
		slices.ContainsFunc(r.Steps, func(st script.Step) bool { return st.Language == script.Python }) {
		return r.fault(why, storeFix)
	}
	return r.faultIfSaid(storeMessage, why, storeFix)
}

// inHook only notes it: a Python that was installed from the Store has the same path.
func (storeStub) inHook(h *hook) *report {
	for _, st := range h.Steps {
		if h.windows() && script.ProgramName(st.Program.Value) == "python" && !st.Direct() {
			if path := h.disk.Program(h.path, st.Program.Value); strings.Contains(path, `\WindowsApps\`) {
				return note("unless Python was installed from the Microsoft Store, the hook never runs", st.Program.Value+" is "+path, storeFix)
			}
		}
	}
	return nil
}
