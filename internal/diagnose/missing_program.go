package diagnose

import (
	"path/filepath"
	"strings"
)

// missingProgram finds an interpreter or a tool that is not on the hook's PATH.
type missingProgram struct{}

const (
	// Each of these has the program's name as a group.
	shellNotFound pattern = `^([^\s/:]+): (?:(?:command )?not found|コマンドが見つかりません|未找到命令|Kommando nicht gefunden|commande introuvable|명령을 찾을 수 없)`
	otherNotFound pattern = `^(?:\S*/)?(?:ba|z)?sh(?::\d+)?: (?:([^\s/:]+): command not found|command not found: (\S+))|` +
		`^\S*env: ['‘]?([^\s'’:]+)['’]?: (?:No such file|そのような)|: (\S+): bad interpreter|exec: "([^"]+)": executable file not found|` +
		`'([^']+)' (?:is not recognized as|は、(?:内部コマンド|コマンドレット)|不是内部|不是內部)|无法将“([^”]+)”项识别|spawn(?:Sync)? ([^\s/]+) ENOENT`

	shellBuiltins = `: . [ [[ alias bg break builtin cd command continue declare disown echo eval exec exit export false fg getopts hash ` +
		`jobs kill let local mapfile popd printf pushd pwd read readarray readonly return set shift shopt source test time times trap ` +
		`true type typeset ulimit umask unalias unset wait`
)

func (m missingProgram) checkCall(r *run) []Finding {
	if r.complaints() != "" && notFoundOrBad.in(r.complaints()) {
		for _, c := range r.lines() {
			name := otherNotFound.group(c.line)
			if name == "" && c.speaker != "" {
				name = shellNotFound.group(c.text)
			}
			if name != "" && (!r.exited(2) || r.own(c)) {
				f := r.fault(clip(name)+" is not on the hook's PATH, so that step of the hook never ran", m.fix(name), said(c.line))
				if r.path != "" {
					f.Evidence = append(f.Evidence, "PATH: "+clip(r.path))
				}
				return one(f)
			}
		}
	}
	// The hook may have thrown the message away.
	if name, src, at := m.find(&r.subject); name != "" && !r.exited(2) {
		return one(src.at(at, r.fault(clip(name)+" is not on the hook's PATH, so that step of the hook never ran", m.fix(name))))
	}
	if st, line, found := r.missingScript(); found && st.direct() {
		return one(r.fault("the interpreter in the #! line of "+baseName(st.script.value)+" was not found", `correct the #! line, as in "#!/usr/bin/env python3", and end it with LF alone`, said(line)))
	}
	if r.exited(127) && r.stderr == "" {
		f := r.fault("status 127 is a shell's for a program that was not found, and the hook hid the message", "remove 2>/dev/null to see which, then install it")
		f.Severity = Warning
		return one(f)
	}
	return nil
}

const notFoundOrBad = notFound + `|bad interpreter`

func (m missingProgram) checkHook(h *hook) []Finding {
	name, src, at := m.find(&h.subject)
	if name == "" || h.explained {
		return nil
	}
	f := h.fault(false, clip(name)+" is not on PATH", m.fix(name))
	if filepath.IsAbs(name) {
		f = h.fault(false, "there is no interpreter at "+clip(name), m.fix(name))
	} else if h.config.seen.path == "" {
		f.Evidence = []string{"no call has been captured, so this is the PATH of your shell; the agent's may differ"}
	}
	f.Severity, f.detail = Warning, name
	return one(src.at(at, f))
}

// find looks for each program that is sure to be needed. It leaves out Windows,
// where Git Bash adds to PATH and PowerShell has commands of its own.
func (m missingProgram) find(s *subject) (name string, src *source, offset int) {
	if s.disk == nil || s.path == "" || s.windows() || s.form == powerShellForm {
		return "", nil, 0
	}
	command := &source{text: s.text}
	for _, st := range s.steps {
		if m.lacks(s, st, command) {
			return st.program.value, command, 0
		}
		src := s.sourceOf(st)
		if src == nil || st.newPath {
			continue
		}
		if name := missingInterpreter(s, src); name != "" && st.direct() {
			return name, src, 0
		}
		for _, inner := range src.shellSteps() {
			if m.lacks(s, inner, src) {
				return inner.program.value, src, inner.program.start
			}
		}
	}
	return "", nil, 0
}

func (missingProgram) lacks(s *subject, st step, src *source) bool {
	name := st.program.value
	if !st.program.known || name == "" || st.newPath || strings.ContainsAny(name, `/\`) || listed(shellBuiltins, name) {
		return false
	}
	// A hook that cannot read its payload is off, however politely it fails.
	needed := !st.optional || name == "jq" && !containsAny(src.text, "python", "node", "jq()")
	return needed && s.disk.program(s.path, name) == "" &&
		!containsAny(src.text, "-v "+name, "which "+name, "type "+name, "hash "+name, name+"()", name+" ()")
}

// missingInterpreter returns the program of a script's #! line if it is not there.
func missingInterpreter(s *subject, src *source) string {
	name := src.shebang()
	switch {
	case name == "" || strings.HasSuffix(src.head, "\r") || s.windows():
		return ""
	case filepath.IsAbs(name) && !exists(name), !strings.Contains(name, "/") && s.path != "" && s.disk.program(s.path, name) == "":
		return name
	}
	return ""
}

func (missingProgram) fix(name string) string {
	if filepath.IsAbs(name) {
		return "#!/usr/bin/env " + baseName(name)
	}
	if name == "python" {
		return "use python3, or the interpreter's full path"
	}
	return "install " + clip(name) + ", or give its full path; a hook does not read your shell's profile"
}
