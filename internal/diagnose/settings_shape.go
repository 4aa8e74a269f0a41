package diagnose

import (
	"fmt"

	"hookcap/internal/settings"
)

// settingsShape finds settings that parse, but are not laid out as the host wants.
type settingsShape struct{}

func (settingsShape) checkConfig(c *config) []Finding {
	const layout = `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "..."}]}]}}`
	return c.fromProblems(func(file *settings.File, p settings.Problem) string {
		switch {
		case p.Kind == settings.DuplicateKey:
			return fmt.Sprintf("merge the two %q into one", clip(p.Name))
		case p.Kind == settings.UnknownKey:
			return fmt.Sprintf("delete %q, or move it inside \"hooks\" if it is an event", clip(p.Name))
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
			return fmt.Sprintf("correct the value of %q, or delete it", clip(p.Name))
		case file.Format == settings.TOML:
			return "[[hooks.PreToolUse]]\nmatcher = \"Bash\"\n[[hooks.PreToolUse.hooks]]\ntype = \"command\"\ncommand = \"...\""
		}
		return layout
	}, settings.WrongType, settings.MissingField, settings.DuplicateKey, settings.NoGroup,
		settings.Misplaced, settings.UnknownKey, settings.Unsupported)
}
