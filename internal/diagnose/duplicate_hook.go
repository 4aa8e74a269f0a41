package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"hookcap/internal/agent"
)

// duplicateHook finds one hook that is configured twice in a way that runs it twice.
type duplicateHook struct{}

func (d duplicateHook) checkConfig(c *config) []Finding {
	const compared = 20 // earlier copies; more cannot add to the advice
	var found []Finding
	copies := map[[3]string][]*hook{}
	for _, h := range c.hooks {
		if !h.entry.Live() || !h.entry.IsCommand() {
			continue
		}
		key := [3]string{h.entry.Event, h.entry.If, d.work(h)}
		if i := slices.IndexFunc(copies[key], func(earlier *hook) bool { return d.bothRun(earlier, h) }); i >= 0 {
			first := copies[key][i].entry
			found = append(found, Finding{
				Severity: Warning, File: h.file, Line: h.entry.Line, Hook: h.name(), detail: h.entry.Event + h.name(),
				Message:  fmt.Sprintf("the hook runs twice on %s: it is both here (%s) and in %s:%d (%s)", h.entry.Event, h.entry.File.Scope, first.File.Path, first.Line, first.File.Scope),
				Fix:      "delete one of the two entries",
				Evidence: []string{"the other: " + clip(first.String())},
			})
		}
		if len(copies[key]) < compared {
			copies[key] = append(copies[key], h)
		}
	}
	return found
}

// work is equal for commands that do the same, however they spell it or wherever their copy of a script is.
func (duplicateHook) work(h *hook) string {
	if len(h.steps) != 1 || h.steps[0].script == nil || !h.steps[0].script.known || strings.ContainsAny(h.text, "<>") {
		return strings.Join(strings.Fields(h.name()), " ")
	}
	st := h.steps[0]
	parts := slices.Clone(st.env)
	for _, w := range append([]word{st.program}, st.args...) {
		switch src := h.sourceOf(st); {
		case w.start == st.script.start && src != nil:
			parts = append(parts, baseName(w.value), src.text)
		case w.known:
			parts = append(parts, w.value)
		default:
			parts = append(parts, w.raw)
		}
	}
	return strings.Join(parts, "\x00")
}

func (duplicateHook) bothRun(a, b *hook) bool {
	rootA, rootB := a.entry.File.PluginRoot, b.entry.File.PluginRoot
	switch {
	case a.host.Facts().RunsTwinsOnce && a.entry.Identity() == b.entry.Identity(): // the host runs one
		return false
	case rootA != "" && rootB != "" && rootA != rootB: // a launcher that each plugin has a copy of
		return false
	case a.entry.File.Format != b.entry.File.Format && a.host.Facts().RunsTwinsOnce, a.file != b.file && strings.HasSuffix(a.file, ".md"):
		return false // a skill's or an agent's hooks apply only while it is in use
	}
	first, second := a.matcher(), b.matcher()
	return first.Text == second.Text || selectsAll(first) || selectsAll(second) ||
		slices.ContainsFunc(first.Names, func(name string) bool { return slices.Contains(second.Names, name) })
}

func selectsAll(m agent.Matcher) bool {
	return m.Kind == agent.MatchAll || m.Kind == agent.MatchIgnored || m.Text == ".*"
}
