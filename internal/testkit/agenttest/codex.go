package agenttest

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookcap/internal/testkit/sandbox"
)

// responsesAPI is OpenAI's Responses API, as Codex uses it.
type responsesAPI struct{}

func (responsesAPI) endpoint() string { return "/v1/responses" }

func (responsesAPI) shell(command string) Step {
	return Tool("exec_command", Input{"cmd": command, "login": false})
}

// launch configures Codex by flags alone: config.toml, and with it all trust, is the test's.
func (responsesAPI) launch(_ testing.TB, _ *sandbox.Box, s Session) launch {
	l := launch{env: []string{"MOCK_API_KEY=" + Key}}
	if !s.Interactive {
		l.args = []string{"exec", "--skip-git-repo-check"}
	}
	for _, setting := range []string{
		`model="mock-model"`, `model_provider="mock"`,
		`model_providers.mock={name="mock",base_url="http://` + modelAddress + `/v1",env_key="MOCK_API_KEY",` +
			`wire_api="responses",request_max_retries=0,stream_max_retries=0}`,
		`sandbox_mode="danger-full-access"`, "analytics.enabled=false", "feedback.enabled=false",
		"check_for_update_on_startup=false", "features.plugins=false", "features.apps=false",
		"features.shell_snapshot=false", "features.daemon_auto_start=false",
	} {
		l.args = append(l.args, "-c", setting)
	}
	l.args = slices.Concat(l.args, s.Args, []string{s.Prompt})
	return l
}

func (responsesAPI) read(request gjson.Result) (texts []string, results map[string]ToolResult) {
	results = map[string]ToolResult{}
	for _, item := range request.Get("input").Array() {
		switch kind := item.Get("type").Str; {
		case strings.HasSuffix(kind, "_call_output"):
			results[item.Get("call_id").Str] = ToolResult{Text: textOf(item.Get("output"))}
		case strings.HasSuffix(kind, "_call") || item.Get("role").Str == "assistant":
			texts = nil
		default:
			texts = append(texts, textOf(item.Get("content")))
		}
	}
	return texts, results
}

func (responsesAPI) reply(step Step, id string) []object {
	item := object{"type": "function_call", "name": step.tool, "call_id": id, "arguments": encode(step.input)}
	switch step.tool {
	case "":
		item = object{"type": "message", "role": "assistant", "id": id, "content": []object{{"type": "output_text", "text": step.text}}}
	case "apply_patch":
		item = object{"type": "custom_tool_call", "name": step.tool, "call_id": id, "input": step.input["input"]}
	}
	response := object{"id": "resp_" + id, "usage": object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}
	return []object{
		{"type": "response.created", "response": response},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": response},
	}
}
