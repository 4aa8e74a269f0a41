package diagnose

import (
	"slices"

	"hookcap/internal/settings"
)

// fromProblems turns the mistakes of some kinds in the settings files into findings.
func (c *config) fromProblems(fix func(*settings.File, settings.Problem) string, kinds ...settings.Kind) []Finding {
	var found []Finding
	for _, file := range c.Files {
		for _, p := range file.Problems {
			if !slices.Contains(kinds, p.Kind) {
				continue
			}
			f := Finding{Severity: Error, Fix: fix(file, p), File: file.Path, Line: p.Line, Column: p.Column, detail: p.Message}
			switch p.Effect {
			case settings.StopsHost:
				f.Message = c.Agent.Facts().Title + " refuses to start: " + p.Message
			case settings.DropsFile:
				f.Message = c.Agent.Facts().Title + " ignores this whole file, so none of its hooks run: " + p.Message
			default:
				f.Message = c.Agent.Facts().Title + " ignores this part of the file: " + p.Message
			}
			found = append(found, f)
		}
	}
	return found
}
