package rules

import (
	"hookcap/internal/agent"
	"hookcap/internal/swap"
)

// brokenSwap finds hookcap's own edits in a state that keeps hooks from running, or from being captured.
func brokenSwap(c *config) (found *report) {
	swapper, swaps := c.Agent.(agent.Swapper)
	if !swaps || c.Project.State == "" {
		return nil
	}
	for _, w := range swap.Inspect(swapper, c.Project).Warnings {
		if w.Broken != "" {
			found = found.and(failure("hookcap's own swap is broken", w.Cause, w.Remedy).placed(w.Broken, 0).about(w.Cause))
		}
	}
	return found
}
