package claude

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/phrase"

	"mvdan.cc/sh/v3/syntax"
)

func (a client) If(condition, event, tool string, payload []byte, project string) (agent.Answer, string) {
	if e, known := facts.Event(event); known && !e.AboutTool() {
		return agent.No, fmt.Sprintf(`a hook with "if" never runs on %s, which is not about a tool`, event)
	}
	name, pattern := condition, ""
	if before, after, found := strings.Cut(condition, "("); found && strings.HasSuffix(after, ")") {
		name, pattern = before, strings.TrimSuffix(after, ")")
	}
	named, _ := facts.Tool(name)
	called, _ := facts.Tool(tool)
	switch {
	case strings.HasPrefix(name, "mcp__") && name != tool && strings.HasPrefix(tool, strings.TrimSuffix(name, "*")):
		return agent.Maybe, fmt.Sprintf("%q names an MCP server, not one tool", condition)
	case named.Name != called.Name:
		return agent.No, fmt.Sprintf("%q is one rule, for a tool called exactly %q", condition, name)
	case pattern == "" || pattern == "*":
		return agent.Yes, fmt.Sprintf("%q takes every %s call", condition, tool)
	}
	answer := agent.Maybe
	if command := a.Payload(payload).Get(facts.Fields.Command); command != "" && called.Name == "Bash" {
		answer = commandFits(pattern, command)
	} else if file := a.Payload(payload).Get(facts.Fields.Files[0]); file != "" {
		answer = fileFits(pattern, file, project)
	}
	switch answer {
	case agent.Yes:
		return agent.Yes, fmt.Sprintf("the call fits %q", condition)
	case agent.No:
		return agent.No, fmt.Sprintf("the call does not fit %q", condition)
	}
	return agent.Maybe, fmt.Sprintf("it runs only for calls that fit %q", condition)
}

// maxCommand bounds the text that is parsed, as the parser recurses without a limit.
const maxCommand = 64 << 10

// commandFits tests each simple command of a command line. Where a word is known
// only at run time, Claude Code may run the hook to be safe.
func commandFits(pattern, command string) agent.Answer {
	if len(pattern)+len(command) > maxCommand {
		return agent.Maybe
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return agent.Maybe
	}
	tail := ""
	if strings.HasSuffix(pattern, " *") || strings.HasSuffix(pattern, ":*") {
		pattern, tail = pattern[:len(pattern)-2], "( .*)?"
	}
	re, err := regexp.Compile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + tail + "$")
	if err != nil {
		return agent.Maybe
	}
	answer := agent.No
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && answer != agent.Yes {
			if text, fixed := literal(call); !fixed {
				answer = agent.Maybe
			} else if re.MatchString(text) {
				answer = agent.Yes
			} else if fitsBehindWrapper(re, text) {
				answer = agent.Maybe
			}
		}
		return answer != agent.Yes
	})
	return answer
}

// fitsBehindWrapper reports whether a command such as `timeout 5 git push` may start one that
// fits. Which wrappers Claude Code sees through depends on its release.
func fitsBehindWrapper(pattern *regexp.Regexp, text string) bool {
	const lookAhead = 8 // words of the wrapper's own
	wrapper, rest, _ := strings.Cut(text, " ")
	if !phrase.Listed("timeout nohup xargs nice time stdbuf env command builtin exec sudo setsid", phrase.BaseName(wrapper)) {
		return false
	}
	for i := 0; i < lookAhead && rest != ""; i++ {
		if pattern.MatchString(rest) {
			return true
		}
		_, rest, _ = strings.Cut(rest, " ")
	}
	return false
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
func fileFits(pattern, file, project string) agent.Answer {
	relative, inside := strings.CutPrefix(file, project+"/")
	if !inside || !strings.HasPrefix(project, "/") || strings.HasPrefix(pattern, "~") {
		return agent.Maybe
	}
	if pattern = strings.TrimPrefix(pattern, "./"); !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
		pattern = "**/" + pattern
	}
	parts := strings.FieldsFunc(pattern, func(r rune) bool { return r == '/' })
	if globFits(parts, strings.Split(relative, "/")) || strings.HasPrefix(pattern, "/") && globFits(parts, strings.Split(file[1:], "/")) {
		return agent.Yes
	}
	return agent.No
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
