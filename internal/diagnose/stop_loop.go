package diagnose

import (
	"fmt"

	"github.com/tidwall/gjson"

	"hookcap/internal/verdict"
)

// stopLoop finds a hook that holds a stop back again and again.
type stopLoop struct{}

// loopLength is the number of blocks in a row that is no longer a second try.
const loopLength = 3

func (stopLoop) checkCall(r *run) []Finding {
	if r.event.Gate != verdict.GateStop || r.verdict.Effect != verdict.Block || !r.continuing() {
		return nil
	}
	f := Finding{
		Severity: Note,
		Message:  "the agent may be kept in a loop: the hook blocked a stop while stop_hook_active was true",
		Fix:      `exit 0 when stop_hook_active is true; in a shell: input=$(cat); [ "$(printf %s "$input" | jq .stop_hook_active)" = true ] && exit 0`,
	}
	if r.streak >= loopLength {
		f.Severity = Warning
		f.Message = fmt.Sprintf("the agent was kept in a loop: the hook blocked its stop %d times in a row, though stop_hook_active was true", r.streak)
	}
	if r.verdict.Reason != "" {
		f.Evidence = []string{"reason: " + clip(r.verdict.Reason)}
	}
	return one(f)
}

// continuing reports whether the agent is only still working because a stop was held back.
func (r *run) continuing() bool { return gjson.GetBytes(r.call.Stdin.Data, "stop_hook_active").Bool() }
