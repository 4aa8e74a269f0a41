package rules

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/shell"
	"hookcap/internal/verdict"
)

// wrongShell finds one shell's syntax under another, and a command that no shell can parse.
type wrongShell struct{}

const (
	shellSyntaxError lazy.Pattern = `(?i)^(?:syntax error|bad substitution|.*: bad substitution|(?:\[\[|source|function|declare|shopt|import|from): (?:command )?not found|` +
		`(?:set|read|trap): illegal option|unexpected EOF|fg: no job control|.*構文エラー|.*unexpected operator)`
	windowsSyntaxError lazy.Pattern = `ParserError|not a valid statement separator|Unexpected token .* in expression|有効なステートメント区切り|` +
		`式またはステートメントのトークン|was unexpected at this time|の使い方が誤っています`
	cmdVariable   lazy.Pattern = `%([A-Z][A-Z_]{3,})%[\\/]`
	cmdlet        lazy.Pattern = `^(?:Get|Set|Write|Out|Test|Invoke|ConvertFrom|ConvertTo|New|Start|Add|Remove|Select)-[A-Z]\w+$`
	posixVariable lazy.Pattern = `\$([A-Z]+_[A-Z_]+)`
	quotedProgram lazy.Pattern = `^\s*(?:"[^"]+\.\w+"|'[^']+\.\w+')\s*(?:$|[\w"'-])`
	setsFirst     lazy.Pattern = `^([A-Z_][A-Z_\d]*)=([\w.-]+) +`
	variableFirst lazy.Pattern = `^(\$(?:\{[\w:]+\}|env:\w+)[/\\][^\s"';|]+)`
	useBash                    = `start the script with "#!/usr/bin/env bash", and run it by its path or with bash`
	usePowerShell              = `add "shell": "powershell" to the entry, or write the command for sh`
)

func (w wrongShell) inCall(r *run) *report {
	if r.stderr == "" && r.Form != script.PowerShellForm {
		return nil
	}
	if f := w.foreign(&r.subject); f != nil && (r.endedBadly() || r.Form == script.PowerShellForm) {
		if r.stderr != "" {
			f.add(said(r.lines[0].line))
		}
		return r.blame(f)
	}
	for _, c := range r.lines {
		switch {
		case r.own(c) && shellSyntaxError.In(c.text):
			f := r.fault("the shell that ran the hook does not understand its syntax", useBash, said(c.line))
			switch _, bashOnly := w.bashism(r.Tree); {
			case bashOnly != "":
				f = w.underBash(&r.subject, f)
			case phrase.ContainsAny(c.text, "import:", "from:"):
				f.Fix = `start the script with "#!/usr/bin/env python3", or name its interpreter in the command`
			case r.ParseErr != nil || strings.Contains(c.line, "line "):
				f.Fix = "correct the syntax; bash -n SCRIPT checks a script without running it"
			}
			if r.exited(0) {
				f.asWarning()
			}
			return f.withMistake(r.stderr)
		case r.endedBadly() && !r.exited(2) && windowsSyntaxError.In(c.line):
			return r.fault("the Windows shell that ran the hook does not understand its syntax",
				"write it for PowerShell ($env:NAME, ; between commands, & before a quoted path), or move it into a script", said(c.line))
		}
	}
	return nil
}

func (w wrongShell) inHook(h *hook) *report {
	if f := w.foreign(&h.subject); f != nil {
		h.explained = true
		// For want of Git Bash, any failure blocks a tool.
		forBash := h.Form == script.PowerShellForm && h.facts.GitBash && h.entry.Shell != shell.PowerShell && h.event.Gate == verdict.GateTool
		return f.costs(h.ifItFails(h.ParseErr != nil || forBash || slices.ContainsFunc(h.Steps, script.Step.MissingIs2))).about(h.Text)
	}
	if h.ParseErr != nil && script.ProgramName(h.shell) != "zsh" {
		f := h.fault(!strings.Contains(h.ParseErr.Error(), "parameter"), "the command is not valid shell syntax", "correct the command, or move it into a script")
		return f.remark("at " + phrase.Clip(h.ParseErr.Error())).about(h.Text)
	}
	return w.bashUnderSh(h)
}

