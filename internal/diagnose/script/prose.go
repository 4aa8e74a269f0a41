package script

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

// WithoutProse returns a command with a placeholder for each quoted phrase or here-document that is given
// to a program which takes it as text. It reports whether one was a message to git or gh.
func WithoutProse(text string) (bare string, inMessage bool) {
	tree, _ := parseShell(text)
	if tree == nil {
		return text, false
	}
	var changes []settings.Splice
	replace := func(w *syntax.Word, with string) {
		start, end := Span(text, w)
		changes = append(changes, settings.Splice{Start: start, End: end, Text: with})
	}
	syntax.Walk(tree, func(n syntax.Node) bool {
		stmt, _ := n.(*syntax.Stmt)
		if stmt == nil {
			pipe, isList := n.(*syntax.BinaryCmd) // the next program of a pipeline may run the text
			return !isList || pipe.Op != syntax.Pipe
		}
		call, _ := stmt.Cmd.(*syntax.CallExpr)
		if call == nil || len(call.Args) == 0 {
			return true
		}
		program := call.Args[0].Lit()
		for i, arg := range call.Args[1:] {
			message := phrase.Listed("git gh", program) && phrase.Listed("-m -am --message --body --title", call.Args[i].Lit())
			if (message || phrase.Listed("echo printf grep rg", program)) && arg.Lit() == "" && strings.Contains(spelling(text, arg), " ") {
				replace(arg, "text")
				inMessage = inMessage || message
			}
		}
		for _, r := range stmt.Redirs {
			if r.Hdoc != nil && phrase.Listed("cat tee git gh", program) {
				replace(r.Hdoc, "text\n"+strings.Trim(spelling(text, r.Word), `'"\`))
			}
		}
		return false
	})
	return string(settings.Apply([]byte(text), changes...)), inMessage
}
