package rules

import (
	"fmt"
	"slices"

	"hookcap/internal/agent"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// toolBranch is source that starts a branch for one tool. Its group is the tool.
const toolBranch lazy.Pattern = `(?im)^\s*(?:\} )?(?:el|else )?if [^#\n|]*tool(?:_?name)?["'\]})]* ={1,3} ["']?(\w+)["']?(?: \]|\)|:| and | &&)`

// matcherOmits finds a guard with a branch for a tool that no entry of its script gives it.
func matcherOmits(h *hook) *report {
	if !h.guards() || !h.event.AboutTool() || h.matcher().Kind != agent.MatchList {
		return nil
	}
	for _, src := range h.scripts {
		for _, found := range toolBranch.Regexp().FindAllStringSubmatch(src.Text, 50) {
			tool, known := h.facts.Tool(found[1])
			if known && tool.Input != nil && !slices.ContainsFunc(h.config.hooks, func(other *hook) bool {
				return slices.Contains(other.sources(), src) && !missesTool(other.matcher(), tool.Name)
			}) {
				f := warning("the guard never sees "+tool.Name+" calls",
					fmt.Sprintf("%s has a branch for %s, and the matcher %q leaves that tool out", phrase.BaseName(src.Path), tool.Name, phrase.Clip(h.entry.Matcher)), "")
				return h.atMatcher(h.withMatcher(f, h.entry.Matcher+"|"+tool.Name))
			}
		}
	}
	return nil
}
