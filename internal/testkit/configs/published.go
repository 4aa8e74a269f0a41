package configs

import (
	"slices"
	"strings"
	"testing"

	"hookcap/internal/agent"
	"hookcap/internal/settings"
)

// WantSame fails the test unless one of hookcap's tables has the names that an agent publishes, and no others.
func WantSame(t *testing.T, what string, known, published []string) {
	t.Helper()
	WantKnown(t, what, published, func(name string) bool { return slices.Contains(known, name) })
	if gone := slices.DeleteFunc(slices.Clone(known), func(name string) bool { return slices.Contains(published, name) }); len(gone) > 0 {
		t.Errorf("%s that the agent no longer publishes: %s", what, strings.Join(gone, ", "))
	}
}

// WantKnown fails the test unless hookcap knows each name that an agent publishes.
func WantKnown(t *testing.T, what string, published []string, known func(string) bool) {
	t.Helper()
	if len(published) == 0 {
		t.Errorf("no %s were found; the agent may publish them in another shape now", what)
	}
	if unknown := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(published))), known); len(unknown) > 0 {
		t.Errorf("%s that hookcap does not know: %s", what, strings.Join(unknown, ", "))
	}
}

// KnowsField returns a test of whether an agent's package knows a field of a command's entry.
func KnowsField(a agent.Agent) func(string) bool {
	return func(field string) bool {
		entry := `{"hooks":{"Stop":[{"hooks":[{` + settings.Quote(field) + `:null,"type":"command","command":"x"}]}]}}`
		return settings.Parse(a.Interpret, "hooks.json", settings.User, []byte(entry)).Hooks[0].Unknown == nil
	}
}
