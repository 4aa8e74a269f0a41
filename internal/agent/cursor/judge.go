package cursor

import (
	"cmp"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/verdict"
)

const (
	saidNothing  verdict.Act = "printed nothing"
	gaveFollowUp verdict.Act = "gave a follow-up message"
)

type judge struct{ *common.Judge }

func (a client) Judge(call *capture.Call) verdict.Verdict {
	v := common.Leniently(common.NewJudge(a, &common.Lenient, call), func(j *common.Judge) { judge{j}.decide() })
	v.Doubts = slices.Insert(v.Doubts, 0, verdict.Unmeasured.With(facts.Title))
	return v
}

// decide judges a call that ran to its end.
func (j judge) decide() {
	out := j.ReadText(string(j.Call.Stdout.Data), j.Call.Stdout.Whole())
	switch {
	case j.Exited(2) && j.Event.Exit2Blocks:
		j.Problems = nil
		j.Settle(verdict.Block, cmp.Or(reasonIn(out.Answer), j.Stderr()), verdict.Exited2.Cause())
	case j.Exited(2):
		j.IgnoreExit2()
	case !j.Exited(0):
		j.FailByStatus()
		j.FailClosed()
	case out.Form == common.Blank && j.Closed() && j.Event.OnFailure:
		j.Fail(verdict.OutputRejected, saidNothing.Cause())
		j.FailClosed()
	case out.Form == common.Blank && j.Event.Refusal == denyIt:
		j.Doubt(verdict.NoAnswer.With(facts.Title))
	case j.Event.Refusal == denyIt && j.State != verdict.OutputCut && !j.Conforms(out):
		p, _ := j.Harm()
		j.Fail(verdict.OutputRejected, verdict.AnswerRejected.With(p.Message))
		j.Effect = verdict.Block
	default:
		j.apply(out.Answer)
		if j.Review(out); out.Form == common.Plain && j.Closed() {
			j.FailClosed()
		}
	}
	if j.TellModel(j.Context); j.Objects() && !j.Failed() {
		if j.TellUser(cmp.Or(out.Answer.Get(toUser).Str, j.Reason)); j.Event.Gate != verdict.GatePrompt {
			j.TellModel(j.Reason)
		}
	}
}

func reasonIn(answer common.Value) string {
	return answer.Text(toAgent, toUser, common.Specific+".permissionDecisionReason")
}

func (j judge) apply(answer common.Value) {
	reads := func(name string) bool {
		return slices.ContainsFunc(j.Event.Output, func(m agent.Member) bool { return m.Name == name })
	}
	if reads(context) {
		j.Context = answer.Text(context, common.Specific+".additionalContext")
	}
	switch word := cmp.Or(answer.Get(permission).Str, j.Specific(answer, "permissionDecision").Str); {
	case j.Event.Gate == verdict.GatePrompt && answer.Get("continue").IsFalse():
		j.Settle(verdict.Block, reasonIn(answer), verdict.Answered.With(`"continue":false`))
	case j.Event.Gate == verdict.GateStop:
		// The second is how Claude Code's hooks ask for it.
		if next := answer.Text("followup_message"); next != "" || answer.Get("decision").Str == "block" && answer.Text("reason") != "" {
			j.Settle(verdict.Block, cmp.Or(next, answer.Text("reason")), gaveFollowUp.Cause())
		}
	case !reads(permission):
	case word == "deny":
		j.Settle(verdict.Block, reasonIn(answer), verdict.Answered.With(`"deny"`))
	case word == "allow", word == "ask" && !reads("updated_input"): // preToolUse takes "ask", and does not act on it
		j.Settle(verdict.Effect(word), reasonIn(answer), verdict.Answered.With(common.Quote(word)))
	}
	j.ResultUpdated = reads("updated_mcp_tool_output") && answer.Get("updated_mcp_tool_output").Given() && strings.HasPrefix(j.Payload.Tool(), "MCP")
	j.InputUpdated = j.Effect != verdict.Block && reads("updated_input") && (answer.Get("updated_input").IsObject() || j.Specific(answer, "updatedInput").IsObject())
}
