package rules

import (
	"fmt"

	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/verdict"
)

// exit1Refusal finds a hook that objects with a status which does not block.
type exit1Refusal struct{}

const (
	exitsWith1 lazy.Pattern = `\bexit[ (]+1\b`
	canBlock   lazy.Pattern = exitsWith2 + `|decision|exit[ (]+["$A-Za-z]|continue\W+false`
)

func (exit1Refusal) inCall(r *run) *report {
	if r.verdict.Failure != verdict.Crashed || r.verdict.Effect == verdict.Block || r.exited(2) || !r.event.Exit2Blocks {
		return nil
	}
	line := r.refusal()
	if line == "" {
		return nil
	}
	why := fmt.Sprintf("the hook refused with exit %d, and only exit 2 blocks", r.call.Result.ExitCode)
	return r.fault(why, "exit 2, with the reason on stderr", quote("it said", line))
}

// inHook finds a guard that speaks of refusing just before exit 1, and has no other way to block.
func (exit1Refusal) inHook(h *hook) (found *report) {
	if h.failsClosed || h.event.FailureBlocks || !h.event.Exit2Blocks || !h.guards() {
		return nil
	}
	for _, src := range h.sources() {
		if !phrase.ContainsAny(src.Text, "exit 1", "exit(1") && src.Path != "" {
			continue
		}
		if canBlock.In(src.Text) {
			return nil
		}
		for _, at := range exitsWith1.Regexp().FindAllStringIndex(src.Text, 50) {
			if before := src.Text[max(0, at[0]-120):at[0]]; found == nil && refusalWords.In(before) && !systemRefusal.In(before) {
				found = warning(h.ifItFails(false)+" when the hook refuses", "it exits 1, and only exit 2 blocks", "exit 2, with the reason on stderr").in(src, at[0])
			}
		}
	}
	return found
}
