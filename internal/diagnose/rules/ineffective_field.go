package rules

import (
	"fmt"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

// ineffectiveField finds a field of an entry that has no effect where it stands.
func ineffectiveField(h *hook) (found *report) {
	add := func(field string, f *report) { found = found.and(h.at(field, f.about(f.Cause))) }
	entry := h.entry
	for _, ignored := range h.facts.Ignores {
		if entry.Has(ignored.Name) && (ignored.Name != "args" || entry.Args == nil) {
			add(ignored.Name, warning(ignored.Effect, fmt.Sprintf("%s ignores %q", h.facts.Title, ignored.Name), ignored.Instead))
		}
	}
	switch {
	case entry.OnFailure != "block":
	case entry.Async:
		add("onFailure", warning("a failure of this hook does not block", `"onFailure" has no effect on an async hook`, `delete "async" or "onFailure"`))
	case !h.event.OnFailure && !h.event.FailureBlocks:
		add("onFailure", warning("a failure of this hook does not block", `"onFailure" has no effect on `+entry.Event, `delete "onFailure"`))
	}
	if entry.If != "" && !h.event.AboutTool() {
		add("if", warning("this hook never runs", `"if" holds only on tool events, not on `+entry.Event, `delete "if"`))
	} else if f := neverHolds(h); f != nil {
		add("if", f)
	}
	if entry.Once && entry.File.Scope != settings.Skill {
		add("once", note("the hook runs every time", `"once" has an effect only in a skill`, `delete "once"`))
	}
	return found
}

// ruleTool is the start of a permission rule. Its group is the tool.
const ruleTool lazy.Pattern = `^([A-Z]\w*|mcp__[\w*-]+)(?:\((?s:.*)\))?$`

// neverHolds explains an "if" that is no rule for a tool, or is for one that the matcher leaves out.
func neverHolds(h *hook) *report {
	f := warning("this hook never runs", "", `write one rule, such as "if": "Bash(git push*)" or "if": "Edit(*.py)"`)
	condition, m := h.entry.If, h.matcher()
	tool := ruleTool.Group(condition)
	if condition != "" && tool == "" {
		if len(m.Names) == 1 && !strings.ContainsAny(condition, "()") && !strings.EqualFold(condition, m.Names[0]) {
			f.Fix = `"if": ` + settings.Quote(m.Names[0]+"("+phrase.Clip(condition)+")")
		}
		f.Cause = fmt.Sprintf(`"if" takes one rule that starts with a tool's name, and %q is not one`, phrase.Clip(condition))
		return f
	}
	if h.isTool(tool) && m.Kind == agent.MatchList && missesTool(m, tool) {
		f.Cause = fmt.Sprintf(`its "if" is about %s, which the matcher %q leaves out`, tool, phrase.Clip(m.Text))
		return h.withMatcher(f, m.Text+"|"+tool)
	}
	return nil
}
