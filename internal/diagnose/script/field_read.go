package script

import (
	"regexp"
	"slices"
	"strings"

	"hookcap/internal/lazy"
	"hookcap/internal/phrase"

	"mvdan.cc/sh/v3/syntax"
)

// A Read is a place where source takes a value from the payload, or from the environment.
type Read struct {
	Path   string // a variable's name, a key, or two keys with a dot between them
	Offset int
}

const (
	// parsesPayload ends at the bracket that opens the parser's arguments. Its group is what the result is given to.
	parsesPayload lazy.Pattern = `(?:(\w+|\{[^{}]*(?:\{\}[^{}]*)*\})\s*=\s*)?(?:json\.loads?|JSON\.parse)\(`
	stdinArgument lazy.Pattern = `^[^\n;]*(?:stdin|readFileSync\(0)`
	keyChain      lazy.Pattern = `^` + keyAccess + keyAccess + `?`
	unpackedKey   lazy.Pattern = `[{,]\s*(\w+)`
	keyAccess                  = `(?:\[["'](\w+)["']\]|\.get\(\s*["'](\w+)["'][^()]*\)|\??\.(\w+)\b\(?)`
	jqPath        lazy.Pattern = `^\s*\.(\w+(?:\.\w+)?)\s*(?:$|//|\|)`
	variableRead  lazy.Pattern = `(?:\$\{?(?:env:)?|environ(?:\.get\(|\[)\s*["']|getenv\(\s*["']|\.env(?:\.|\[["'])|ENV[\[{]["']?)([A-Z]+_\w+)`
	holdsStdin    lazy.Pattern = `(\w+)="?\$\(cat(?: -)?\)`
)

// VariableReads returns the reads of variables whose names have several words.
func (s *Source) VariableReads() []Read {
	return remember(&s.kept, "variables", func() (reads []Read) {
		for _, at := range variableRead.Regexp().FindAllStringSubmatchIndex(s.Text, 500) {
			reads = append(reads, Read{s.Text[at[2]:at[3]], at[0]})
		}
		return reads
	})
}

// PayloadReads returns the reads that can be followed from stdin with certainty.
func (s *Source) PayloadReads() []Read {
	return remember(&s.kept, "reads", func() []Read {
		if s.Language == Shell {
			return s.jqReads()
		}
		if !phrase.ContainsAny(s.Text, "stdin", "readFileSync(0") {
			return nil
		}
		for _, at := range parsesPayload.Regexp().FindAllStringSubmatchIndex(s.Text, 50) {
			end := closingBracket(s.Text, at[1])
			if argument := s.Text[at[1]:end]; !stdinArgument.In(argument) || s.Language == Python && !strings.Contains(argument, "sys.stdin") {
				continue
			}
			switch chain := keyChain.Regexp().FindStringSubmatchIndex(s.Text[end:]); {
			case chain != nil && keyPath(s.Text[end:], chain) != "":
				return []Read{{keyPath(s.Text[end:], chain), end}}
			case chain != nil, at[2] < 0:
				return nil
			case s.Text[at[2]] == '{':
				return s.unpacked(at[2], at[3])
			}
			return s.readsOf(s.Text[at[2]:at[3]])
		}
		return nil
	})
}

