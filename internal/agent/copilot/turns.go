package copilot

import (
	"hookcap/capture"
	"hookcap/internal/agent/common"
	"hookcap/internal/jsonstr"
	"hookcap/internal/settings"
	"hookcap/internal/verdict"
)

func (client) InTurn(*settings.Hook) bool { return true }

// Relay passes on a tool's new input or result, in either dialect. A new prompt is not passed on.
func (a client) Relay(earlier *capture.Call, payload []byte) []byte {
	v, j, fields := a.Judge(earlier), judge{new(common.NewJudge(a, &common.Lenient, earlier))}, a.Payload(payload).Fields
	answer, _ := j.Parse(j.Trim(j.withoutProgress(string(earlier.Stdout.Data))))
	switch _, input := j.newInput(answer); {
	case v.Effect == verdict.Block && v.Occasion.Gate == verdict.GateTool:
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
