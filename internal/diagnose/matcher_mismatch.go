package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"hookcap/internal/agent"
)

// matcherMismatch finds a matcher that does not select what it seems to.
type matcherMismatch struct{}

const (
	permissionRule pattern = `^([A-Z]\w+)\((.*[^|\w?:].*|[a-z]+)\)$`
	fileGlob       pattern = `^(?:\*\*?/)?\*\.[\w{},]+$|^[\w.]+/.*\*|^\.\*\\\.\w+\$?$`
	nameList       pattern = `^\w+(?:\s*[,| ]\s*\w+)+$`
	listSeparator  pattern = `\s*[,| ]\s*`
)

func (mm matcherMismatch) checkHook(h *hook) []Finding {
	m := h.matcher()
	text, aboutTool := clip(m.Text), h.event.AboutTool()
	never := func(why, fix string) []Finding {
		return h.atMatcher(Finding{Severity: Error, Message: fmt.Sprintf("the hook never runs: the matcher %q %s", text, why), Fix: fix})
	}
	// An "if" is one rule for one tool, so each tool needs an entry of its own.
	narrowed := func(tools string, rules ...string) string {
		switch {
		case !agent.TakesIf(h.host) || len(rules) == 0:
			return fmt.Sprintf(`"matcher": %q, and test tool_input in the hook`, tools)
		case len(rules) == 2:
			return fmt.Sprintf(`"matcher": %q, and the hook's entry twice: with "if": %s, and with "if": %s`, tools, jsonText(rules[0]), jsonText(rules[1]))
		}
		return fmt.Sprintf(`"matcher": %q, and in the hook's entry "if": %s`, tools, jsonText(rules[0]))
	}
	tool := permissionRule.group(text)
	_, isTool := h.host.Facts().Tool(tool)
	switch {
	case selectsAll(m) && (m.Kind != agent.MatchIgnored || text == ".*"):
	case m.Kind == agent.MatchIgnored:
		return h.atMatcher(Finding{Severity: Note, Fix: "delete the matcher, and test the payload in the hook",
			Message: fmt.Sprintf("the hook runs every time: %s ignores the matcher %q", h.entry.Event, text)})
	case aboutTool && isTool && mm.missesTool(m, tool):
		return never("is tested against the tool's name alone, never its arguments", narrowed(tool, text))
	case aboutTool && fileGlob.in(text):
		return never("is tested against the tool's name, never a file's", narrowed("Edit|Write", mm.fileRules(text)...))
	case mm.namesOnlyTools(h, m):
		return never(fmt.Sprintf("is tested against the %s of %s, which is never a tool's name", h.event.Subject, h.entry.Event),
			"delete the matcher, or move the hook to PreToolUse or PostToolUse")
	case m.Kind == agent.MatchInvalid:
		return never(fmt.Sprintf("is not a valid regular expression (%s)", clip(m.Err.Error())), `list names as in "Edit|Write", or write .* for any text`)
	case m.Kind == agent.MatchRegexp && aboutTool && nameList.in(text):
		found := never("is a regular expression here, in which commas and spaces are literal", `"matcher": `+jsonText(listSeparator.regexp().ReplaceAllString(text, "|")))
		if strings.Contains(text, "|") {
			found[0].Severity, found[0].Message = Warning, strings.Replace(found[0].Message, "never runs", "misses tools", 1)
		}
		return found
	case m.Kind == agent.MatchList:
		return mm.checkNames(h, m)
	}
	return nil
}

// fileRules returns the conditions for edits and writes of the files that a matcher was meant for, if they can say it.
func (matcherMismatch) fileRules(text string) []string {
	if extension, isRegexp := strings.CutPrefix(text, `.*\.`); isRegexp {
		text = "*." + strings.TrimSuffix(extension, "$")
	}
	if strings.ContainsAny(text, `{,|\$(`) || strings.Contains(text, "/.*") {
		return nil
	}
	return []string{"Edit(" + text + ")", "Write(" + text + ")"}
}

// namesOnlyTools finds tools' names where the host chooses the value. Users may name an agent or a command like a tool.
func (matcherMismatch) namesOnlyTools(h *hook, m agent.Matcher) bool {
	return len(m.Names) > 0 && listed("source reason trigger notification_type error load_reason", h.event.Subject) &&
		!slices.ContainsFunc(m.Names, func(name string) bool {
			_, isTool := h.host.Facts().Tool(name)
			return !isTool
		})
}

// missesTool spares a regular expression such as Bash(Output)? that only looks like a permission rule.
func (matcherMismatch) missesTool(m agent.Matcher, tool string) bool {
	matches, err := m.Match(tool)
	return !matches && err == nil
}

func (mm matcherMismatch) checkNames(h *hook, m agent.Matcher) []Finding {
	names, why, wrong := slices.Clone(m.Names), "", 0
	for i, name := range m.Names {
		if meant, reason := mm.meant(h, name); meant != "" && !slices.Contains(m.Names, meant) {
			names[i], why = meant, reason
			wrong++
		}
	}
	if wrong == 0 {
		return nil
	}
	f := Finding{Severity: Error, Fix: `"matcher": ` + jsonText(clip(strings.Join(names, "|")))}
	f.Message = fmt.Sprintf("the hook never runs: the matcher %q is a list of exact names, and %s", clip(m.Text), why)
	if wrong < len(names) {
		f.Severity, f.Message = Warning, strings.Replace(f.Message, "never runs", "misses calls", 1)
	}
	return h.atMatcher(f)
}

// meant returns what a name that matches nothing should be. Any other unknown name
// may be a tool of another release.
func (matcherMismatch) meant(h *hook, name string) (meant, why string) {
	if _, known := h.host.Facts().Tool(name); known || !h.event.AboutTool() {
		return "", ""
	}
	if server, found := strings.CutPrefix(name, "mcp__"); found && !strings.Contains(strings.TrimRight(server, "_"), "__") {
		return strings.TrimRight(name, "_") + "__.*", clip(name) + " is a server's name, not a tool's"
	}
	if words := strings.Fields(name); len(words) > 1 {
		return strings.Join(words, "|"), "a space does not separate them"
	}
	for _, tool := range h.host.Facts().Tools {
		for _, known := range append([]string{tool.Name}, tool.Aliases...) {
			if strings.EqualFold(known, name) {
				return known, "letter case counts: the tool is " + known
			}
		}
	}
	for _, tool := range h.host.Facts().Tools {
		if isSlip(name, tool.Name) {
			return tool.Name, clip(name) + " looks like a misspelling of " + tool.Name
		}
	}
	if listed("shell exec_command local_shell terminal", strings.ToLower(name)) {
		return "Bash", "hooks know the shell tool as Bash"
	}
	return "", ""
}
