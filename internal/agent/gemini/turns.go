package gemini

import (
	"github.com/tidwall/gjson"

	"hookcap/capture"
	"hookcap/internal/agent/common"
	"hookcap/internal/jsonstr"
	"hookcap/internal/settings"
)

// InTurn holds for all of an event's hooks once one of them is in a sequential group.
func (client) InTurn(h *settings.Hook) bool {
	return h.EventNode.OneOrMany()[h.Group].Get("sequential").IsTrue()
}

// Relay merges what a hook that exited 0 has answered into the next one's payload. A denial skips no hook.
func (a client) Relay(earlier *capture.Call, payload []byte) []byte {
	j := judge{new(common.NewJudge(a, &common.Lenient, earlier))}
	_, _, answer, err := j.answer()
	if err != nil || j.Stopped() || !j.Exited(0) {
		return payload
	}
	for _, field := range []string{"tool_input", "llm_request"} {
		if change := j.Specific(answer, field); change.IsObject() {
			payload = jsonstr.Put(payload, field, gjson.Get("["+gjson.GetBytes(payload, field).Raw+","+change.Raw+"]", "@join").Raw)
		}
	}
	if context := j.Specific(answer, "additionalContext"); context.Type == gjson.String {
		payload = jsonstr.Edit(payload, "prompt", func(prompt string) string { return prompt + "\n\n" + context.Str })
	}
	return payload
}

// Layer applies to the events about the model's request and response. Plain text stands for a decision.
func (a client) Layer(call *capture.Call) string {
	j := judge{new(common.NewJudge(a, &common.Lenient, call))}
	switch text, whole, answer, err := j.answer(); {
	case j.Event.Name != "BeforeModel" && j.Event.Name != "AfterModel" || !whole:
		return ""
	case j.Stopped() || text == "" || err == nil && !answer.IsObject():
		return "{}"
	case err == nil:
		return answer.Raw
	case call.Result.ExitCode > 1:
		return `{"decision":"deny","reason":` + settings.Quote(text) + "}"
	}
	return `{"decision":"allow"}`
}
