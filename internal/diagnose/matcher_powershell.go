package diagnose

import (
	"slices"

	"hookcap/internal/verdict"
)

// matcherPowerShell finds a guard of the Bash tool that the PowerShell tool gets past.
type matcherPowerShell struct{}

func (p matcherPowerShell) checkHook(h *hook) []Finding {
	enabled, _ := h.vars("CLAUDE_CODE_USE_POWERSHELL_TOOL")
	if !h.windows() && enabled != "1" || enabled == "0" || !p.misses(&h.subject, h.entry.Matcher) {
		return nil
	}
	for _, other := range h.config.hooks {
		if other.entry.Event == h.entry.Event && slices.Contains(other.matcher().Names, "PowerShell") {
			return nil
		}
	}
	return h.atMatcher(p.finding(Warning, h.entry.Matcher))
}

// checkCall only notes it, as another entry may cover the tool.
func (p matcherPowerShell) checkCall(r *run) []Finding {
	if !r.windows() || r.call.Hook == nil || !p.misses(&r.subject, r.call.Hook.Matcher) {
		return nil
	}
	return one(p.finding(Note, r.call.Hook.Matcher))
}

func (matcherPowerShell) misses(s *subject, matcher string) bool {
	if _, exists := s.host.Facts().Tool("PowerShell"); !exists || s.event.Gate != verdict.GateTool {
		return false
	}
	names := s.host.Matcher(s.event.Name, matcher).Names
	return matcher == "^Bash$" || slices.Contains(names, "Bash") && !slices.Contains(names, "PowerShell")
}

func (matcherPowerShell) finding(severity Severity, matcher string) Finding {
	return Finding{
		Severity: severity, Fix: `"matcher": ` + jsonText(clip(matcher)+"|PowerShell"),
		Message: "commands that the agent runs with its PowerShell tool bypass this hook: the matcher names only Bash",
	}
}
