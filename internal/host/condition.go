package host

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// An Answer is the result of a test that may depend on what is not known.
type Answer string

// The answers.
const (
	Yes   Answer = "yes"
	No    Answer = "no"
	Maybe Answer = "maybe"
)

// If says whether a handler's "if" condition lets it run for a tool on an event,
// and why, as a clause. Without a payload, a rule about the tool's input gives Maybe.
func (h *Host) If(condition, event, tool string, payload []byte, project string) (Answer, string) {
	if condition == "" || h.Dialect == Strict {
		return Yes, "no condition applies"
	}
	if e, known := h.Event(event); known && !e.AboutTool() {
		return No, fmt.Sprintf(`a hook with "if" never runs on %s, which is not about a tool`, event)
	}
	name, pattern := condition, ""
	if before, after, found := strings.Cut(condition, "("); found && strings.HasSuffix(after, ")") {
		name, pattern = before, strings.TrimSuffix(after, ")")
	}
	named, _ := h.Tool(name)
	called, _ := h.Tool(tool)
	switch {
	case strings.HasPrefix(name, "mcp__") && name != tool && strings.HasPrefix(tool, strings.TrimSuffix(name, "*")):
		return Maybe, fmt.Sprintf("%q names an MCP server, not one tool", condition)
	case named.Name != called.Name:
		return No, fmt.Sprintf("%q is one rule, for a tool called exactly %q", condition, name)
	case pattern == "" || pattern == "*":
		return Yes, fmt.Sprintf("%q takes every %s call", condition, tool)
	}
	answer := Maybe
	if command := Field(payload, "tool_input.command"); command != "" && called.Name == "Bash" {
		answer = commandFits(pattern, command)
	} else if file := Field(payload, "tool_input.file_path"); file != "" {
		answer = fileFits(pattern, file, project)
	}
	switch answer {
	case Yes:
		return Yes, fmt.Sprintf("the call fits %q", condition)
	case No:
		return No, fmt.Sprintf("the call does not fit %q", condition)
	}
	return Maybe, fmt.Sprintf("it runs only for calls that fit %q", condition)
}

// commandFits tests each simple command of a command line. Where a word is known
// only at run time, the host may run the hook to be safe.
func commandFits(pattern, command string) Answer {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return Maybe
	}
	tail := ""
	if strings.HasSuffix(pattern, " *") || strings.HasSuffix(pattern, ":*") {
		pattern, tail = pattern[:len(pattern)-2], "( .*)?"
	}
	re, err := regexp.Compile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + tail + "$")
	if err != nil {
		return Maybe
	}
	answer := No
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && answer != Yes {
			if text, fixed := literal(call); !fixed {
				answer = Maybe
			} else if re.MatchString(text) {
				answer = Yes
			}
		}
		return answer != Yes
	})
	return answer
}

// literal returns a command's words without their quotes, if the shell expands nothing in them.
func literal(call *syntax.CallExpr) (text string, fixed bool) {
	words := make([]string, len(call.Args))
	fixed = true
	for i, word := range call.Args {
		var unquoted strings.Builder
		syntax.Walk(word, func(node syntax.Node) bool {
			switch part := node.(type) {
			case nil, *syntax.Word, *syntax.DblQuoted:
			case *syntax.SglQuoted:
				unquoted.WriteString(part.Value)
				fixed = fixed && !part.Dollar
			case *syntax.Lit:
				unquoted.WriteString(part.Value)
				fixed = fixed && !strings.Contains(part.Value, `\`)
			default:
				fixed = false
			}
			return fixed
		})
		words[i] = unquoted.String()
	}
	return strings.Join(words, " "), fixed
}

// fileFits tests a path against a pattern in the manner of .gitignore. It decides
// only for a file inside the project, with a POSIX path.
func fileFits(pattern, file, project string) Answer {
	relative, inside := strings.CutPrefix(file, project+"/")
	if !inside || !strings.HasPrefix(project, "/") || strings.HasPrefix(pattern, "~") {
		return Maybe
	}
	if pattern = strings.TrimPrefix(pattern, "./"); !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
		pattern = "**/" + pattern
	}
	parts := strings.FieldsFunc(pattern, func(r rune) bool { return r == '/' })
	if globFits(parts, strings.Split(relative, "/")) || strings.HasPrefix(pattern, "/") && globFits(parts, strings.Split(file[1:], "/")) {
		return Yes
	}
	return No
}

// globFits reports whether a pattern's parts name a path or a folder above it.
func globFits(parts, names []string) bool {
	reached := make([]bool, len(names)+1) // by the number of names that the parts so far can cover
	reached[0] = true
	for _, part := range parts {
		next := make([]bool, len(reached))
		for i := range reached {
			if part == "**" {
				next[i] = reached[i] || i > 0 && next[i-1]
			} else if i > 0 && reached[i-1] {
				next[i], _ = path.Match(part, names[i-1])
			}
		}
		reached = next
	}
	return slices.Contains(reached, true)
}
