package rules

import (
	"fmt"
	"slices"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/verdict"
)

// unknownEvent finds hooks under an event that the host does not have.
func unknownEvent(c *config) (found *report) {
	for _, file := range c.Files {
		for _, p := range file.Problems {
			if p.Kind != settings.UnknownEvent {
				continue
			}
			f := failure("these hooks never run", p.Message, "")
			f.File, f.Line, f.Column, f.Detail = file.Path, p.Line, p.Column, p.Name
			elsewhere := slices.ContainsFunc(agents.All(), func(h agent.Agent) bool { return isEvent(h, p.Name) })
			meant := EventMeant(c.facts, p.Name)
			servesBoth := file.Root.Get("hooks", meant) != nil && slices.ContainsFunc(agents.All(), func(h agent.Agent) bool {
				return isEvent(h, p.Name) && (file.Scope == settings.Plugin || h.Facts().UsedIn(c.Project))
			})
			// Another agent's event is no slip for one that only looks like it.
			if meant != "" && (!elsewhere || agents.SameMoment(c.facts, p.Name) != "" && !servesBoth) {
				f.Fix, f.Edit = fmt.Sprintf("rename it to %q", meant), renameEvent(file, p.Name, meant)
			} else {
				// It may be a later release's, or the file may serve two agents.
				f.asNote().costs("these hooks do not run under " + c.facts.Checked())
				f.Fix = "move them to an event that " + c.facts.Title + " has, unless a later release adds this one"
			}
			found = found.and(f)
		}
	}
	return found
}

// renameEvent merges the two lists where the file has the right event too, as one list would hide the other. TOML merges them itself.
func renameEvent(file *settings.File, wrong, right string) *settings.Edit {
	i := slices.IndexFunc(file.Hooks, func(h *settings.Hook) bool { return h.Event == wrong })
	if i < 0 || file.Format != settings.TOML && (file.Root.Get("hooks", right) != nil || file.Root.Get(right) != nil) {
		return mergeEvent(file, wrong, right)
	}
	return file.Rename(file.Hooks[i].EventNode, right)
}

// EventMeant returns the event that a name which the agent lacks stands for, or "".
// It knows misspellings, and other agents' names for the same moments.
func EventMeant(facts *agent.Facts, name string) string {
	if same := agents.SameMoment(facts, name); same != "" {
		return same
	}
	switch phrase.Loose(name) {
	case "pretool", "beforetool", "beforetooluse", "pretoolcall":
		return facts.EventAt(verdict.GateTool)
	case "posttool", "aftertool", "aftertooluse", "posttoolcall":
		return facts.EventAt(verdict.GateFeedback)
	case "promptsubmit", "userprompt", "beforesubmitprompt":
		return facts.EventAt(verdict.GatePrompt)
	}
	return phrase.Nearest(name, facts.EventNames())
}

func isEvent(h agent.Agent, name string) bool {
	_, known := h.Facts().Event(name)
	return known
}
