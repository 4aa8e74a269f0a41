package diagnose

import (
	"cmp"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookcap/internal/shell"
)

// wrongShell finds one shell's syntax under another, and a command that no shell can parse.
type wrongShell struct{}

const (
	shellSyntaxError pattern = `(?i)^(?:syntax error|bad substitution|.*: bad substitution|(?:\[\[|source|function|declare|shopt|import|from): (?:command )?not found|` +
		`(?:set|read|trap): illegal option|unexpected EOF|fg: no job control|.*構文エラー|.*unexpected operator)`
	windowsSyntaxError pattern = `ParserError|not a valid statement separator|Unexpected token .* in expression|有効なステートメント区切り|` +
		`式またはステートメントのトークン|was unexpected at this time|の使い方が誤っています`
	cmdVariable   pattern = `%([A-Z][A-Z_]{3,})%[\\/]`
	cmdlet        pattern = `^(?:Get|Set|Write|Out|Test|Invoke|ConvertFrom|ConvertTo|New|Start|Add|Remove|Select)-[A-Z]\w+$`
	posixVariable pattern = `\$(CLAUDE_[A-Z_]+)`
	quotedProgram pattern = `^\s*(?:"[^"]+\.\w+"|'[^']+\.\w+')\s*(?:$|[\w"'-])`
	useBash               = `start the script with "#!/usr/bin/env bash", and run it by its path or with bash`
	usePowerShell         = `add "shell": "powershell" to the entry, or write the command for sh`
)

func (w wrongShell) checkCall(r *run) []Finding {
	if r.stderr == "" && r.form != powerShellForm {
		return nil
	}
	if f, found := w.foreign(&r.subject); found && (r.endedBadly() || r.form == powerShellForm) {
		fault := r.fault(f.Message, f.Fix)
		if fault.Entry = f.Entry; r.stderr != "" {
			fault.Evidence = []string{said(r.lines()[0].line)}
		}
		return one(fault)
	}
	for _, c := range r.lines() {
		switch {
		case r.own(c) && shellSyntaxError.in(c.text):
			f := r.fault("the shell that ran the hook does not understand its syntax", useBash, said(c.line))
			switch _, bashOnly := w.bashism(r.tree); {
			case bashOnly != "":
				f = w.underBash(&r.subject, f)
			case containsAny(c.text, "import:", "from:"):
				f.Fix = `start the script with "#!/usr/bin/env python3", or name its interpreter in the command`
			case r.parseErr != nil || strings.Contains(c.line, "line "):
				f.Fix = "correct the syntax; bash -n SCRIPT checks a script without running it"
			}
			if r.exited(0) {
				f.Severity = Warning
			}
			return one(f)
		case r.endedBadly() && !r.exited(2) && windowsSyntaxError.in(c.line):
			return one(r.fault("the Windows shell that ran the hook does not understand its syntax",
				"write it for PowerShell ($env:NAME, ; between commands, & before a quoted path), or move it into a script", said(c.line)))
		}
	}
	return nil
}

func (w wrongShell) checkHook(h *hook) []Finding {
	if f, found := w.foreign(&h.subject); found {
		f.Severity, f.Message, f.detail = Error, h.ifItFails(h.parseErr != nil)+": "+f.Message, h.text
		h.explained = true
		return one(f)
	}
	if h.parseErr != nil && programName(h.shell) != "zsh" {
		f := h.fault(!strings.Contains(h.parseErr.Error(), "parameter"), "the command is not valid shell syntax", "correct the command, or move it into a script")
		f.Evidence, f.detail = []string{"at " + clip(h.parseErr.Error())}, h.text
		return one(f)
	}
	return w.bashUnderSh(h)
}

