package diagnose

import "strings"

// storeStub finds a python that is only Windows' shortcut to the Microsoft Store.
type storeStub struct{}

const storeMessage pattern = `(?i)Python was not found|Microsoft Store|WindowsApps[\\/]python\S*: Permission denied`

const storeFix = "py -3 SCRIPT, or the full path of python.exe\nor switch off the python aliases in Settings > Apps > App execution aliases"

func (storeStub) checkCall(r *run) []Finding {
	if !r.windows() || !r.endedBadly() {
		return nil
	}
	why := "the hook never ran, as python here is only the Microsoft Store's stub under WindowsApps"
	if line := storeMessage.line(r.stderr); line != "" {
		return one(r.fault(why, storeFix, said(line)))
	}
	// The stub exits 9009, of which Git Bash keeps the low byte. Through a pipe it says no more than "Python".
	if (r.exited(9009) || r.exited(9009&0xff)) && (r.stderr == "" || strings.TrimSpace(r.stderr) == "Python") {
		for _, st := range r.steps {
			if st.language == python {
				return one(r.fault(why, storeFix))
			}
		}
	}
	return nil
}

// checkHook only notes it: a Python that was installed from the Store has the same path.
func (storeStub) checkHook(h *hook) []Finding {
	for _, st := range h.steps {
		if h.windows() && programName(st.program.value) == "python" && !st.direct() {
			if path := h.disk.program(h.path, st.program.value); strings.Contains(path, `\WindowsApps\`) {
				return one(Finding{Severity: Note, Fix: storeFix, Message: "unless Python was installed from the Microsoft Store, the hook never runs: " + st.program.value + " is " + path})
			}
		}
	}
	return nil
}
