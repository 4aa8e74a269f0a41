package diagnose

import (
	"fmt"
	"strings"

	"hookcap/internal/agent"
)

// matcherSlow finds a regular expression that backtracks without end on a long name.
type matcherSlow struct{}

// maxStalls bounds the slow matchers that are waited for.
const maxStalls = 5

func (matcherSlow) checkHook(h *hook) []Finding {
	c, text := h.config, h.entry.Matcher
	slow, tried := c.slow[text]
	if !tried && c.stalls < maxStalls && strings.ContainsAny(text, "+*{") {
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
	return h.atMatcher(Finding{
		Severity: Warning, Fix: "remove the repetition inside a repetition: (a+)+ is just a+",
		Message: fmt.Sprintf("a long tool name can stall the agent: the matcher %q backtracks without end", clip(text)),
	})
}
