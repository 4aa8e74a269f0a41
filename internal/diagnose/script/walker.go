package script

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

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
	outermost      map[syntax.Command]bool // the commands that run unless the shell has ended
}

// stepsIn lists the steps of shell source. The tree may be nil.
func stepsIn(tree *syntax.File, text string, vars Lookup) []Step {
	w := walker{text: text, vars: vars, assigned: map[string]Word{}, outermost: map[syntax.Command]bool{}}
	if tree != nil {
		for _, s := range tree.Stmts {
			if or, ok := s.Cmd.(*syntax.BinaryCmd); ok && or.Op == syntax.OrStmt && ends(or.Y) {
				s = or.X
			}
			w.outermost[s.Cmd] = true
		}
		w.statements(false, tree.Stmts...)
	}
	return w.steps
}

// ends reports whether a statement is an exit, or a block that closes with one.
func ends(s *syntax.Stmt) bool {
	if block, ok := s.Cmd.(*syntax.Block); ok && len(block.Stmts) > 0 {
		return ends(block.Stmts[len(block.Stmts)-1])
	}
	call, ok := s.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == "exit"
}

func (w *walker) statements(optional bool, list ...*syntax.Stmt) {
	for _, s := range list {
		syntax.Walk(s, func(n syntax.Node) bool { return w.visit(n, optional || w.wary) })
	}
}

func (w *walker) visit(n syntax.Node, optional bool) bool {
	switch n := n.(type) {
	case *syntax.BinaryCmd:
		w.statements(optional || n.Op == syntax.OrStmt, n.X)
		certain := n.Op == syntax.Pipe || n.Op == syntax.PipeAll || n.Op == syntax.AndStmt && w.justMoved()
		w.statements(optional || !certain, n.Y)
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
		if w.moved, w.dir = true, ""; (!optional || w.outermost[n]) && len(s.Args) == 1 && s.Args[0].Known && filepath.IsAbs(s.Args[0].Value) {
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
