package codex

import (
	"fmt"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/verdict"
)

const gaveNoReason verdict.Act = "exited 2 with nothing on stderr"

var dialect = common.Dialect{
	Trim:          strings.TrimSpace,
	PassesForJSON: func(text string) bool { return text[0] == '{' || text[0] == '[' },
	Top:           topMembers,
	UnknownVoids:  true, NullIsAbsent: true, AnyEventName: true, PermissionWins: true,
}

// topMembers leaves out the fields that mean nothing on the event, as Codex has a schema for each.
func topMembers(j *common.Judge) []agent.Member {
	if j.Event.Output != nil {
		return j.Event.Output
	}
	return slices.DeleteFunc(slices.Clone(j.Facts.Output), func(m agent.Member) bool {
		return (m.Name == "decision" || m.Name == "reason") && !j.Event.DecisionBlocks ||
			m.Name == common.Specific && j.Event.Specific == nil && !j.Guessed
	})
}

// refusedFields names the fields that an event's schema has, but that void the answer when they are set.
func refusedFields(event string) []string {
	const decision = common.Specific + ".decision."
	switch event {
	case "PreToolUse":
		return []string{"continue", "stopReason", "suppressOutput"}
	case "PostToolUse":
		return []string{"suppressOutput", common.Specific + ".updatedMCPToolOutput"}
	case "PermissionRequest":
		return []string{"continue", "stopReason", "suppressOutput", decision + "updatedInput", decision + "updatedPermissions", decision + "interrupt"}
	}
	return nil
}

type judge struct{ common.Judge }

func (a client) Judge(call *capture.Call) verdict.Verdict {
	j := judge{common.NewJudge(a, &dialect, call)}
	version := call.Context.HostVersion
	if j.CanFailClosed = !agent.UpTo(version, lastEarly); j.IsAsync() {
		j.InBackground(call.Stdout.Data)
		j.ToModel, j.Late = j.Context, j.Context != ""
	} else if !j.Stopped() {
		j.decide()
	}
	if j.Failed() && j.Closed() && (version == "" || agent.Older(version, facts.Version)) {
		j.Doubt(verdict.ReleaseUnknown.With(`"onFailure"`))
	}
	if j.Effect == verdict.Block && j.Event.Gate == verdict.GateNone {
		j.Effect, j.TurnEnds = verdict.Proceed, true // such an event has nothing else to hold up
	}
	return j.Finish()
}

// decide judges a call that ran to its end. Stdout counts only on exit 0.
func (j *judge) decide() {
	out := common.Stdout{Form: common.Plain, Text: j.Trim(string(j.Call.Stdout.Data))}
	switch {
	case j.Exited(0):
		out = j.applyOutput()
	case !j.Exited(2):
		j.FailByStatus()
	case !j.Event.Exit2Blocks:
		j.IgnoreExit2()
	case j.Stderr() == "":
		j.Fail(verdict.OutputRejected, gaveNoReason.Cause())
		j.State = verdict.Exit2Unheeded
		j.Report(verdict.Problem{Kind: verdict.MissingReason, Harmful: true, Message: "exit 2 blocks only with a reason on stderr", Fix: j.HowToBlock()})
	default:
		j.Settle(verdict.Block, j.Stderr(), verdict.Exited2.Cause())
	}
	if !j.Exited(0) && j.Effect != verdict.Block && len(j.Call.Stdout.Data) > 0 {
		if answer, _ := j.Parse(j.Trim(string(j.Call.Stdout.Data))); answer.Objects() {
			j.Report(verdict.Problem{
				Kind: verdict.IgnoredOutput, Harmful: true, Fix: "exit 0 after printing the JSON",
				Message: j.Facts.Title + " reads the decision on stdout only after exit 0",
			})
		}
	}
	if j.Failure != "" && j.Failure != verdict.OutputLost { // Codex does not notice an answer that is lost
		j.FailClosed()
	}
	j.NoteHeld()
	j.deliver(out)
}

func (j *judge) applyOutput() common.Stdout {
	out := j.ReadStdout()
	switch {
	case out.Form == common.Plain && j.Event.Plain == agent.PlainContext:
		j.Context = out.Text
	case out.Form == common.Plain && j.Event.Plain == agent.PlainError:
		out.Form = common.Rejected
		if _, explained := j.Harm(); !explained {
			j.Report(verdict.Problem{Kind: verdict.PlainText, Harmful: true, Message: j.Event.Name + " takes only JSON on stdout, not " + common.Quote(out.Text), Fix: "send the text to stderr"})
		}
	case out.Form != common.Accepted:
	case out.Answer.Get("continue").IsFalse() && j.Event.Halt != agent.HaltIgnored:
		j.Context = j.Specific(out.Answer, "additionalContext").Str
		j.ApplyHalt(out.Answer)
	default:
		if p, found := j.refusal(out.Answer); found {
			p.Harmful = true
			j.Report(p)
			out.Form = common.Rejected
			break
		}
		j.ApplyDecision(out.Answer)
		j.ApplyInput(out.Answer)
		j.ApplyHalt(out.Answer)
	}
	j.FailByOutput(out)
	return out
}

// refusal finds what makes Codex drop an answer whose shape is sound.
func (j *judge) refusal(answer common.Value) (p verdict.Problem, found bool) {
	for _, path := range refusedFields(j.Event.Name) {
		// Each of these is harmless at its default.
		if v := answer.At(path); v.Given() && (!v.IsBool() || v.IsTrue() != (path == "continue")) {
			return j.unsupported(path, v, "remove it"), true
		}
	}
	const decisionPath, reasonPath = common.Specific + ".permissionDecision", common.Specific + ".permissionDecisionReason"
	decision, reason, input := answer.At(decisionPath), answer.At(reasonPath), answer.At(common.Specific+".updatedInput")
	legacy, legacyReason := answer.Get("decision"), answer.Get("reason")
	switch {
	case input.Given() && decision.Str != "allow":
		return j.unsupported(common.Specific+".updatedInput", input, `give "permissionDecision":"allow" with it`), true
	case decision.Str == "ask":
		return j.unsupported(decisionPath, decision, `answer "deny" with a reason, or print nothing`), true
	case decision.Str == "allow" && !input.Given():
		return j.unsupported(decisionPath, decision, `print nothing; "allow" is only for use with updatedInput`), true
	case decision.Str == "deny":
		return missingReason(reasonPath), strings.TrimSpace(reason.Str) == ""
	case decision.Given():
		return p, false
	case reason.Given():
		return j.unsupported(reasonPath, reason, "give permissionDecision with it"), true
	case legacy.Str == "approve":
		return j.unsupported("decision", legacy, "print nothing"), true
	case legacy.Str == "block":
		return missingReason("reason"), strings.TrimSpace(legacyReason.Str) == ""
	case legacyReason.Given() && j.Event.AboutTool():
		return j.unsupported("reason", legacyReason, `give "decision":"block" with it`), true
	}
	return p, false
}

func (j *judge) unsupported(path string, v common.Value, fix string) verdict.Problem {
	message := fmt.Sprintf("%s does not support %s: %s here", j.Facts.Title, path, v.Brief())
	return verdict.Problem{Kind: verdict.Unsupported, Field: path, Message: message, Fix: fix}
}

func missingReason(path string) verdict.Problem {
	return verdict.Problem{Kind: verdict.MissingReason, Field: path, Message: "a block needs a " + path + " that is not blank", Fix: "say why in " + path}
}
