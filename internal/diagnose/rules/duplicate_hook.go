package rules

import (
	"fmt"
	"slices"
	"strings"

	"hookcap/internal/phrase"
)

// duplicateHook finds one hook that is configured twice in a way that runs it twice.
func duplicateHook(c *config) (found *report) {
	const compared = 20 // earlier copies; more cannot add to the advice
	copies := map[[3]string][]*hook{}
	for _, h := range c.hooks {
		if !h.entry.Live() || !h.entry.IsCommand() {
			continue
		}
		key := [3]string{h.entry.Event, h.entry.If, workOf(h)}
		if i := slices.IndexFunc(copies[key], func(earlier *hook) bool { return bothRun(earlier, h) }); i >= 0 {
			first := copies[key][i].entry
			both := fmt.Sprintf("it is both here (%s) and in %s:%d (%s)", h.entry.File.Scope, first.File.Path, first.Line, first.File.Scope)
			f := warning("the hook runs twice on "+h.entry.Event, both, "delete one of the two entries", quote("the other", first.String()))
			f.Hook = h.name()
			found = found.and(f.placed(h.file, h.entry.Line).about(h.entry.Event + h.name()))
		}
		if len(copies[key]) < compared {
			copies[key] = append(copies[key], h)
		}
	}
	return found
}

// workOf is equal for commands that do the same, however they spell it or wherever their copy of a script is.
func workOf(h *hook) string {
	if len(h.Steps) != 1 || h.Steps[0].Script == nil || !h.Steps[0].Script.Known || strings.ContainsAny(h.Text, "<>") {
		return strings.Join(strings.Fields(h.name()), " ")
	}
	st := h.Steps[0]
	parts := slices.Clone(st.Env)
	for _, w := range st.Words() {
		switch src := h.sourceOf(st); {
		case w.Start == st.Script.Start && src != nil:
			parts = append(parts, phrase.BaseName(w.Value), src.Text)
		case w.Known:
			parts = append(parts, w.Value)
		default:
			parts = append(parts, w.Raw)
		}
	}
	return strings.Join(parts, "\x00")
}

func bothRun(a, b *hook) bool {
	rootA, rootB := a.entry.File.PluginRoot, b.entry.File.PluginRoot
	switch {
	case a.facts.RunsTwinsOnce && a.entry.Identity() == b.entry.Identity(): // the host runs one
		return false
	case rootA != "" && rootB != "" && rootA != rootB: // a launcher that each plugin has a copy of
		return false
	case a.entry.File.Format != b.entry.File.Format && a.facts.RunsTwinsOnce, a.file != b.file && strings.HasSuffix(a.file, ".md"):
		return false // a skill's or an agent's hooks apply only while it is in use
	}
	first, second := a.matcher(), b.matcher()
	return first.Text == second.Text || first.SelectsAll() || second.SelectsAll() ||
		slices.ContainsFunc(first.Names, func(name string) bool { return slices.Contains(second.Names, name) })
}
