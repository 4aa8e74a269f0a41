// Package script reads a hook's command line and the scripts that it names, as far as
// that can be done without running them. It knows no agent and makes no finding.
package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookcap/internal/lazy"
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

// ScriptArgs returns the words after the step's script, which it must have.
func (s Step) ScriptArgs() []Word {
	return s.Args[slices.IndexFunc(s.Args, func(w Word) bool { return w.Start == s.Script.Start })+1:]
}

// AllWords yields the words of all steps, each with its step.
func (c Command) AllWords(yield func(Step, Word) bool) {
	for _, st := range c.Steps {
		for _, w := range st.Words() {
			if !yield(st, w) {
				return
			}
		}
	}
}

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

func noVariables(string) (string, bool) { return "", false }

// maxShellText bounds what is parsed, as the parser recurses on nesting.
const maxShellText = 64 << 10

// parseShell returns no tree for text that is not valid, or too long.
func parseShell(text string) (*syntax.File, error) {
	if len(text) > maxShellText {
		return nil, nil
	}
	tree, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil, err
	}
	return tree, nil
}

// Span returns the offsets of a node, within the text that it was parsed from.
func Span(text string, n syntax.Node) (start, end int) {
	start = min(int(n.Pos().Offset()), len(text))
	return start, max(start, min(int(n.End().Offset()), len(text)))
}

func spelling(text string, n syntax.Node) string {
	start, end := Span(text, n)
	return text[start:end]
}

// ReadPOSIX reads a command line that a POSIX shell runs.
func ReadPOSIX(text string, vars Lookup) Command {
	tree, err := parseShell(text)
	return Command{Form: POSIXForm, Text: text, Tree: tree, ParseErr: err, Steps: stepsIn(tree, text, vars)}
}

// Statements returns the first few commands that a line of shell runs one after another, if there are several.
func Statements(text string) (parts []string) {
	tree, _ := parseShell(text)
	if tree == nil {
		return nil
	}
	var add func(*syntax.Stmt)
	add = func(s *syntax.Stmt) {
		if list, ok := s.Cmd.(*syntax.BinaryCmd); ok && (list.Op == syntax.AndStmt || list.Op == syntax.OrStmt) {
			add(list.X)
			add(list.Y)
		} else if !RedirectsInput(s) {
			parts = append(parts, strings.TrimSuffix(spelling(text, s), ";"))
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
