package rules

import (
	"path/filepath"
	"strings"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/files"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// missingProgram finds an interpreter or a tool that is not on the hook's PATH.
type missingProgram struct{}

const (
	// Each of these has the program's name as a group.
	shellNotFound lazy.Pattern = `^([^\s/:]+): (?:(?:command )?not found|コマンドが見つかりません|未找到命令|Kommando nicht gefunden|commande introuvable|명령을 찾을 수 없)`
	otherNotFound lazy.Pattern = `^(?:\S*/)?(?:ba|z)?sh(?::\d+)?: (?:([^\s/:]+): command not found|command not found: (\S+))|` +
		`^\S*env: ['‘]?([^\s'’:]+)['’]?: (?:No such file|そのような)|: (\S+): bad interpreter|exec: "([^"]+)": executable file not found|` +
		`'([^']+)' (?:is not recognized as|は、(?:内部コマンド|コマンドレット)|不是内部|不是內部)|无法将“([^”]+)”项识别|spawn(?:Sync)? ([^\s/]+) ENOENT`

	shellBuiltins = `: . [ [[ alias bg break builtin cd command continue declare disown echo eval exec exit export false fg getopts hash ` +
		`jobs kill let local mapfile popd printf pushd pwd read readarray readonly return set shift shopt source test time times trap ` +
		`true type typeset ulimit umask unalias unset wait`
)

func (m missingProgram) inCall(r *run) *report {
	const neverRan = ", so that step of the hook never ran"
	if name, line := m.named(r); name != "" {
		f := r.fault(phrase.Clip(name)+" is not on the hook's PATH"+neverRan, installFix(name), said(line))
		switch {
		case r.mentions(lazy.Pattern(`"[^"\n]*\w ` + "`" + literally(name) + `\b`)):
			f.Cause, f.Fix = "the shell ran words between backticks in a double-quoted text as the command "+phrase.Clip(name), escapeBackticks
		case phrase.Listed(shellBuiltins, name):
			f.Cause = "this shell has no " + name + neverRan
		case r.path != "":
			f.add(quote("PATH", r.path))
		}
		return f.withMistake(line)
	}
	// The hook may have thrown the message away.
	if name, src, at := m.find(&r.subject); name != "" && !r.exited(2) {
		return r.fault(phrase.Clip(name)+" is not on the hook's PATH"+neverRan, installFix(name)).in(src, at)
	}
	if st, line, found := r.missingScript(); found && st.Direct() {
		return r.fault("the interpreter in the #! line of "+phrase.BaseName(st.Script.Value)+" was not found", `correct the #! line, as in "#!/usr/bin/env python3", and end it with LF alone`, said(line))
	}
	if r.exited(127) && r.stderr == "" {
		return r.fault("status 127 is a shell's for a program that was not found, and the hook hid the message", "remove 2>/dev/null to see which, then install it").asWarning()
	}
	return nil
}

// named returns the program that a line of stderr says is missing, and that line.
func (missingProgram) named(r *run) (name, line string) {
	if !(notFound + `|bad interpreter`).In(r.complaints()) {
		return "", ""
	}
	for _, c := range r.lines {
		if name = otherNotFound.Group(c.line); name == "" && c.speaker != "" {
			name = shellNotFound.Group(c.text)
		}
		if name != "" && (!r.exited(2) || r.own(c)) {
			return name, c.line
		}
	}
	return "", ""
}

func (m missingProgram) inHook(h *hook) *report {
	name, src, at := m.find(&h.subject)
	if name == "" || h.explained {
		return nil
	}
	f := h.fault(false, phrase.Clip(name)+" is not on PATH", installFix(name))
	if filepath.IsAbs(name) {
		f.Cause = "there is no interpreter at " + phrase.Clip(name)
	} else if h.config.seen.path == "" {
		f.remark("no call has been captured, so this is the PATH of your shell; the agent's may differ")
	}
	return f.asWarning().about(name).in(src, at)
}

// find looks for each program that is sure to be needed. It leaves out Windows,
// where Git Bash adds to PATH and PowerShell has commands of its own.
func (m missingProgram) find(s *subject) (name string, src *script.Source, offset int) {
	if s.disk == nil || s.path == "" || s.windows() || s.Form == script.PowerShellForm {
		return "", nil, 0
	}
	command := &script.Source{Text: s.Text}
	for _, st := range s.Steps {
		if m.lacks(s, st, command) {
			return st.Program.Value, command, 0
		}
		src := s.sourceOf(st)
		if src == nil || st.NewPath {
			continue
		}
		if name := missingInterpreter(s, src); name != "" && st.Direct() {
			return name, src, 0
		}
		for _, inner := range src.ShellSteps() {
			if m.lacks(s, inner, src) {
				return inner.Program.Value, src, inner.Program.Start
			}
		}
	}
	return "", nil, 0
}

func (missingProgram) lacks(s *subject, st script.Step, src *script.Source) bool {
	name := st.Program.Value
	if !st.Program.Known || name == "" || st.NewPath || strings.ContainsAny(name, `/\`) || phrase.Listed(shellBuiltins, name) {
		return false
	}
	// Without jq a shell hook cannot read its payload, so jq is needed even where its failure is handled.
	needed := !st.Optional || name == "jq" && !phrase.ContainsAny(src.Text, "python", "node", "jq()")
	return needed && s.disk.Program(s.path, name) == "" &&
		!phrase.ContainsAny(src.Text, "-v "+name, "which "+name, "type "+name, "hash "+name, name+"()", name+" ()")
}

// missingInterpreter returns the program of a script's #! line if it is not there.
func missingInterpreter(s *subject, src *script.Source) string {
	name := src.Shebang()
	switch {
	case name == "" || strings.HasSuffix(src.Head, "\r") || s.windows():
		return ""
	case filepath.IsAbs(name) && !files.Exists(name), !strings.Contains(name, "/") && s.path != "" && s.disk.Program(s.path, name) == "":
		return name
	}
	return ""
}

func installFix(name string) string {
	if filepath.IsAbs(name) {
		return "#!/usr/bin/env " + phrase.BaseName(name)
	}
	if name == "python" {
		return "use python3, or the interpreter's full path"
	}
	return "install " + phrase.Clip(name) + ", or give its full path; a hook does not read your shell's profile"
}
