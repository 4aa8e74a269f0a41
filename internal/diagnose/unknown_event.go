package diagnose

import (
	"fmt"
	"slices"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/settings"
)

// unknownEvent finds hooks under an event that the host does not have.
type unknownEvent struct{}

func (u unknownEvent) checkConfig(c *config) []Finding {
	var found []Finding
	for _, file := range c.Files {
		for _, p := range file.Problems {
			if p.Kind != settings.UnknownEvent {
				continue
			}
			f := Finding{Severity: Error, Message: "these hooks never run: " + p.Message, File: file.Path, Line: p.Line, Column: p.Column, detail: p.Name}
			elsewhere := slices.ContainsFunc(agents.All(), func(h agent.Agent) bool { return isEvent(h, p.Name) })
			if meant := u.meant(c.Agent, p.Name); meant != "" && !elsewhere {
				f.Fix = fmt.Sprintf("rename it to %q", meant)
			} else {
				// It may be a later release's, or the file may serve two agents.
				f.Severity, f.Message = Note, fmt.Sprintf("these hooks do not run on release %s: %s", c.Agent.Facts().Version, p.Message)
				f.Fix = "move them to an event that " + c.Agent.Facts().Title + " has, unless a later release adds this one"
			}
			found = append(found, f)
		}
	}
	return found
}

// meant knows misspellings, and other agents' names for the same moments.
func (unknownEvent) meant(h agent.Agent, name string) string {
	switch loose(name) {
	case "pretool", "beforetool", "beforetooluse", "pretoolcall":
		return "PreToolUse"
	case "posttool", "aftertool", "aftertooluse", "posttoolcall":
		return "PostToolUse"
	case "promptsubmit", "userprompt", "beforesubmitprompt":
		return "UserPromptSubmit"
	}
	return nearest(name, eventNames(h))
}

func eventNames(h agent.Agent) []string {
	names := make([]string, len(h.Facts().Events))
	for i, event := range h.Facts().Events {
		names[i] = event.Name
	}
	return names
}

func isEvent(h agent.Agent, name string) bool {
	_, known := h.Facts().Event(name)
	return known
}
