package diagnose

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A form is the way that a hook's command is started.
type form int

const (
	posixForm form = iota
	powerShellForm
	execForm
)

// A command is a hook's command line, understood as far as it can be without running it.
type command struct {
	form form
	text string   // in a shell form
	args []string // in exec form

	tree     *syntax.File // in posixForm, if it parses
	parseErr error
	steps    []step
}

// A step is one program that a command starts.
type step struct {
	program  word
	args     []word
	env      []string // NAME=value, set for this program
	language language // that the program interprets
	// script is the file that the step runs: the interpreter's operand, or a program given by its path.
	script *word
	inline string // source given on the command line
	// optional is set when the step may not run, or its failure is provided for.
	optional bool
	// moved and newPath are set when the folder, or PATH, may have been changed for it.
	moved, newPath bool
}

// A word is one argument.
type word struct {
	raw   string // as written
	value string // as the program gets it, if known
	known bool
	// start and end are offsets in the command's text; in exec form, start is an index of args.
	start, end int
	node       *syntax.Word // in posixForm
}

// lookup returns the value of a variable, and whether it is known.
type lookup func(name string) (string, bool)

// maxShellText bounds what is parsed, as the parser recurses on nesting.
const maxShellText = 64 << 10

func parseShell(text string, dialect syntax.LangVariant) (*syntax.File, error) {
	if len(text) > maxShellText {
		return nil, nil
	}
	return syntax.NewParser(syntax.Variant(dialect)).Parse(strings.NewReader(text), "")
}

func posixCommand(text string, vars lookup) command {
	c := command{form: posixForm, text: text}
	if c.tree, c.parseErr = parseShell(text, syntax.LangBash); c.parseErr != nil || c.tree == nil {
		c.tree = nil
		return c
	}
	w := walker{text: text, vars: vars}
	w.statements(c.tree.Stmts, false)
	c.steps = w.steps
	return c
}

// A walker lists the steps of shell source.
type walker struct {
	text           string
	vars           lookup
	own            []string // the variables and functions that the source defines
	moved, newPath bool
	wary           bool // an earlier statement may have ended the shell
	steps          []step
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
			w.own = append(w.own, n.Name.Value)
		}
		return w.visitOptional(n, optional)
	case *syntax.IfClause, *syntax.CaseClause, *syntax.WhileClause, *syntax.ForClause:
		return w.visitOptional(n, optional)
	case *syntax.Assign:
		if n.Name != nil {
			w.own = append(w.own, n.Name.Value)
			w.newPath = w.newPath || n.Name.Value == "PATH"
		}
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
	return len(w.steps) > 0 && w.steps[len(w.steps)-1].program.value == "cd"
}

func (w *walker) call(n *syntax.CallExpr, optional bool) {
	words := make([]word, len(n.Args))
	for i, arg := range n.Args {
		words[i] = w.word(arg)
	}
	s, ok := newStep(words)
	if !ok {
		return
	}
	for _, assign := range n.Assigns {
		if assign.Name != nil && assign.Value != nil {
			s.env = append(s.env, assign.Name.Value+"="+w.word(assign.Value).value)
		}
	}
	s.optional = optional || slices.Contains(w.own, s.program.value)
	s.moved = s.moved || w.moved
	s.newPath = w.newPath || slices.ContainsFunc(s.env, func(e string) bool { return strings.HasPrefix(e, "PATH=") })
	w.steps = append(w.steps, s)
	switch s.program.value {
	case "cd", "pushd":
		w.moved = true
	case ".", "source", "eval":
		w.moved, w.newPath = true, true
	case "exit", "return":
		w.wary = true
	}
}

func (w *walker) word(n *syntax.Word) word {
	start, end := min(int(n.Pos().Offset()), len(w.text)), min(int(n.End().Offset()), len(w.text))
	end = max(start, end)
	result := word{raw: w.text[start:end], start: start, end: end, node: n}
	result.value, result.known = w.expand(n.Parts, false)
	if rest, found := strings.CutPrefix(result.raw, "~"); found && result.known {
		home, known := w.vars("HOME")
		result.value, result.known = home+strings.TrimPrefix(result.value, "~"), known && strings.HasPrefix(rest, "/")
	}
	return result
}

