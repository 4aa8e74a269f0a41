package diagnose

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// scriptMissing finds a command that names a script which is not there.
type scriptMissing struct{}

// testsFirst is a command that checks for a file or a program before it uses one.
const testsFirst pattern = `(?:\[|test) +(?:! +)?-[efxrsd] |command -v|which |type |hash |Test-Path|Get-Command`

func (s scriptMissing) checkCall(r *run) []Finding {
	st, line, found := r.missingScript()
	if path, line := r.missingInnerScript(); !found && path != "" {
		return one(r.fault("there is no script at "+clip(path), "create it, or correct the path where the hook starts it", said(line)))
	}
	if !found || strings.Contains(line, "interpreter") || strings.Contains(line, "required file") {
		return nil
	}
	if src := r.scriptOf(st); src != nil && src.info != nil && st.direct() && missingInterpreter(&r.subject, src) != "" {
		return nil
	}
	return one(r.fault("there is no script at "+clip(st.script.value), s.fix(&r.subject, st), said(line)))
}

func (s scriptMissing) checkHook(h *hook) []Finding {
	for i, st := range h.steps {
		src := h.scriptOf(st)
		// An earlier step may make the file.
		if src == nil || h.explained || st.optional && (i > 0 || len(h.steps) > 2) || !s.absent(h, st, src) {
			continue
		}
		f := h.fault(st.missingIs2() && !st.optional, "there is no script at "+clip(src.path), s.fix(&h.subject, st))
		if st.optional {
			f.Severity = Warning
		}
		f.detail = src.path
		return one(f)
	}
	return nil
}

func (scriptMissing) absent(h *hook, st step, src *source) bool {
	if !errors.Is(src.err, fs.ErrNotExist) && !errors.Is(src.err, syscall.ENOTDIR) {
		return false
	}
	// Node and Windows each try some extensions, and a shell also looks for a bare name on PATH.
	if st.language == javaScript || h.windows() {
		if slices.ContainsFunc([]string{".js", ".ts", ".exe", ".cmd", ".bat"}, func(ext string) bool { return exists(src.path + ext) }) {
			return false
		}
	}
	return st.language != shellLanguage || baseName(st.script.value) != st.script.value || h.disk.program(h.path, st.script.value) == ""
}

// fix offers the file that was probably meant.
func (scriptMissing) fix(s *subject, st step) string {
	path := s.locate(st, st.script)
	if path != "" {
		entries, _ := os.ReadDir(filepath.Dir(path))
		var names []string
		for _, entry := range entries[:min(len(entries), 1000)] {
			names = append(names, entry.Name())
		}
		if name := baseName(path); !slices.Contains(names, name) {
			if meant := nearest(name, names); meant != "" {
				return "name " + meant + " in the command, in place of " + name
			}
		}
	}
	return "create " + clip(cmp.Or(path, st.script.value)) + ", or correct the path in the command"
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