// foreign returns the cause and the fix when a command is written for another family of shell.
func (wrongShell) foreign(s *subject) (f Finding, found bool) {
	switch s.form {
	case execForm:
		return f, false
	case powerShellForm:
		if at := posixVariable.regexp().FindStringIndex(s.text); at != nil && !strings.Contains(s.text, "'") {
			f.Message = "PowerShell runs the command, and there " + s.text[at[0]:at[1]] + " is empty"
			return s.corrected(f, change{at[0], at[0] + 1, "$env:"}), true
		}
		f.Message = "PowerShell takes a quoted path for text, and does not run it"
		return s.corrected(f, change{0, 0, "& "}), quotedProgram.in(s.text)
	}
	if strings.HasPrefix(s.text, "& ") || s.parseErr != nil && strings.Contains(s.text, "$env:") {
		return Finding{Message: "the command is PowerShell, but a POSIX shell runs it", Fix: usePowerShell}, true
	}
	for _, st := range s.steps {
		if cmdlet.in(st.program.value) {
			return Finding{Message: st.program.value + " is PowerShell, but a POSIX shell runs the command", Fix: usePowerShell}, true
		}
		if w := st.script; w != nil && cmdVariable.in(w.raw) {
			name := cmdVariable.group(w.raw)
			f.Message = "%" + name + "% is cmd.exe's syntax, which the shell that runs the hook leaves as it is"
			path := strings.NewReplacer("%"+name+"%", "$"+name, `\`, "/", `"`, "").Replace(w.raw)
			return s.corrected(f, w.becomes(`"`+path+`"`)), true
		}
	}
	if at := powerShellVariableIn(s.tree, s.text); at >= 0 {
		f.Message = "$env:NAME is PowerShell, but a POSIX shell reads the command first, and drops $env"
		return s.corrected(f, change{at, at + len("$env:"), "$"}), true
	}
	return f, false
}

// powerShellVariableIn returns the offset of a $env: that a POSIX shell expands, or -1.
func powerShellVariableIn(tree *syntax.File, text string) int {
	found := -1
	if tree != nil && strings.Contains(text, "$env:") {
		syntax.Walk(tree, func(n syntax.Node) bool {
			if p, ok := n.(*syntax.ParamExp); ok && found < 0 && strings.HasPrefix(text[p.Pos().Offset():], "$env:") {
				found = int(p.Pos().Offset())
			}
			return found < 0
		})
	}
	return found
}

// bashUnderSh finds bash's syntax in what /bin/sh runs. That is a fault where sh is dash.
func (w wrongShell) bashUnderSh(h *hook) []Finding {
	finding := func(what string) Finding {
		if target, _ := filepath.EvalSymlinks("/bin/sh"); h.disk != nil && baseName(target) == "dash" {
			return Finding{Severity: Error, Message: "the hook fails or takes the wrong branch: " + what + " is bash's syntax, and /bin/sh, which runs it, is dash"}
		}
		return Finding{Severity: Note, Message: "the hook will fail where /bin/sh is dash, as on Debian and Ubuntu: " + what + " is bash's syntax"}
	}
	if _, what := w.bashism(h.tree); what != "" && !h.host.Facts().LoginShell && !h.windows() {
		f := w.underBash(&h.subject, finding(what))
		f.detail = h.text
		return one(f)
	}
	for _, st := range h.steps {
		src := h.sourceOf(st)
		if src == nil || h.windows() {
			continue
		}
		runner := st.program.value
		if st.direct() {
			runner = cmp.Or(src.shebang(), h.shell)
		}
		// A script that looks at its shell may start itself again under bash.
		if name := programName(runner); name != "sh" && name != "dash" || strings.Contains(src.text, "BASH_VERSION") {
			continue
		}
		if at, what := w.bashism(src.shellTree()); what != "" {
			f := finding(what)
			f.Fix = useBash
			return one(src.at(at, f))
		}
	}
	return nil
}

func (wrongShell) underBash(s *subject, f Finding) Finding {
	return s.corrected(f, change{0, len(s.text), "bash -c " + shell.Quote(s.text)})
}

// bashism returns the first construct that dash lacks, and its offset.
func (wrongShell) bashism(tree *syntax.File) (offset int, what string) {
	if tree == nil {
		return 0, ""
	}
	syntax.Walk(tree, func(n syntax.Node) bool {
		if what != "" || n == nil {
			return false
		}
		switch n := n.(type) {
		case *syntax.TestClause:
			what = "[[ ]]"
		case *syntax.ProcSubst:
			what = "<( )"
		case *syntax.ArrayExpr:
			what = "an array"
		case *syntax.Redirect:
			if n.Op == syntax.WordHdoc {
				what = "<<<"
			}
		case *syntax.ParamExp:
			if n.Repl != nil || n.Slice != nil || n.Index != nil {
				what = "this ${...}"
			}
		case *syntax.CallExpr:
			if len(n.Args) > 0 && n.Args[0].Lit() == "source" {
				what = "source"
			}
		}
		offset = int(n.Pos().Offset())
		return what == ""
	})
	return offset, what
}
