package agenttest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"hookcap/internal/testkit/sandbox"
)

// chatAPI is OpenAI's Chat Completions API, as Copilot CLI uses it.
type chatAPI struct{}

func (chatAPI) endpoint() string { return "/v1/chat/completions" }

func (chatAPI) shell(command string) Step {
	return Tool("bash", Input{"command": command, "description": "run it"})
}

func (chatAPI) launch(_ testing.TB, _ *sandbox.Box, s Session) launch {
	return launch{
		args: append([]string{"-p", s.Prompt, "--trust-folder", "--allow-all-tools"}, s.Args...),
		env: []string{
			"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=mock-model",
			"COPILOT_PROVIDER_API_KEY=" + Key, "COPILOT_PROVIDER_BASE_URL=http://" + modelAddress + "/v1",
			// The client unpacks 235 MB there, so all tests share one folder.
			"XDG_CACHE_HOME=" + filepath.Join(filepath.Dir(os.Getenv("HOOKCAP_TEST_COPILOT")), "unpacked"),
		},
	}
}

func (chatAPI) read(request gjson.Result) (texts []string, results map[string]ToolResult) {
	results = map[string]ToolResult{}
	for _, message := range request.Get("messages").Array() {
		switch text := textOf(message.Get("content")); message.Get("role").Str {
		case "assistant":
			texts = nil
		case "tool":
			results[message.Get("tool_call_id").Str] = ToolResult{Text: text}
		default:
			texts = append(texts, text)
		}
	}
	return texts, results
}

func (chatAPI) reply(step Step, id string) []object {
	message, finish := object{"role": "assistant", "content": step.text}, "stop"
	if step.tool != "" {
		call := object{"index": 0, "id": id, "type": "function", "function": object{"name": step.tool, "arguments": encode(step.input)}}
		message, finish = object{"role": "assistant", "tool_calls": []object{call}}, "tool_calls"
	}
	completion := func(kind, field string) object {
		return object{
			"id": "chat_" + id, "object": kind, "created": 0, "model": "mock-model",
			"choices": []object{{"index": 0, field: message, "finish_reason": finish}},
			"usage":   object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
		}
	}
	chunk := completion("chat.completion.chunk", "delta")
	chunk["message"] = completion("chat.completion", "message") // the whole answer, for a request that wants no stream
	return []object{chunk}
}
