package rules

import (
	"fmt"

	"hookcap/internal/verdict"
)

// StopLoop is the id of a rule that counts calls, which a sample of them cannot do.
const StopLoop = "stop-loop"

// loopLength is the number of blocks in a row that is no longer a second try.
const loopLength = 3

// stopLoop finds a hook that holds a stop back again and again.
func stopLoop(r *run) *report {
	if r.event.Gate != verdict.GateStop || r.verdict.Effect != verdict.Block || !r.payload.Continuing() {
		return nil
	}
	flag := r.payload.Fields.Continuing
	f := note("the agent may be kept in a loop", "the hook blocked a stop while "+flag+" was true",
		fmt.Sprintf(`exit 0 when %s is true; in a shell: input=$(cat); [ "$(printf %%s "$input" | jq .%[1]s)" = true ] && exit 0`, flag))
	if s := r.past.session; s != nil && s.streaks[r.name()] >= loopLength {
		f = warning("the agent was kept in a loop", fmt.Sprintf("the hook blocked its stop %d times in a row, though %s was true", s.streaks[r.name()], flag), f.Fix)
	}
	if r.verdict.Reason != "" {
		f.add(quote("reason", r.verdict.Reason))
	}
	return f
}
