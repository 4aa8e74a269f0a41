package rules

import (
	"fmt"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/verdict"
)

const (
	permissionRule lazy.Pattern = `^([A-Z]\w+)\((.*[^|\w?:].*|[a-z]+)\)$`
	fileGlob       lazy.Pattern = `^(?:\*\*?/)?\*\.[\w{},]+$|^[\w.]+/.*\*|^\.\*\\\.\w+\$?$`
	nameList       lazy.Pattern = `^\w+(?:\s*[,| ]\s*\w+)+$`
	plainNames     lazy.Pattern = `^\w+(?:\|\w+)*$`
	listSeparator  lazy.Pattern = `\s*[,| ]\s*`
)

// matcherMismatch finds a matcher that does not select what it seems to.
func matcherMismatch(h *hook) *report {
	m := h.matcher()
	text, aboutTool := phrase.Clip(m.Text), h.event.AboutTool()
	never := func(why, fix string) *report {
		return h.atMatcher(failure("the hook never runs", fmt.Sprintf("the matcher %q %s", text, why), fix))
	}
	// An "if" is one rule for one tool, so each tool needs an entry of its own.
	narrowed := func(tools string, rules ...string) string {
		switch {
		case !agent.TakesIf(h.host) || len(rules) == 0:
			return fmt.Sprintf(`"matcher": %q, and test %s in the hook`, tools, h.facts.Fields.Input)
		case len(rules) == 2:
			return fmt.Sprintf(`"matcher": %q, and the hook's entry twice: with "if": %s, and with "if": %s`, tools, settings.Quote(rules[0]), settings.Quote(rules[1]))
		}
		return fmt.Sprintf(`"matcher": %q, and in the hook's entry "if": %s`, tools, settings.Quote(rules[0]))
	}
	tool := permissionRule.Group(text)
	switch {
	case m.SelectsAll() && (m.Kind != agent.MatchIgnored || text == ".*"):
	case m.Kind == agent.MatchIgnored:
		return h.atMatcher(note("the hook runs every time", fmt.Sprintf("%s ignores the matcher %q", h.entry.Event, text),
			"delete the matcher, and test the payload in the hook"))
	case aboutTool && h.isTool(tool) && missesTool(m, tool):
		return never("is tested against the tool's name alone, never its arguments", narrowed(tool, text))
	case aboutTool && fileGlob.In(text):
		return never("is tested against the tool's name, never a file's", narrowed("Edit|Write", fileRules(text)...))
	case namesOnlyTools(h, m):
		return never(fmt.Sprintf("is tested against the %s of %s, which is never a tool's name", h.event.Subject, h.entry.Event),
			"delete the matcher, or move the hook to "+h.facts.EventAt(verdict.GateTool)+" or "+h.facts.EventAt(verdict.GateFeedback))
	case m.Kind == agent.MatchInvalid && text == "*":
		return h.atMatcher(h.withMatcher(failure("the hook never runs", `the matcher "*" is no wildcard on `+h.entry.Event+", but a broken regular expression", ""), ".*"))
	case m.Kind == agent.MatchInvalid:
		return never(fmt.Sprintf("is not a valid regular expression (%s)", phrase.Clip(m.Err.Error())), `list names as in "Edit|Write", or write .* for any text`)
	case m.Kind == agent.MatchRegexp && aboutTool && nameList.In(text) && !plainNames.In(text):
		f := failure("the hook never runs", fmt.Sprintf("the matcher %q is a regular expression here, in which commas and spaces are literal", text), "")
		if strings.Contains(text, "|") {
			f.asWarning().costs("the hook misses tools")
		}
		return h.atMatcher(h.withMatcher(f, listSeparator.Regexp().ReplaceAllString(m.Text, "|")))
	case m.Kind == agent.MatchList && len(m.Names) == 1 && strings.ContainsAny(m.Names[0], "|*"):
		return never("must be one exact value on "+h.entry.Event, "give each value a group of its own, or delete the matcher")
	case m.Kind == agent.MatchRegexp && aboutTool && plainNames.In(text):
		// Such an agent has no lists, but the names in one are as likely to be wrong.
		m.Names = slices.DeleteFunc(strings.Split(m.Text, "|"), func(name string) bool { return name == "" })
		return checkNames(h, m)
	case m.Kind == agent.MatchList:
		return checkNames(h, m)
	}
	return nil
}