// closingBracket returns the offset after the bracket that closes the one before from.
func closingBracket(text string, from int) int {
	for depth := 1; from < len(text) && depth > 0; from++ {
		switch text[from] {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	return from
}

// readsOf returns the reads from a variable that holds the parsed payload.
func (s *Source) readsOf(name string) []Read {
	// A name that is bound twice may hold something else.
	if len(regexp.MustCompile(`\b`+name+`\s*=[^=]|(?:for|as|def .*|function.*)\W`+name+`\b`).FindAllStringIndex(s.Text, 2)) > 1 {
		return nil
	}
	var reads []Read
	access := regexp.MustCompile(`(?:^|[^\w.])` + name + keyAccess + keyAccess + `?(\s*=[^=])?`)
	for _, at := range access.FindAllStringSubmatchIndex(s.Text, 200) {
		if path, assigned := keyPath(s.Text, at), at[14] >= 0; path != "" && !assigned {
			reads = append(reads, Read{path, at[0] + 1})
		}
	}
	for _, at := range regexp.MustCompile(`(\{[^{}]*\})\s*=\s*`+name+`\s*(?:;|\n)`).FindAllStringSubmatchIndex(s.Text, 20) {
		reads = append(reads, s.unpacked(at[2], at[3])...)
	}
	return reads
}

// unpacked returns the keys in JavaScript's {a, b: c}, which stands between two offsets.
func (s *Source) unpacked(start, end int) (reads []Read) {
	for _, key := range unpackedKey.Regexp().FindAllStringSubmatch(s.Text[start:end], 50) {
		reads = append(reads, Read{key[1], start})
	}
	return reads
}

// keyPath returns the field that a match of two keyAccesses reads, or "".
func keyPath(text string, at []int) string {
	first, second := accessedKey(text, at[2:8]), accessedKey(text, at[8:14])
	if first != "" && second != "" {
		return first + "." + second
	}
	return first
}

// accessedKey returns the key in the three groups of a keyAccess; "" for none, or a method.
func accessedKey(text string, groups []int) string {
	for i := 0; i < len(groups); i += 2 {
		if start, end := groups[i], groups[i+1]; start >= 0 && !strings.HasPrefix(text[end:], "(") {
			return text[start:end]
		}
	}
	return ""
}

// jqReads finds jq filters that are given the hook's stdin, or a variable that holds it.
func (s *Source) jqReads() []Read {
	if !strings.Contains(s.Text, "jq") || s.ShellTree() == nil {
		return nil
	}
	variable := holdsStdin.Group(s.Text)
	isPayload := func(n syntax.Node) bool {
		text := strings.NewReplacer(`"`, "", "{", "", "}", "").Replace(spelling(s.Text, n))
		return text == "cat" || variable != "" && slices.Contains([]string{"$", "echo $", "printf '%s' $", "printf %s $"}, strings.TrimSuffix(text, variable))
	}
	var reads []Read
	var visit func(syntax.Node) bool
	visit = func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.FuncDecl, *syntax.WhileClause:
			return false
		case *syntax.BinaryCmd:
			if n.Op == syntax.Pipe {
				if isPayload(n.X) {
					reads = append(reads, s.jqRead(n.Y)...)
				} else {
					syntax.Walk(n.X, visit)
				}
				return false
			}
		case *syntax.Stmt:
			if !RedirectsInput(n) || n.Redirs[0].Op == syntax.WordHdoc && isPayload(n.Redirs[0].Word) {
				reads = append(reads, s.jqRead(n)...)
			}
		}
		return true
	}
	syntax.Walk(s.ShellTree(), visit)
	return reads
}

// jqRead returns the field of a jq call that has one filter and no file.
func (s *Source) jqRead(stmt *syntax.Stmt) []Read {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) < 2 || call.Args[0].Lit() != "jq" {
		return nil
	}
	last := call.Args[len(call.Args)-1]
	for _, option := range call.Args[1 : len(call.Args)-1] {
		if !phrase.Listed("-r -e -c -j -re -er -rc --raw-output", option.Lit()) {
			return nil
		}
	}
	path := jqPath.Group(strings.Trim(spelling(s.Text, last), `'"`))
	if path == "" {
		return nil
	}
	return []Read{{path, int(last.Pos().Offset())}}
}

// RedirectsInput reports whether a statement has another stdin than its script.
func RedirectsInput(s *syntax.Stmt) bool {
	return slices.ContainsFunc(s.Redirs, func(r *syntax.Redirect) bool { return strings.HasPrefix(r.Op.String(), "<") })
}
