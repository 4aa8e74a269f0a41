package copilot

import (
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent/common"
	"hookcap/internal/jsonstr"
	"hookcap/internal/settings"
	"hookcap/internal/verdict"
)

func (client) InTurn(*settings.Hook) bool { return true }

// Relay passes on a tool's new input or result, in either dialect. A new prompt is not passed on.
func (a client) Relay(earlier *capture.Call, payload []byte) []byte {
	v, j, fields := a.Judge(earlier), judge{new(newJudge(earlier))}, a.Payload(payload).Fields
	answer := j.answer()
	switch _, input := j.newInput(answer); {
	case v.Effect == verdict.Block && a.Layer(earlier) == "" && (j.Event.Gate != verdict.GateFeedback || j.Event.DecisionBlocks):
		return nil
	case v.InputUpdated:
		return jsonstr.Put(payload, fields.Input, input.Raw)
	case v.Failed():
		return payload
	}
	for name, snake := range map[string]string{"resultType": "result_type", "textResultForLlm": "text_result_for_llm"} {
		if value := j.Field(answer, "modifiedResult").Get(name); value.Given() {
			payload = jsonstr.Put(payload, jsonstr.First(payload, fields.Response+"."+name, fields.Response+"."+snake), value.Raw)
		}
	}
	return payload
}

// Layer applies to permissions, prompts and stops. A hook that fails denies a permission for good.
func (a client) Layer(call *capture.Call) string {
	j := judge{new(newJudge(call))}
	gate := j.Event.Gate
	if gate != verdict.GatePermission && gate != verdict.GatePrompt && gate != verdict.GateStop || !call.Stdout.Whole() {
		return ""
	}
	switch v, answer := a.Judge(call), j.answer(); {
	case v.Failed() && v.Effect == verdict.Block:
		return ""
	case gate == verdict.GatePermission && j.Exited(2):
		return `{"behavior":"deny","message":` + settings.Quote(v.Reason) + "}"
	case answer.IsObject() && (j.Exited(0) || j.Exited(2)):
		return answer.Raw
	}
	return "{}"
}

// answer returns the JSON on stdout, if that is all there is.
func (j judge) answer() common.Value {
	if answer, err := j.Parse(j.Trim(j.withoutProgress(strings.ToValidUTF8(string(j.Call.Stdout.Data), "\uFFFD")))); err == nil {
		return answer
	}
	return common.Value{}
}
