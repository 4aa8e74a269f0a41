package script

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (w *walker) word(n *syntax.Word) Word {
	start, end := Span(w.text, n)
	result := Word{Raw: w.text[start:end], Start: start, End: end, Node: n}
	result.Value, result.Known = w.expand(n.Parts, false)
	if rest, found := strings.CutPrefix(result.Raw, "~"); found && result.Known {
		home, known := w.vars("HOME")
		result.Value, result.Known = home+strings.TrimPrefix(result.Value, "~"), known && strings.HasPrefix(rest, "/")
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
			text, ok = Unescape(part.Value, quoted), quoted || part.Value == "[" || !strings.ContainsAny(part.Value, "*?[{")
		case *syntax.SglQuoted:
			text, ok = part.Value, !part.Dollar
		case *syntax.DblQuoted:
			text, ok = w.expand(part.Parts, true)
		case *syntax.ParamExp:
			text, ok = w.parameter(part)
		case *syntax.CmdSubst:
			text, ok = w.output(part.Stmts)
		}
		out.WriteString(text)
		known = known && ok
	}
	return out.String(), known
}

func (w *walker) assign(n *syntax.Assign, optional bool) {
	var value Word
	if _, again := w.assigned[n.Name.Value]; n.Value != nil && !n.Append && (!again || !optional) {
		value = w.word(n.Value)
	}
	w.assigned[n.Name.Value] = value
}

func (w *walker) forget(names ...string) {
	for _, name := range names {
		w.assigned[name] = Word{}
	}
}

// parameter expands a variable, with the few operators that scripts use to find each other.
func (w *walker) parameter(p *syntax.ParamExp) (value string, known bool) {
	if p.Param == nil {
		return "", false
	}
	name := p.Param.Value
	if name == "BASH_SOURCE" {
		name = "0"
	} else if p.Exp == nil && PlainVariable(p) == "" {
		return "", false
	}
	if own, assigned := w.assigned[name]; assigned {
		value, known = own.Value, own.Known
	} else {
		value, known = w.vars(name)
	}
	switch {
	case p.Exp == nil:
		return value, known
	case p.Exp.Op == syntax.RemSmallSuffix && p.Exp.Word != nil && p.Exp.Word.Lit() == "/*":
		return path.Dir(value), known && strings.Contains(value, "/")
	}
	keeps := []syntax.ParExpOperator{syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.ErrorUnset, syntax.ErrorUnsetOrNull}
	return value, known && value != "" && slices.Contains(keeps, p.Exp.Op)
}

// RepositoryRoot is the name under which a Lookup gives the top folder of the repository.
const RepositoryRoot = "$(git rev-parse --show-toplevel)"

// realScript is the name under which a Lookup gives the script's own path, with its links followed.
const realScript = "$(realpath $0)"

// output returns what a command substitution prints, if it only works out a path.
func (w *walker) output(list []*syntax.Stmt) (value string, known bool) {
	if len(list) != 1 {
		return "", false
	}
	switch cmd := list[0].Cmd.(type) {
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.OrStmt {
			return w.output([]*syntax.Stmt{cmd.X})
		}
		if cd, then := w.operands(cmd.X), w.operands(cmd.Y); cmd.Op == syntax.AndStmt && len(cd) == 2 && cd[0].Value == "cd" && len(then) == 1 && then[0].Value == "pwd" {
			return path.Clean(cd[1].Value), cd[1].Known && IsAbsolute(cd[1].Value)
		}
	case *syntax.CallExpr:
		switch words := w.operands(list[0]); {
		case len(words) != 2:
		case words[0].Value == "dirname":
			return path.Dir(words[1].Value), words[1].Known
		case words[0].Value == "realpath" || words[0].Value == "readlink":
			target, _ := w.vars(realScript)
			self, _ := w.vars("0")
			return target, self != "" && words[1].Value == self
		case words[0].Value == "git" && cmd.Args[len(cmd.Args)-1].Lit() == "--show-toplevel":
			return w.vars(RepositoryRoot)
		}
	}
	return "", false
}

// operands returns the words of a simple command, without its options.
func (w *walker) operands(s *syntax.Stmt) (words []Word) {
	if call, ok := s.Cmd.(*syntax.CallExpr); ok {
		for _, arg := range call.Args {
			if !strings.HasPrefix(arg.Lit(), "-") {
				words = append(words, w.word(arg))
			}
		}
	}
	return words
}

// PlainVariable returns the name in $NAME or ${NAME}, and "" for any other expansion.
func PlainVariable(p *syntax.ParamExp) string {
	if p.Param == nil || !p.Short && int(p.End().Offset()-p.Pos().Offset()) != len("${}")+len(p.Param.Value) {
		return ""
	}
	return p.Param.Value
}

// Unescape drops the backslashes that a POSIX shell drops, inside double quotes or outside them.
func Unescape(text string, quoted bool) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}
