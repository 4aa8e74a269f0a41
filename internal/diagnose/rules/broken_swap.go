package rules

import (
	"hookcap/internal/agent"
	"hookcap/internal/finding"
	"hookcap/internal/swap"
)

// brokenSwap finds hookcap's own edits in a state that keeps hooks from running, or from being captured.
func brokenSwap(c *config) (found []finding.Finding) {
	swapper, swaps := c.Agent.(agent.Swapper)
	if !swaps || c.Project.State == "" {
		return nil
	}
	for _, w := range swap.Inspect(swapper, c.Project).Warnings {
		if w.Broken != "" {
			f := failure("hookcap's own swap is broken", w.Cause, w.Remedy)
			f.File, f.Detail = w.Broken, w.Cause
			found = append(found, f)
		}
	}
	return found
}