// expand returns what the shell makes of a word, short of splitting it.
func (w *walker) expand(parts []syntax.WordPart, quoted bool) (value string, known bool) {
	var out strings.Builder
	known = true
	for _, part := range parts {
		text, ok := "", false
		switch part := part.(type) {
		case *syntax.Lit:
			text, ok = unescape(part.Value, quoted), quoted || part.Value == "[" || !strings.ContainsAny(part.Value, "*?[{")
		case *syntax.SglQuoted:
			text, ok = part.Value, !part.Dollar
		case *syntax.DblQuoted:
			text, ok = w.expand(part.Parts, true)
		case *syntax.ParamExp:
			if name := plainVariable(part); name != "" && !slices.Contains(w.own, name) {
				text, ok = w.vars(name)
			}
		}
		out.WriteString(text)
		known = known && ok
	}
	return out.String(), known
}

// plainVariable returns the name in $NAME or ${NAME}, and "" for any other expansion.
func plainVariable(p *syntax.ParamExp) string {
	if p.Param == nil || !p.Short && int(p.End().Offset()-p.Pos().Offset()) != len("${}")+len(p.Param.Value) {
		return ""
	}
	return p.Param.Value
}

func unescape(text string, quoted bool) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

const (
	placeholder        pattern = `\$\{(\w+)\}`
	powerShellToken    pattern = `(?:"[^"]*"|'[^']*'|[^\s;|&"'])+|[;|\n]|&&`
	powerShellVariable pattern = `(?i)\$\{(?:env:)?(\w+)\}|\$env:(\w+)`
)

func execCommand(args []string, vars lookup) command {
	c := command{form: execForm, args: args}
	words := make([]word, len(args))
	for i, arg := range args {
		words[i] = word{raw: arg, start: i}
		words[i].value, words[i].known = substitute(arg, placeholder, func(name string) (string, bool) {
			value, known := vars(name)
			return value, known && isPlaceholder(name)
		})
	}
	if s, ok := newStep(words); ok {
		c.steps = []step{s}
	}
	return c
}

// powerShellCommand reads only statements that are a program and plain arguments.
func powerShellCommand(text string, vars lookup) command {
	c := command{form: powerShellForm, text: text}
	var words []word
	endStatement := func() {
		if s, ok := newStep(words); ok {
			s.optional = len(c.steps) > 0
			s.moved, s.newPath = s.moved || s.optional, s.optional
			c.steps = append(c.steps, s)
		}
		words = nil
	}
	for _, at := range powerShellToken.regexp().FindAllStringIndex(text[:min(len(text), maxShellText)], -1) {
		w := word{raw: text[at[0]:at[1]], start: at[0], end: at[1]}
		if slices.Contains([]string{";", "|", "\n", "&&"}, w.raw) {
			endStatement()
			continue
		}
		w.value, w.known = substitute(strings.NewReplacer(`"`, "", "'", "").Replace(w.raw), powerShellVariable, vars)
		w.known = w.known && !strings.ContainsAny(w.value, "$({[`~")
		words = append(words, w)
	}
	endStatement()
	return c
}

func substitute(text string, variable pattern, vars lookup) (result string, known bool) {
	known = true
	result = variable.regexp().ReplaceAllStringFunc(text, func(use string) string {
		value, ok := vars(variable.group(use))
		known = known && ok
		return value
	})
	return result, known
}

// isPlaceholder reports whether the host itself fills in ${name}, as it must in exec form.
func isPlaceholder(name string) bool {
	return name == "CLAUDE_PROJECT_DIR" || name == "CLAUDE_PLUGIN_ROOT" || name == "CLAUDE_PLUGIN_DATA"
}