// fileRules returns the conditions for edits and writes of the files that a matcher was meant for, if they can say it.
func fileRules(text string) []string {
	if extension, isRegexp := strings.CutPrefix(text, `.*\.`); isRegexp {
		text = "*." + strings.TrimSuffix(extension, "$")
	}
	if strings.ContainsAny(text, `{,|\$(`) || strings.Contains(text, "/.*") {
		return nil
	}
	return []string{"Edit(" + text + ")", "Write(" + text + ")"}
}

// namesOnlyTools finds tools' names where the host chooses the value. Users may name an agent or a command like a tool.
func namesOnlyTools(h *hook, m agent.Matcher) bool {
	return len(m.Names) > 0 && h.event.Tests == agent.FixedValue && !slices.ContainsFunc(m.Names, func(name string) bool { return !h.isTool(name) })
}

// missesTool spares a regular expression such as Bash(Output)? that only looks like a permission rule.
func missesTool(m agent.Matcher, tool string) bool {
	matches, err := m.Match(tool)
	return !matches && err == nil
}

func checkNames(h *hook, m agent.Matcher) *report {
	names, why, wrong := slices.Clone(m.Names), "", 0
	for i, name := range m.Names {
		if meant, reason := nameMeant(h, name); meant != "" && !slices.Contains(m.Names, meant) && (m.Kind == agent.MatchList || missesTool(m, meant)) {
			names[i], why = meant, reason
			wrong++
		}
	}
	if wrong == 0 {
		return nil
	}
	f := failure("the hook never runs", fmt.Sprintf("the matcher %q is a list of exact names, and %s", phrase.Clip(m.Text), why), "")
	if m.Kind != agent.MatchList {
		f.Cause = fmt.Sprintf("the matcher %q is tested against the tool's name, and %s", phrase.Clip(m.Text), why)
	}
	if wrong < len(names) {
		f.asWarning().costs("the hook misses calls")
	}
	return h.atMatcher(h.withMatcher(f, strings.Join(names, "|")))
}

// nameMeant returns what a name that matches nothing should be. Any other unknown name
// may be a tool of another release.
func nameMeant(h *hook, name string) (meant, why string) {
	if values := strings.Fields(h.event.Values); !slices.Contains(values, name) {
		for _, value := range values {
			if near := strings.ToLower(name); strings.HasPrefix(value, near) || strings.HasPrefix(near, value) || phrase.IsSlip(near, value) {
				return value, fmt.Sprintf("the %s is %s, not %s", h.event.Subject, value, phrase.Clip(name))
			}
		}
	}
	if h.isTool(name) || !h.event.AboutTool() {
		return "", ""
	}
	if own := h.facts.SampleOf(name).Name; own != name {
		return own, h.facts.Title + " calls that tool " + own
	}
	if server, found := strings.CutPrefix(name, "mcp__"); found && !strings.Contains(strings.TrimRight(server, "_"), "__") {
		return strings.TrimRight(name, "_") + "__.*", phrase.Clip(name) + " is a server's name, not a tool's"
	}
	if words := strings.Fields(name); len(words) > 1 {
		return strings.Join(words, "|"), "a space does not separate them"
	}
	for _, tool := range h.facts.Tools {
		for _, known := range append([]string{tool.Name}, tool.Aliases...) {
			if strings.EqualFold(known, name) {
				return known, "letter case counts: the tool is " + known
			}
		}
	}
	for _, tool := range h.facts.Tools {
		if phrase.IsSlip(name, tool.Name) {
			return tool.Name, phrase.Clip(name) + " looks like a misspelling of " + tool.Name
		}
	}
	if phrase.Listed("shell exec_command local_shell terminal", strings.ToLower(name)) {
		return h.facts.Tools[0].Name, "hooks know the shell tool as " + h.facts.Tools[0].Name
	}
	return "", ""
}
