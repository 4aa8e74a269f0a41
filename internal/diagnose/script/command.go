// Package script reads a hook's command line and the scripts that it names, as far as
// that can be done without running them. It knows no agent and makes no finding.
package script

import (
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/lazy"

	"mvdan.cc/sh/v3/syntax"
)

// A Form is the way that a hook's command is started.
type Form int

// The forms.
const (
	POSIXForm Form = iota
	PowerShellForm
	ExecForm
)

// A Command is a hook's command line, understood as far as it can be without running it.
type Command struct {
	Form Form
	Text string   // in a shell form
	Args []string // in exec form

	Tree     *syntax.File // in POSIXForm, if it parses
	ParseErr error
	Steps    []Step
}

// A Step is one program that a command starts.
type Step struct {
	Program  Word
	Args     []Word
	Env      []string // NAME=value, set for this program
	Language Language // that the program interprets
	// Script is the file that the step runs: the interpreter's operand, or a program given by its path.
	Script *Word
	Inline string // source given on the command line
	// Optional is set when the step may not run, or its failure is provided for.
	Optional bool
	// Moved and NewPath are set when the folder, or PATH, may have been changed for it.
	Moved, NewPath bool
	Dir            string // with Moved, the folder if that is certain
}

// Words returns the program and its arguments.
func (s Step) Words() []Word { return append([]Word{s.Program}, s.Args...) }

// A Word is one argument.
type Word struct {
	Raw   string // as written
	Value string // as the program gets it, if known
	Known bool
	// Start and End are offsets in the command's Text; in exec form, Start is an index of Args.
	Start, End int
	Node       *syntax.Word // in POSIXForm
}

// A Lookup returns the value of a variable, and whether it is known.
type Lookup func(name string) (string, bool)

// maxShellText bounds what is parsed, as the parser recurses on nesting.
const maxShellText = 64 << 10

func parseShell(text string) (*syntax.File, error) {
	if len(text) > maxShellText {
		return nil, nil
	}
	return syntax.NewParser().Parse(strings.NewReader(text), "")
}

// ReadPOSIX reads a command line that a POSIX shell runs.
func ReadPOSIX(text string, vars Lookup) Command {
	c := Command{Form: POSIXForm, Text: text}
	if c.Tree, c.ParseErr = parseShell(text); c.ParseErr != nil || c.Tree == nil {
		c.Tree = nil
		return c
	}
	w := walker{text: text, vars: vars}
	w.statements(c.Tree.Stmts, false)
	c.Steps = w.steps
	return c
}

// Statements returns the first few commands that a line of shell runs one after another, if there are several.
func Statements(text string) (parts []string) {
	tree, err := parseShell(text)
	if err != nil || tree == nil {
		return nil
	}
	var add func(*syntax.Stmt)
	add = func(s *syntax.Stmt) {
		if list, ok := s.Cmd.(*syntax.BinaryCmd); ok && (list.Op == syntax.AndStmt || list.Op == syntax.OrStmt) {
			add(list.X)
			add(list.Y)
		} else if end := int(s.End().Offset()); end <= len(text) && !RedirectsInput(s) {
			parts = append(parts, strings.TrimSuffix(text[min(int(s.Pos().Offset()), end):end], ";"))
		}
	}
	for _, s := range tree.Stmts {
		add(s)
	}
	if len(parts) < 2 {
		return nil
	}
	return parts[:min(len(parts), 4)]
}

// A walker lists the steps of shell source.
type walker struct {
	text      string
	vars      Lookup
	functions []string
	// assigned holds the variables that the source sets. One is not Known once it may have several values.
	assigned       map[string]Word
	moved, newPath bool
	dir            string
	wary           bool // an earlier statement may have ended the shell
	steps          []Step
}

func (w *walker) statements(list []*syntax.Stmt, optional bool) {
	for _, s := range list {
		syntax.Walk(s, func(n syntax.Node) bool { return w.visit(n, optional || w.wary) })
	}
}

func (w *walker) visit(n syntax.Node, optional bool) bool {
	switch n := n.(type) {
	case *syntax.BinaryCmd:
		w.statements([]*syntax.Stmt{n.X}, optional || n.Op == syntax.OrStmt)
		certain := n.Op == syntax.Pipe || n.Op == syntax.PipeAll || n.Op == syntax.AndStmt && w.justMoved()
		w.statements([]*syntax.Stmt{n.Y}, optional || !certain)
		return false
	case *syntax.FuncDecl:
		if n.Name != nil {
			w.functions = append(w.functions, n.Name.Value)
		}
		return w.visitOptional(n, optional)
	case *syntax.IfClause, *syntax.CaseClause, *syntax.WhileClause, *syntax.ForClause:
		return w.visitOptional(n, optional)
	case *syntax.Assign:
		if n.Name != nil {
			w.assign(n, optional)
			w.newPath = w.newPath || n.Name.Value == "PATH"
		}
	case *syntax.WordIter:
		w.forget(n.Name.Value)
	case *syntax.CallExpr:
		w.call(n, optional)
	}
	return true
}

