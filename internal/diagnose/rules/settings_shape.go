package rules

import (
	"fmt"

	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

// settingsShape finds settings that parse, but are not laid out as the host wants.
func settingsShape(c *config) *report {
	event, tool := c.facts.Events[0].Name, c.facts.Tools[0].Name
	return c.fromProblems(func(file *settings.File, p settings.Problem) string {
		switch {
		case p.Kind == settings.DuplicateKey:
			return fmt.Sprintf("merge the two %q into one", phrase.Clip(p.Name))
		case p.Kind == settings.UnknownKey:
			return fmt.Sprintf("delete %q, or move it inside \"hooks\" if it is an event", phrase.Clip(p.Name))
		case p.Kind == settings.Unsupported:
			return `use "type": "command"`
		case p.Name == "matcher":
			return `"matcher": "Edit|Write"`
		case p.Name == "timeout":
			return `"timeout": 30`
		case p.Name == "type":
			return `"type": "command"`
		case p.Kind == settings.MissingField && p.Name != "hooks":
			return fmt.Sprintf("add %q to the entry", p.Name)
		case p.Kind == settings.WrongType && p.Name != "" && p.Name != "hooks" && !isEvent(c.Agent, p.Name):
			return fmt.Sprintf("correct the value of %q, or delete it", phrase.Clip(p.Name))
		case file.Format == settings.TOML:
			return fmt.Sprintf("[[hooks.%s]]\nmatcher = %q\n[[hooks.%[1]s.hooks]]\ntype = \"command\"\ncommand = \"...\"", event, tool)
		}
		return fmt.Sprintf(`{"hooks": {%q: [{"matcher": %q, "hooks": [{"type": "command", "command": "..."}]}]}}`, event, tool)
	}, settings.WrongType, settings.MissingField, settings.DuplicateKey, settings.NoGroup,
		settings.Misplaced, settings.UnknownKey, settings.Unsupported)
}
