package gemini

import (
	"cmp"
	"slices"
	"strconv"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/verdict"
)

const (
	exitedWithText verdict.Act = "exited %s with a message"
	exited2InVain  verdict.Act = "exited 2 %s"
	gaveResponse   verdict.Act = "gave a response in the place of the model's"
	voidedAnswers  verdict.Act = "gave a hookSpecificOutput that is no object, which voids the answers of all the event's hooks"
)

type judge struct{ *common.Judge }

func (a client) Judge(call *capture.Call) verdict.Verdict {
	return common.Leniently(common.NewJudge(a, &common.Lenient, call), func(j *common.Judge) {
		judge{j}.decide()
		j.NoteHeld()
	})
}

// answer returns the text that the agent reads of a call, and its JSON or why it is none.
func (j judge) answer() (text string, whole bool, value common.Value, err error) {
	stream := &j.Call.Stdout
	if j.Trim(string(stream.Data)) == "" && stream.Whole() {
		stream = &j.Call.Stderr
	}
	text = j.Trim(string(stream.Data))
	value, err = j.Parse(text)
	if err == nil && value.Raw[0] == '"' { // it decodes twice
		if value, err = j.Parse(j.Trim(value.Str)); err == nil {
			text = value.Raw
		}
	}
	return text, stream.Whole(), value, err
}

// decide judges a call that ran to its end. JSON counts whatever the status, and the status only where there is other text.
func (j judge) decide() {
	text, whole, _, err := j.answer()
	out := j.ReadText(text, whole)
	result := &j.Call.Result
	if !j.Exited(0) && !j.Exited(2) {
		j.FailByStatus()
	}
	isText := text != "" && err != nil
	switch {
	case out.Form == common.Accepted:
		j.apply(out.Answer)
	case isText && result.Status == capture.Exited && result.ExitCode > 1 && j.Event.Exit2Blocks:
		if j.Problems = nil; j.Exited(2) {
			j.Settle(verdict.Block, out.Text, verdict.Exited2.Cause())
		} else {
			j.Effect, j.Reason, j.Causes = verdict.Block, out.Text, []verdict.Cause{exitedWithText.With(strconv.Itoa(result.ExitCode))}
		}
	case isText:
		j.TellUser(out.Text)
	}
	if j.Exited(2) && !j.Objects() {
		j.explainExit2(text)
	}
	j.Review(out)
	j.deliver(out)
}

func (j judge) explainExit2(text string) {
	if !j.Event.Exit2Blocks {
		j.IgnoreExit2()
		return
	}
	p := verdict.Problem{Kind: verdict.MissingReason, Harmful: true, Message: "exit 2 blocks only with a reason on stderr", Fix: j.HowToBlock()}
	with := "with no message"
	if text != "" {
		p.Message, p.Fix, with = "JSON that denies nothing outranks exit 2", `print {"decision":"deny","reason":"why"}, or no JSON at all`, "with JSON that denies nothing"
	}
	j.Fail(verdict.OutputRejected, exited2InVain.With(with))
	j.State = verdict.Exit2Unheeded
	j.Report(p)
}

// apply acts on a JSON object.
func (j judge) apply(answer common.Value) {
	specific, decision := answer.Get(common.Specific), answer.Get("decision").Str
	// The events with a gate, and the session's start, look into it as they merge the answers.
	merges := j.Event.Gate != verdict.GateNone && j.Event.Gate != verdict.GateStep || j.Event.AtStart
	if merges && !specific.IsObject() && !specific.IsArray() && !slices.Contains([]string{"", "null", "false", "0", `""`}, specific.Raw) {
		j.Fail(verdict.OutputLost, voidedAnswers.Cause())
		j.Report(verdict.Problem{Kind: verdict.WrongType, Field: common.Specific, Harmful: true, Message: common.Specific + " is " + specific.Brief() + ", not an object", Fix: "leave it out"})
		j.Overrules = true
		return
	}
	j.TellUser(answer.Get("systemMessage").Str)
	switch {
	case answer.Get("continue").IsFalse() && j.Event.Halt != agent.HaltIgnored:
		j.ApplyHalt(answer)
		j.TurnEnds, j.Reason = j.Event.Halt != agent.HaltLetsStop, cmp.Or(j.Reason, answer.Get("reason").Str)
	case (decision == "deny" || decision == "block") && j.Event.DecisionBlocks:
		j.Settle(verdict.Block, answer.Get("reason").Str, verdict.Answered.With(common.Quote(decision)))
	default:
		if decision == "ask" && j.Event.Gate == verdict.GateTool {
			j.Settle(verdict.Ask, answer.Get("systemMessage").Str, verdict.Answered.With(`"ask"`))
		}
		j.Context = j.Specific(answer, "additionalContext").Str
		j.InputUpdated = j.Specific(answer, "llm_request").IsObject()
		j.ResultUpdated = j.Specific(answer, "tailToolCallRequest").IsObject()
		if j.Event.Gate == verdict.GateNone && j.Specific(answer, "llm_response").IsObject() {
			j.Causes = append(j.Causes, gaveResponse.Cause())
		}
		if input := j.Specific(answer, "tool_input"); input.IsObject() {
			j.ReplaceInput(common.Specific+".tool_input", input)
		}
	}
}

// deliver works out who reads the reason and the context.
func (j judge) deliver(out common.Stdout) {
	j.Silences = j.Overrules || j.TurnEnds || j.Effect == verdict.Block && j.Event.Gate == verdict.GateFeedback
	if j.TellModel(j.Context); j.Objects() || j.Overrules {
		j.TellUser(j.Reason)
	}
	if j.Effect == verdict.Block && !j.TurnEnds && (j.Event.AboutTool() || j.Event.Gate == verdict.GateStop) {
		j.TellModel(j.Reason)
	}
	said := j.Said(out)
	if j.Trim(string(j.Call.Stdout.Data)) == "" {
		said.Stderr = "" // it was read as the answer
	}
	j.NoteUnheard(said)
}
