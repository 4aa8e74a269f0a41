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
	// payloadVariable has, as its group, a variable that is given the parsed payload.
	payloadVariable pattern = `(\w+)\s*=\s*(?:json\.loads?\(\s*sys\.stdin|JSON\.parse\([^\n;]*(?:stdin|readFileSync\(0))`
	keyAccess               = `(?:\[["'](\w+)["']\]|\.get\(\s*["'](\w+)["'][^()]*\)|\??\.(\w+)\b\(?)`
	jqPath          pattern = `^\s*\.(\w+(?:\.\w+)?)\s*(?:$|//|\|)`
	holdsStdin      pattern = `(\w+)="?\$\(cat(?: -)?\)`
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
		name := payloadVariable.group(s.text)
		// A name that is bound twice may hold something else.
		if name == "" || len(regexp.MustCompile(`\b`+name+`\s*=[^=]|(?:for|as|def .*|function.*)\W`+name+`\b`).FindAllStringIndex(s.text, 2)) > 1 {
			return nil
		}
		var reads []fieldRead
		access := regexp.MustCompile(`(?:^|[^\w.])` + name + keyAccess + keyAccess + `?(\s*=[^=])?`)
		for _, at := range access.FindAllStringSubmatchIndex(s.text, 200) {
			first, second := s.key(at[2:8]), s.key(at[8:14])
			if first == "tool_input" && second != "" {
				first += "." + second
			}
			if assigned := at[14] >= 0; first != "" && !assigned {
				reads = append(reads, fieldRead{first, at[0] + 1})
			}
		}
		return reads
	})
}

// key returns the key in the three groups of a keyAccess; "" for none, or a method.
func (s *source) key(groups []int) string {
	for i := 0; i < len(groups); i += 2 {
		if start, end := groups[i], groups[i+1]; start >= 0 && !strings.HasPrefix(s.text[end:], "(") {
			return s.text[start:end]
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
