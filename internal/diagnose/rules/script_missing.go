package rules

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/files"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// scriptMissing finds a command that names a script which is not there.
type scriptMissing struct{}

// testsFirst is a command that checks for a file or a program before it uses one.
const testsFirst lazy.Pattern = `(?:\[|test) +(?:! +)?-[efxrsd] |command -v|which |type |hash |Test-Path|Get-Command`

func (s scriptMissing) inCall(r *run) *report {
	st, line, found := r.missingScript()
	if path, line := r.missingInnerScript(); !found && path != "" {
		return r.fault("there is no script at "+phrase.Clip(path), "create it, or correct the path where the hook starts it", said(line))
	}
	if !found || strings.Contains(line, "interpreter") || strings.Contains(line, "required file") {
		return nil
	}
	if src := r.scriptOf(st); src != nil && src.Info != nil && st.Direct() && missingInterpreter(&r.subject, src) != "" {
		return nil
	}
	return r.fault("there is no script at "+phrase.Clip(st.Script.Value), s.fix(&r.subject, st), said(line))
}

func (s scriptMissing) inHook(h *hook) *report {
	for i, st := range h.Steps {
		src := h.scriptOf(st)
		// An earlier step may make the file.
		if src == nil || h.explained || st.Optional && (i > 0 || len(h.Steps) > 2) || !s.absent(h, st, src) {
			continue
		}
		f := h.fault(st.MissingIs2() && !st.Optional, "there is no script at "+phrase.Clip(src.Path), s.fix(&h.subject, st))
		if st.Optional {
			f.asWarning()
		}
		return f.about(src.Path)
	}
	return nil
}

func (scriptMissing) absent(h *hook, st script.Step, src *script.Source) bool {
	if !errors.Is(src.Err, fs.ErrNotExist) && !errors.Is(src.Err, syscall.ENOTDIR) {
		return false
	}
	// Node and Windows each try some extensions, and a shell also looks for a bare name on PATH.
	if st.Language == script.JavaScript || h.windows() {
		if slices.ContainsFunc([]string{".js", ".ts", ".exe", ".cmd", ".bat"}, func(ext string) bool { return files.Exists(src.Path + ext) }) {
			return false
		}
	}
	return st.Language != script.Shell || phrase.BaseName(st.Script.Value) != st.Script.Value || h.disk.Program(h.path, st.Script.Value) == ""
}

// fix offers the file that was probably meant.
func (scriptMissing) fix(s *subject, st script.Step) string {
	if strings.Contains(strings.ToValidUTF8(st.Script.Value, "\uFFFD"), "\uFFFD") {
		return "save the settings as UTF-8; they are in a legacy code page, which has garbled the script's name"
	}
	path := s.setting().Locate(st, st.Script)
	if path != "" && !files.Exists(path) {
		var names []string
		for _, sibling := range files.In(filepath.Dir(path)) {
			names = append(names, filepath.Base(sibling))
		}
		if meant := phrase.Nearest(filepath.Base(path), names[:min(len(names), 1000)]); meant != "" {
			return "name " + meant + " in the command, in place of " + filepath.Base(path)
		}
	}
	return "create " + phrase.Clip(cmp.Or(path, st.Script.Value)) + ", or correct the path in the command"
}