func (w *walker) visitOptional(n syntax.Node, optional bool) bool {
	if !optional {
		syntax.Walk(n, func(inner syntax.Node) bool { return w.visit(inner, true) })
	}
	return optional
}

func (w *walker) justMoved() bool {
	return len(w.steps) > 0 && w.steps[len(w.steps)-1].Program.Value == "cd"
}

func (w *walker) call(n *syntax.CallExpr, optional bool) {
	words := make([]Word, len(n.Args))
	for i, arg := range n.Args {
		words[i] = w.word(arg)
	}
	s, ok := newStep(words)
	if !ok {
		return
	}
	for _, assign := range n.Assigns {
		if assign.Name != nil && assign.Value != nil {
			s.Env = append(s.Env, assign.Name.Value+"="+w.word(assign.Value).Value)
		}
	}
	s.Optional = optional || slices.Contains(w.functions, s.Program.Value)
	if !s.Moved && w.moved {
		s.Moved, s.Dir = true, w.dir
	}
	s.NewPath = w.newPath || slices.ContainsFunc(s.Env, func(e string) bool { return strings.HasPrefix(e, "PATH=") })
	w.steps = append(w.steps, s)
	switch s.Program.Value {
	case "cd", "pushd":
		if w.moved, w.dir = true, ""; !optional && len(s.Args) == 1 && s.Args[0].Known && filepath.IsAbs(s.Args[0].Value) {
			w.dir = s.Args[0].Value
		}
	case ".", "source", "eval":
		w.moved, w.newPath = true, true
	case "shift":
		w.forget("1", "2", "3")
	case "read":
		for _, name := range s.Args {
			w.forget(name.Value)
		}
	case "exit", "return":
		w.wary = true
	}
}

const (
	placeholder        lazy.Pattern = `\$\{(\w+)\}`
	powerShellToken    lazy.Pattern = `(?:"[^"]*"|'[^']*'|[^\s;|&"'])+|[;|\n]|&&`
	powerShellVariable lazy.Pattern = `(?i)\$\{(?:env:)?(\w+)\}|\$env:(\w+)`
)

// ReadExec reads a program and its arguments, in which the agent fills in each ${NAME} that vars knows.
func ReadExec(args []string, vars Lookup) Command {
	c := Command{Form: ExecForm, Args: args}
	words := make([]Word, len(args))
	for i, arg := range args {
		words[i] = Word{Raw: arg, Start: i}
		words[i].Value, words[i].Known = substitute(arg, placeholder, vars)
	}
	if s, ok := newStep(words); ok {
		c.Steps = []Step{s}
	}
	return c
}

// ReadPowerShell reads only statements that are a program and plain arguments.
func ReadPowerShell(text string, vars Lookup) Command {
	c := Command{Form: PowerShellForm, Text: text}
	var words []Word
	endStatement := func() {
		if s, ok := newStep(words); ok {
			s.Optional = len(c.Steps) > 0
			s.Moved, s.NewPath = s.Moved || s.Optional, s.Optional
			c.Steps = append(c.Steps, s)
		}
		words = nil
	}
	for _, at := range powerShellToken.Regexp().FindAllStringIndex(text[:min(len(text), maxShellText)], -1) {
		w := Word{Raw: text[at[0]:at[1]], Start: at[0], End: at[1]}
		if slices.Contains([]string{";", "|", "\n", "&&"}, w.Raw) {
			endStatement()
			continue
		}
		w.Value, w.Known = substitute(strings.NewReplacer(`"`, "", "'", "").Replace(w.Raw), powerShellVariable, vars)
		w.Known = w.Known && !strings.ContainsAny(w.Value, "$({[`~")
		words = append(words, w)
	}
	endStatement()
	return c
}

func substitute(text string, variable lazy.Pattern, vars Lookup) (result string, known bool) {
	known = true
	result = variable.Regexp().ReplaceAllStringFunc(text, func(use string) string {
		value, ok := vars(variable.Group(use))
		known = known && ok
		return value
	})
	return result, known
}
