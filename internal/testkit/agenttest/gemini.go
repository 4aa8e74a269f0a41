package agenttest

import (
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"hookcap/internal/testkit/sandbox"
)

// contentAPI is Google's Gemini API.
type contentAPI struct{}

func (contentAPI) endpoint() string { return "/v1beta/models/{method}" }

func (contentAPI) shell(command string) Step {
	return Tool("run_shell_command", Input{"command": command})
}

func (contentAPI) launch(_ testing.TB, box *sandbox.Box, s Session) launch {
	return launch{
		args: append([]string{"--model", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", s.Prompt}, s.Args...),
		env: []string{
			"GEMINI_API_KEY=" + Key, "GEMINI_CLI_AUTH_OVERRIDE=gemini-api-key", "GOOGLE_GEMINI_BASE_URL=http://" + modelAddress,
			"GEMINI_CLI_SYSTEM_SETTINGS_PATH=" + filepath.Join(box.Home, "system", "settings.json"), "GEMINI_CLI_TRUST_WORKSPACE=true",
			// It would start itself a second time, only to have more memory.
			"GEMINI_CLI_NO_RELAUNCH=true",
		},
	}
}

func (contentAPI) read(request gjson.Result) (texts []string, results map[string]ToolResult) {
	results = map[string]ToolResult{}
	for _, content := range request.Get("contents").Array() {
		if content.Get("role").Str == "model" {
			texts = nil
			continue
		}
		for _, part := range content.Get("parts").Array() {
			if answer := part.Get("functionResponse"); answer.Exists() {
				failure := answer.Get("response.error")
				results[answer.Get("id").Str] = ToolResult{Text: failure.String() + answer.Get("response.output").String(), IsError: failure.Exists()}
			} else {
				texts = append(texts, part.Get("text").Str)
			}
		}
	}
	return texts, results
}

func (contentAPI) reply(step Step, id string) []object {
	part := object{"text": step.text}
	if step.tool != "" {
		part = object{"functionCall": object{"id": id, "name": step.tool, "args": step.input}}
	}
	answer := func() object {
		return object{
			"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP", "index": 0}},
			"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
		}
	}
	chunk := answer()
	chunk["message"] = answer() // for a request that wants no stream
	return []object{chunk}
}
