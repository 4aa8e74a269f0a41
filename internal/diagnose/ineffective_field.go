package diagnose

import (
	"fmt"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/settings"
)

// ineffectiveField finds a field of an entry that has no effect where it stands.
type ineffectiveField struct{}

func (n ineffectiveField) checkHook(h *hook) []Finding {
	var found []Finding
	report := func(severity Severity, field, message, fix string) {
		found = append(found, h.at(field, Finding{Severity: severity, Message: message, Fix: fix, detail: message}))
	}
	entry := h.entry
	for _, ignored := range h.host.Facts().Ignores {
		if entry.Has(ignored.Name) {
			report(Warning, ignored.Name, fmt.Sprintf("%s: %s ignores %q", ignored.Effect, h.host.Facts().Title, ignored.Name), ignored.Instead)
		}
	}
	switch {
	case entry.OnFailure != "block":
	case entry.Async:
		report(Warning, "onFailure", `a failure of this hook does not block: "onFailure" has no effect on an async hook`, `delete "async" or "onFailure"`)
	case !h.event.OnFailure && !h.event.FailureBlocks:
		report(Warning, "onFailure", `a failure of this hook does not block: "onFailure" has no effect on `+entry.Event, `delete "onFailure"`)
	}
	if entry.If != "" && !h.event.AboutTool() {
		report(Warning, "if", `this hook never runs: "if" holds only on tool events, not on `+entry.Event, `delete "if"`)
	} else if why, fix := n.neverHolds(h); why != "" {
		report(Warning, "if", "this hook never runs: "+why, fix)
	}
	if entry.Once && entry.File.Scope != settings.Skill {
		report(Note, "once", `the hook runs every time: "once" has an effect only in a skill`, `delete "once"`)
	}
	return found
}

// ruleTool is the start of a permission rule. Its group is the tool.
const ruleTool pattern = `^([A-Z]\w*|mcp__[\w*-]+)(?:\((?s:.*)\))?$`

// neverHolds explains an "if" that is no rule for a tool, or is for one that the matcher leaves out.
func (ineffectiveField) neverHolds(h *hook) (why, fix string) {
	condition, m := h.entry.If, h.matcher()
	tool := ruleTool.group(condition)
	if condition != "" && tool == "" {
		fix = `write one rule, such as "if": "Bash(git push*)" or "if": "Edit(*.py)"`
		if len(m.Names) == 1 && !strings.ContainsAny(condition, "()") && !strings.EqualFold(condition, m.Names[0]) {
			fix = `"if": ` + jsonText(m.Names[0]+"("+clip(condition)+")")
		}
		return fmt.Sprintf(`"if" takes one rule that starts with a tool's name, and %q is not one`, clip(condition)), fix
	}
	if _, known := h.host.Facts().Tool(tool); known && m.Kind == agent.MatchList && (matcherMismatch{}).missesTool(m, tool) {
		return fmt.Sprintf(`its "if" is about %s, which the matcher %q leaves out`, tool, clip(m.Text)), `"matcher": ` + jsonText(clip(m.Text)+"|"+tool)
	}
	return "", ""
}
