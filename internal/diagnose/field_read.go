package diagnose

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A fieldRead is a place where source takes a field from the payload itself.
type fieldRead struct {
	path   string // one key, or tool_input and a key in it
	offset int
}

const (
	// parsesPayload ends at the bracket that opens the parser's arguments. Its group is what the result is given to.
	parsesPayload pattern = `(?:(\w+|\{[^{}]*(?:\{\}[^{}]*)*\})\s*=\s*)?(?:json\.loads?|JSON\.parse)\(`
	stdinArgument pattern = `^[^\n;]*(?:stdin|readFileSync\(0)`
	keyChain      pattern = `^` + keyAccess + keyAccess + `?`
	unpackedKey   pattern = `[{,]\s*(\w+)`
	keyAccess             = `(?:\[["'](\w+)["']\]|\.get\(\s*["'](\w+)["'][^()]*\)|\??\.(\w+)\b\(?)`
	jqPath        pattern = `^\s*\.(\w+(?:\.\w+)?)\s*(?:$|//|\|)`
	holdsStdin    pattern = `(\w+)="?\$\(cat(?: -)?\)`
)

// payloadReads returns the reads that can be followed from stdin with certainty.
func (s *source) payloadReads() []fieldRead {
	return s.reads.get(func() []fieldRead {
		if s.language == shellLanguage {
			return s.jqReads()
		}
		if !containsAny(s.text, "stdin", "readFileSync(0") {
			return nil
		}
		for _, at := range parsesPayload.regexp().FindAllStringSubmatchIndex(s.text, 50) {
			end := closingBracket(s.text, at[1])
			if argument := s.text[at[1]:end]; !stdinArgument.in(argument) || s.language == python && !strings.Contains(argument, "sys.stdin") {
				continue
			}
			if chain := keyChain.regexp().FindStringSubmatchIndex(s.text[end:]); chain != nil {
				if path := keyPath(s.text[end:], chain); path != "" {
					return []fieldRead{{path, end}}
				}
				return nil
			}
			switch {
			case at[2] < 0:
				return nil
			case s.text[at[2]] == '{':
				return s.unpacked(at[2], at[3])
			}
			return s.readsOf(s.text[at[2]:at[3]])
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
func (s *source) readsOf(name string) []fieldRead {
	// A name that is bound twice may hold something else.
	if len(regexp.MustCompile(`\b`+name+`\s*=[^=]|(?:for|as|def .*|function.*)\W`+name+`\b`).FindAllStringIndex(s.text, 2)) > 1 {
		return nil
	}
	var reads []fieldRead
	access := regexp.MustCompile(`(?:^|[^\w.])` + name + keyAccess + keyAccess + `?(\s*=[^=])?`)
	for _, at := range access.FindAllStringSubmatchIndex(s.text, 200) {
		if path, assigned := keyPath(s.text, at), at[14] >= 0; path != "" && !assigned {
			reads = append(reads, fieldRead{path, at[0] + 1})
		}
	}
	for _, at := range regexp.MustCompile(`(\{[^{}]*\})\s*=\s*`+name+`\s*(?:;|\n)`).FindAllStringSubmatchIndex(s.text, 20) {
		reads = append(reads, s.unpacked(at[2], at[3])...)
	}
	return reads
}

// unpacked returns the keys in JavaScript's {a, b: c}, which stands between two offsets.
func (s *source) unpacked(start, end int) (reads []fieldRead) {
	for _, key := range unpackedKey.regexp().FindAllStringSubmatch(s.text[start:end], 50) {
		reads = append(reads, fieldRead{key[1], start})
	}
	return reads
}

// keyPath returns the field that a match of two keyAccesses reads, or "".
func keyPath(text string, at []int) string {
	first, second := accessedKey(text, at[2:8]), accessedKey(text, at[8:14])
	if first == "tool_input" && second != "" {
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
func (s *source) jqReads() []fieldRead {
	if !strings.Contains(s.text, "jq") || s.shellTree() == nil {
		return nil
	}
	variable := holdsStdin.group(s.text)
	isPayload := func(n syntax.Node) bool {
		text := strings.NewReplacer(`"`, "", "{", "", "}", "").Replace(s.text[n.Pos().Offset():n.End().Offset()])
		return text == "cat" || variable != "" && slices.Contains([]string{"$", "echo $", "printf '%s' $", "printf %s $"}, strings.TrimSuffix(text, variable))
	}
	var reads []fieldRead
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
			if !redirectsInput(n) || n.Redirs[0].Op == syntax.WordHdoc && isPayload(n.Redirs[0].Word) {
				reads = append(reads, s.jqRead(n)...)
			}
		}
		return true
	}
	syntax.Walk(s.tree, visit)
	return reads
}

// jqRead returns the field of a jq call that has one filter and no file.
func (s *source) jqRead(stmt *syntax.Stmt) []fieldRead {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) < 2 || call.Args[0].Lit() != "jq" {
		return nil
	}
	last := call.Args[len(call.Args)-1]
	for _, option := range call.Args[1 : len(call.Args)-1] {
		if !listed("-r -e -c -j -re -er -rc --raw-output", option.Lit()) {
			return nil
		}
	}
	path := jqPath.group(strings.Trim(s.text[last.Pos().Offset():last.End().Offset()], `'"`))
	if top, _, _ := strings.Cut(path, "."); top != "tool_input" {
		path = top
	}
	if path == "" {
		return nil
	}
	return []fieldRead{{path, int(last.Pos().Offset())}}
}
