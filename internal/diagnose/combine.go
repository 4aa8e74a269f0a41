package diagnose

import (
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/verdict"
)

const replacedObjection verdict.Act = "gave an answer that replaced an earlier hook's objection"

// Combine returns what the agent did when all of group answered one occurrence of an event.
func Combine(group []*Analysis) verdict.Verdict {
	verdicts := make([]verdict.Verdict, len(group))
	for i, a := range group {
		verdicts[i] = a.Verdict
	}
	all := verdict.Combine(verdicts...)
	call := merged(group)
	if call == nil {
		return all
	}
	v := group[0].Agent.Judge(call)
	if all.Objects() && !v.Objects() {
		all.Effect, all.Failure, all.State, all.Causes = v.Effect, "", "", []verdict.Cause{replacedObjection.Cause()}
	}
	all.TurnEnds, all.Reason, all.Context, all.ToModel = v.TurnEnds, v.Reason, v.Context, v.ToModel
	return all
}

// merged returns one call that answers as the whole group does, or nil if the agent does not merge these answers.
func merged(group []*Analysis) *capture.Call {
	merger, merges := group[0].Agent.(agent.Merger)
	if !merges || len(group) < 2 {
		return nil
	}
	// Hooks that run side by side are merged in the order of their entries, whichever began first.
	if !slices.ContainsFunc(group, func(a *Analysis) bool {
		return a.Hook == nil || group[0].Hook == nil || a.Hook.File != group[0].Hook.File || a.Event != group[0].Event
	}) {
		group = slices.SortedStableFunc(slices.Values(group), func(a, b *Analysis) int { return a.Hook.Line - b.Hook.Line })
	}
	var members []string // of two with one name, the last counts
	for _, a := range group {
		layer := merger.Layer(a.Call)
		if layer == "" || a.Verdict.Effect == verdict.Unknown {
			return nil
		} else if inside := strings.TrimSpace(layer[1 : len(layer)-1]); inside != "" {
			members = append(members, inside)
		}
	}
	answer := []byte("{" + strings.Join(members, ",") + "}")
	first := group[0].Call
	return &capture.Call{
		Hook: first.Hook, Context: first.Context, Stdin: first.Stdin,
		Stdout: capture.Stream{Data: answer, Size: int64(len(answer))}, Result: capture.Result{Status: capture.Exited},
	}
}
