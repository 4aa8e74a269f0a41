package rules

import (
	"slices"

	"hookcap/internal/verdict"
)

// matcherPowerShell finds a guard of the Bash tool that the PowerShell tool gets past.
type matcherPowerShell struct{}

func (p matcherPowerShell) inHook(h *hook) *report {
	enabled, _ := h.vars(h.facts.SecondShellVar)
	if !h.windows() && enabled != "1" || enabled == "0" || !p.misses(&h.subject, h.entry.Matcher) {
		return nil
	}
	for _, other := range h.config.hooks {
		if other.entry.Event == h.entry.Event && slices.Contains(other.matcher().Names, h.facts.SecondShell) {
			return nil
		}
	}
	return h.atMatcher(p.note(&h.subject, h.entry.Matcher).asWarning())
}

// inCall only notes it, as another entry may cover the tool.
func (p matcherPowerShell) inCall(r *run) *report {
	if !r.windows() || !p.misses(&r.subject, r.definition.Matcher) {
		return nil
	}
	return p.note(&r.subject, r.definition.Matcher)
}

func (matcherPowerShell) misses(s *subject, matcher string) bool {
	if s.facts.SecondShell == "" || s.event.Gate != verdict.GateTool {
		return false
	}
	first, names := s.facts.Tools[0].Name, s.host.Matcher(s.event.Name, matcher).Names
	return matcher == "^"+first+"$" || slices.Contains(names, first) && !slices.Contains(names, s.facts.SecondShell)
}

func (matcherPowerShell) note(s *subject, matcher string) *report {
	f := note("commands that the agent runs with its "+s.facts.SecondShell+" tool bypass this hook", "the matcher names only "+s.facts.Tools[0].Name, "")
	return s.withMatcher(f, matcher+"|"+s.facts.SecondShell)
}
