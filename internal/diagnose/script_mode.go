package diagnose

import (
	"fmt"

	"hookcap/internal/shell"
)

// scriptMode finds a script that is started as a program, and may not be.
type scriptMode struct{}

const permissionDenied pattern = `(?i)permission denied|EACCES|許可がありません|权限不够|拒絕不符權限|허가 거부|Keine Berechtigung|Permission non accordée`

func (s scriptMode) checkCall(r *run) []Finding {
	st, line, found := r.aboutScript(permissionDenied)
	if !found || !st.direct() {
		return nil
	}
	why, fix := s.explain(r.scriptOf(st))
	if why == "" {
		why, fix = baseName(st.script.value)+" is not executable", "chmod +x "+shell.Quote(st.script.value)
	}
	return one(r.fault(why, fix, said(line)))
}

func (s scriptMode) checkHook(h *hook) []Finding {
	for _, st := range h.steps {
		if !st.direct() || h.windows() || h.explained || st.optional && testsFirst.in(h.text) {
			continue
		}
		if why, fix := s.explain(h.scriptOf(st)); why != "" {
			f := h.fault(false, why, fix)
			f.detail = st.script.value
			return one(f)
		}
	}
	return nil
}

func (scriptMode) explain(src *source) (why, fix string) {
	switch {
	case src == nil || src.info == nil:
	case !src.info.Mode().IsRegular():
		return src.path + " is not a regular file", "name the script itself in the command"
	case src.info.Mode()&0o111 == 0:
		return fmt.Sprintf("%s is not executable (mode %o)", baseName(src.path), src.info.Mode().Perm()), "chmod +x " + shell.Quote(src.path)
	}
	return "", ""
}
