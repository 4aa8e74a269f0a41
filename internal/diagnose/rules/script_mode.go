package rules

import (
	"fmt"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/finding"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/shell"
)

// scriptMode finds a script that is started as a program, and may not be.
type scriptMode struct{}

const permissionDenied lazy.Pattern = `(?i)permission denied|EACCES|許可がありません|权限不够|拒絕不符權限|허가 거부|Keine Berechtigung|Permission non accordée`

func (s scriptMode) inCall(r *run) []finding.Finding {
	st, line, found := r.aboutScript(permissionDenied)
	if !found || !st.Direct() {
		return nil
	}
	why, fix := s.explain(r.scriptOf(st))
	if why == "" {
		why, fix = phrase.BaseName(st.Script.Value)+" is not executable", "chmod +x "+shell.Quote(st.Script.Value)
	}
	return one(r.fault(why, fix, said(line)))
}

func (s scriptMode) inHook(h *hook) []finding.Finding {
	for st, src := range h.scripts {
		if !st.Direct() || h.windows() || h.explained || st.Optional && testsFirst.In(h.Text) {
			continue
		}
		if why, fix := s.explain(src); why != "" {
			return one(about(st.Script.Value, withEdit(makeRunnable(src), h.fault(false, why, fix))))
		}
	}
	return nil
}

func (scriptMode) explain(src *script.Source) (why, fix string) {
	switch {
	case src == nil || src.Info == nil:
	case !src.Info.Mode().IsRegular():
		return src.Path + " is not a regular file", "name the script itself in the command"
	case src.Info.Mode()&0o111 == 0:
		return fmt.Sprintf("%s is not executable (mode %o)", phrase.BaseName(src.Path), src.Info.Mode().Perm()), "chmod +x " + shell.Quote(src.Path)
	}
	return "", ""
}
