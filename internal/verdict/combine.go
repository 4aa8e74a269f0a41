package verdict

import (
	"slices"
	"strings"
)

// Combine returns what the agent did when several hooks answered one occurrence of
// an event. The most restrictive answer wins. There must be at least one verdict.
func Combine(verdicts ...Verdict) Verdict {
	if len(verdicts) == 1 {
		return verdicts[0]
	}
	all := slices.MaxFunc(verdicts, func(a, b Verdict) int { return a.rank() - b.rank() })
	all.Hooks, all.Problems, all.Delivery = len(verdicts), nil, Delivery{}
	if all.rank() == 0 {
		all.Causes = nil
	}
	var contexts []string
	silenced := slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.Silences })
	for _, v := range verdicts {
		all.TurnEnds, all.ResultUpdated = all.TurnEnds || v.TurnEnds, all.ResultUpdated || v.ResultUpdated
		all.InputUpdated = (all.InputUpdated || v.InputUpdated) && all.Effect != Block && all.Effect != Defer
		all.Problems = append(all.Problems, v.Problems...)
		for _, doubt := range v.Doubts {
			if all.Effect != Block { // nothing that was assumed of another hook can undo a block
				all.Doubt(doubt)
			}
		}
		if all.TellUser(v.ToUser); silenced && !v.Silences {
			continue
		}
		if all.Effect != Block || all.Occasion.Gate != GatePrompt {
			all.TellModel(v.ToModel)
		}
		if v.Context != "" {
			contexts = append(contexts, v.Context)
		}
	}
	if all.Occasion.Gate == GateTool && all.KeepsTurn() {
		all.TurnEnds = false
	}
	all.Context = strings.Join(contexts, "\n")
	return all
}

// rank orders answers by which of them prevails.
func (v Verdict) rank() int {
	switch {
	case v.Overrules:
		return 8
	case v.Effect != Proceed:
		return 3 + slices.Index([]Effect{Allow, Ask, Defer, Block, Unknown}, v.Effect)
	case v.TurnEnds:
		return 2
	case v.Failed() || v.State.unsettled():
		return 1
	}
	return 0
}
