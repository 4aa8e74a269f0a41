package diagnose

import (
	"fmt"

	"hookcap/internal/verdict"
)

// exit1Refusal finds a hook that objects with a status which does not block.
type exit1Refusal struct{}

const (
	exitsWith1 pattern = `\bexit[ (]+1\b`
	canBlock   pattern = exitsWith2 + `|decision|exit[ (]+["$A-Za-z]|continue\W+false`
)

func (exit1Refusal) checkCall(r *run) []Finding {
	if r.verdict.Failure != verdict.Crashed || r.verdict.Effect == verdict.Block || r.exited(2) || !r.event.Exit2Blocks {
		return nil
	}
	line := r.refusal()
	if line == "" {
		return nil
	}
	why := fmt.Sprintf("the hook refused with exit %d, and only exit 2 blocks", r.call.Result.ExitCode)
	return one(r.fault(why, "exit 2, with the reason on stderr", "it said: "+clip(line)))
}

// checkHook finds a guard that speaks of refusing just before exit 1, and has no other way to block.
func (exit1Refusal) checkHook(h *hook) []Finding {
	if h.failsClosed || h.event.Gate != verdict.GateTool && h.event.Gate != verdict.GatePrompt {
		return nil
	}
	var found []Finding
	for _, src := range h.sources() {
		if !containsAny(src.text, "exit 1", "exit(1") && src.path != "" {
			continue
		}
		if canBlock.in(src.text) {
			return nil
		}
		for _, at := range exitsWith1.regexp().FindAllStringIndex(src.text, 50) {
			if before := src.text[max(0, at[0]-120):at[0]]; found == nil && refusalWords.in(before) && !systemRefusal.in(before) {
				found = one(src.at(at[0], Finding{
					Severity: Warning, Fix: "exit 2, with the reason on stderr",
					Message: h.ifItFails(false) + " when the hook refuses: it exits 1, and only exit 2 blocks",
				}))
			}
		}
	}
	return found
}
