package rules

import (
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

// hooksDisabled finds a setting that switches configured hooks off wholesale.
func hooksDisabled(c *config) (found *report) {
	var switches []*settings.Switch
	counts := map[*settings.Switch]int{}
	for _, h := range c.Hooks {
		if by := h.DisabledBy; by != nil {
			if counts[by]++; counts[by] == 1 {
				switches = append(switches, by)
			}
		}
	}
	for _, by := range switches {
		f := warning(phrase.Count(counts[by], "hook")+" will not run, whichever file each is in", by.Name+" switches hooks off", by.Fix)
		if by.File.Scope == settings.Managed {
			f.Fix = "ask your administrator, whose file this is"
		}
		found = found.and(f.placed(by.File.Path, by.Line).about(by.Name))
	}
	return found
}