// foreign finds a command that is written for another family of shell.
func (w wrongShell) foreign(s *subject) *report {
	switch {
	case s.Form == script.ExecForm:
		return nil
	case s.Form == script.PowerShellForm:
		return w.underPowerShell(s)
	case strings.HasPrefix(s.Text, "& ") || s.ParseErr != nil && strings.Contains(s.Text, "$env:"):
		return cause("the command is PowerShell, but a POSIX shell runs it", usePowerShell)
	}
	for _, st := range s.Steps {
		if cmdlet.In(st.Program.Value) {
			return cause(st.Program.Value+" is PowerShell, but a POSIX shell runs the command", usePowerShell)
		}
		if w := st.Script; w != nil && cmdVariable.In(w.Raw) {
			name := cmdVariable.Group(w.Raw)
			f := cause("%"+name+"% is cmd.exe's syntax, which the shell that runs the hook leaves as it is", "")
			path := strings.NewReplacer("%"+name+"%", "$"+name, `\`, "/", `"`, "").Replace(w.Raw)
			return s.corrected(f, replace(*w, `"`+path+`"`))
		}
	}
	if at := powerShellVariableIn(s.Tree, s.Text); at >= 0 {
		f := cause("$env:NAME is PowerShell, but a POSIX shell reads the command first, and drops $env", "")
		return s.corrected(f, splice(at, at+len("$env:"), "$"))
	}
	return nil
}

func (wrongShell) underPowerShell(s *subject) *report {
	for _, at := range posixVariable.Regexp().FindAllStringSubmatchIndex(s.Text, -1) {
		if _, prefixed := cutAgentPrefix(s.Text[at[2]:at[3]]); prefixed && !strings.Contains(s.Text, "'") {
			return s.corrected(cause("PowerShell runs the command, and there "+s.Text[at[0]:at[1]]+" is empty", ""), splice(at[0], at[2], "$env:"))
		}
	}
	if found := setsFirst.Regexp().FindStringSubmatch(s.Text); found != nil {
		f := cause("PowerShell runs the command, and takes "+found[1]+"="+found[2]+" for a program", "")
		return s.corrected(f, splice(0, len(found[0]), "$env:"+found[1]+" = '"+found[2]+"'; "))
	}
	if path := variableFirst.Group(s.Text); path != "" {
		return s.corrected(cause("PowerShell takes a path that starts with a variable for an expression", ""), splice(0, len(path), `& "`+path+`"`))
	}
	if quotedProgram.In(s.Text) {
		return s.corrected(cause("PowerShell takes a quoted path for text, and does not run it", ""), splice(0, 0, "& "))
	}
	return nil
}

// powerShellVariableIn returns the offset of a $env: that a POSIX shell expands, or -1.
func powerShellVariableIn(tree *syntax.File, text string) int {
	if tree != nil {
		for n := range syntax.Preorder(tree) {
			if p, ok := n.(*syntax.ParamExp); ok && strings.HasPrefix(text[p.Pos().Offset():], "$env:") {
				return int(p.Pos().Offset())
			}
		}
	}
	return -1
}

// bashUnderSh finds bash's syntax in what /bin/sh runs. That is a fault where sh is dash.
func (w wrongShell) bashUnderSh(h *hook) *report {
	underSh := func(what string) *report {
		if target, _ := filepath.EvalSymlinks("/bin/sh"); h.disk != nil && phrase.BaseName(target) == "dash" {
			return failure("the hook fails or takes the wrong branch", what+" is bash's syntax, and /bin/sh, which runs it, is dash", useBash)
		}
		return note("the hook will fail where /bin/sh is dash, as on Debian and Ubuntu", what+" is bash's syntax", useBash)
	}
	if _, what := w.bashism(h.Tree); what != "" && !h.facts.LoginShell && !h.windows() {
		return w.underBash(&h.subject, underSh(what).about(h.Text))
	}
	for _, st := range h.Steps {
		src := h.sourceOf(st)
		if src == nil || h.windows() {
			continue
		}
		runner := st.Program.Value
		if st.Direct() {
			runner = cmp.Or(src.Shebang(), h.shell)
		}
		// A script that looks at its shell may start itself again under bash.
		if name := script.ProgramName(runner); name != "sh" && name != "dash" || strings.Contains(src.Text, "BASH_VERSION") {
			continue
		}
		if at, what := w.bashism(src.ShellTree()); what != "" {
			return underSh(what).in(src, at)
		}
	}
	return nil
}

func (wrongShell) underBash(s *subject, f *report) *report {
	return s.corrected(f, splice(0, len(s.Text), "bash -c "+shell.Quote(s.Text)))
}

// bashism returns the first construct that dash lacks, and its offset.
func (wrongShell) bashism(tree *syntax.File) (offset int, what string) {
	if tree == nil {
		return 0, ""
	}
	for n := range syntax.Preorder(tree) {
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
		if what != "" {
			return int(n.Pos().Offset()), what
		}
	}
	return 0, ""
}
