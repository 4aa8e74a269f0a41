package rules

import (
	"path/filepath"

	"hookcap/internal/settings"
)

// otherFolder finds hooks that the agent reads only when it is started in a folder above this one.
func otherFolder(c *config) (found *report) {
	for _, h := range c.Hooks {
		if h.Off == settings.Elsewhere {
			folder := filepath.Dir(filepath.Dir(h.File.Path))
			f := warning("the hooks in this file do not run when "+c.facts.Title+" is started here", "it reads the file only when it is started in "+folder,
				"start it, and run hookcap, in that folder")
			found = found.and(f.placed(h.File.Path, h.Line))
		}
	}
	return found
}
