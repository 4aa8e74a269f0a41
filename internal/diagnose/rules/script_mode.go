package rules

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/shell"
)

// scriptMode finds a script that is started as a program, and may not be.
type scriptMode struct{}

const permissionDenied lazy.Pattern = `(?i)permission denied|EACCES|許可がありません|权限不够|拒絕不符權限|허가 거부|Keine Berechtigung|Permission non accordée`

func (s scriptMode) inCall(r *run) *report {
	st, line, found := r.aboutScript(permissionDenied)
	if !found || !st.Direct() {
		return nil
	}
	guess := cause(phrase.BaseName(st.Script.Value)+" is not executable", "chmod +x "+shell.Quote(st.Script.Value))
	return r.blame(cmp.Or(s.find(r.scriptOf(st)), guess)).add(said(line))
}

func (s scriptMode) inHook(h *hook) *report {
	for st, src := range h.scripts {
		if extension := strings.ToLower(filepath.Ext(src.Path)); h.windows() && h.Form == script.ExecForm && st.Direct() && phrase.Listed(".cmd .bat .ps1 .sh .py .js", extension) {
			return h.fault(false, `with "args", no shell starts the command, and Windows cannot start a `+extension+" file by itself",
				`name its interpreter as the "command", and the script first in "args"`).about(st.Script.Value)
		}
		if f := s.find(src); f != nil && st.Direct() && !h.windows() && !h.explained && (!st.Optional || !testsFirst.In(h.Text)) {
			return f.costs(h.ifItFails(false)).withEdit(makeRunnable(src)).about(st.Script.Value)
		}
	}
	return nil
}

func (scriptMode) find(src *script.Source) *report {
	switch {
	case src == nil || src.Info == nil:
	case !src.Info.Mode().IsRegular():
		return cause(src.Path+" is not a regular file", "name the script itself in the command")
	case src.Info.Mode()&0o111 == 0:
		return cause(fmt.Sprintf("%s is not executable (mode %o)", phrase.BaseName(src.Path), src.Info.Mode().Perm()), "chmod +x "+shell.Quote(src.Path))
	}
	return nil
}
