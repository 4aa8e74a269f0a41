package rules

import (
	"slices"

	"hookcap/internal/finding"
	"hookcap/internal/verdict"
)

// matcherPowerShell finds a guard of the Bash tool that the PowerShell tool gets past.
type matcherPowerShell struct{}

func (p matcherPowerShell) inHook(h *hook) []finding.Finding {
	enabled, _ := h.vars(h.facts.SecondShellVar)
	if !h.windows() && enabled != "1" || enabled == "0" || !p.misses(&h.subject, h.entry.Matcher) {
		return nil
	}
	for _, other := range h.config.hooks {
		if other.entry.Event == h.entry.Event && slices.Contains(other.matcher().Names, h.facts.SecondShell) {
			return nil
		}
	}
	return h.atMatcher(p.finding(&h.subject, finding.Warning, h.entry.Matcher))
}

// inCall only notes it, as another entry may cover the tool.
func (p matcherPowerShell) inCall(r *run) []finding.Finding {
	if !r.windows() || !p.misses(&r.subject, r.definition.Matcher) {
		return nil
	}
	return one(p.finding(&r.subject, finding.Note, r.definition.Matcher))
}

func (matcherPowerShell) misses(s *subject, matcher string) bool {
	if s.facts.SecondShell == "" || s.event.Gate != verdict.GateTool {
		return false
	}
	first, names := s.facts.Tools[0].Name, s.host.Matcher(s.event.Name, matcher).Names
	return matcher == "^"+first+"$" || slices.Contains(names, first) && !slices.Contains(names, s.facts.SecondShell)
}

func (matcherPowerShell) finding(s *subject, severity finding.Severity, matcher string) finding.Finding {
	f := note("commands that the agent runs with its "+s.facts.SecondShell+" tool bypass this hook", "the matcher names only "+s.facts.Tools[0].Name, "")
	f.Severity = severity
	return s.withMatcher(f, matcher+"|"+s.facts.SecondShell)
}
