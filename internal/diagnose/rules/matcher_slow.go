package rules

import (
	"fmt"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/phrase"
)

// matcherSlow finds a regular expression that backtracks without end on a long name.
func matcherSlow(h *hook) *report {
	c, text := h.config, h.entry.Matcher
	slow, tried := c.slow[text]
	if !tried && c.stalls < agent.MaxStalls && strings.ContainsAny(text, "+*{") {
		if m := h.matcher(); m.Kind == agent.MatchRegexp {
			for _, name := range []string{"mcp__plugin_documents_server__search_all_documents-v2", strings.Repeat("a", 50) + "-"} {
				if _, err := m.Match(name); err != nil {
					slow = true
					c.stalls++
					break
				}
			}
		}
		c.slow[text] = slow
	}
	if !slow {
		return nil
	}
	return h.atMatcher(warning("a long tool name can stall the agent", fmt.Sprintf("the matcher %q backtracks without end", phrase.Clip(text)),
		"remove the repetition inside a repetition: (a+)+ is just a+"))
}
