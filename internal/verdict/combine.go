package verdict

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"hookcap/capture"
	"hookcap/internal/host"
)

// window bounds how far apart a host starts the hooks of one occurrence.
const window = 2 * time.Second

// Together reports whether two calls are different hooks' answers to one occurrence of an event.
func Together(a, b *capture.Call) bool {
	if len(a.Stdin.Data) == 0 || a.Host != b.Host || !slices.Equal(a.Stdin.Data, b.Stdin.Data) {
		return false
	}
	if host.Field(a.Stdin.Data, "tool_use_id") != "" {
		return true
	}
	return a.Time.Sub(b.Time).Abs() < window && a.Command.String() != b.Command.String()
}

// Combine returns what the agent did when all of calls answered one occurrence of
// an event. The most restrictive answer wins. There must be at least one call.
func Combine(calls ...*capture.Call) Verdict {
	if len(calls) == 1 {
		return Of(calls[0])
	}
	judges := make([]judge, len(calls))
	for i, call := range calls {
		judges[i] = newJudge(call)
		judges[i].decide()
		judges[i].describe()
	}
	all := slices.MaxFunc(judges, func(a, b judge) int { return a.rank() - b.rank() })
	cause := fmt.Sprintf("none of the %d hooks objected", len(calls))
	if all.rank() > 0 {
		cause = fmt.Sprintf("one of the %d hooks %s", len(calls), all.cause)
	}
	var contexts []string
	all.Problems = nil
	for i := range judges {
		j := &judges[i]
		all.TurnEnds = all.TurnEnds || j.TurnEnds
		all.InputUpdated = (all.InputUpdated || j.InputUpdated) && all.Effect != Block && all.Effect != Defer
		all.Problems = append(all.Problems, j.Problems...)
		if j.Context != "" {
			contexts = append(contexts, j.Context)
		}
	}
	if all.event.Gate == host.GateTool && all.cancelsHalt() {
		all.TurnEnds = false
	}
	all.Context = strings.Join(contexts, "\n")
	all.Outcome, all.Summary = all.outcome(), all.sentence(cause)
	return all.Verdict
}

// rank orders answers by which of them prevails.
func (j *judge) rank() int {
	switch {
	case j.overrules:
		return 7
	case j.Effect != Proceed:
		return 3 + slices.Index([]Effect{Allow, Ask, Defer, Block}, j.Effect)
	case j.TurnEnds:
		return 2
	case j.Failed || j.unsettled:
		return 1
	}
	return 0
}
