package diagnose

import (
	"fmt"

	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

// hooksDisabled finds a setting that switches configured hooks off wholesale.
type hooksDisabled struct{}

func (hooksDisabled) checkConfig(c *config) []Finding {
	var switches []*settings.Switch
	counts := map[*settings.Switch]int{}
	for _, h := range c.Hooks {
		if by := h.DisabledBy; by != nil {
			if counts[by]++; counts[by] == 1 {
				switches = append(switches, by)
			}
		}
	}
	var found []Finding
	for _, by := range switches {
		f := Finding{
			Severity: Warning, File: by.File.Path, Line: by.Line, detail: by.Name,
			Message: fmt.Sprintf("%s will not run, whichever file each is in: %s switches hooks off", phrase.Count(counts[by], "hook"), by.Name),
			Fix:     by.Fix,
		}
		if by.File.Scope == settings.Managed {
			f.Fix = "ask your administrator, whose file this is"
		}
		found = append(found, f)
	}
	return found
}
