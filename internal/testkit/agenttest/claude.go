package agenttest

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookcap/internal/testkit/sandbox"
)

// Key is the made-up API key in each client's environment.
const Key = "made-up-key-for-the-mock-model-0000"

// messagesAPI is Anthropic's Messages API, as Claude Code uses it.
type messagesAPI struct{}

func (messagesAPI) endpoint() string { return "/v1/messages" }

func (messagesAPI) shell(command string) Step { return Tool("Bash", Input{"command": command}) }

func (messagesAPI) launch(t testing.TB, box *sandbox.Box, s Session) launch {
	l := launch{env: []string{
		"ANTHROPIC_BASE_URL=http://" + modelAddress, "ANTHROPIC_API_KEY=" + Key, "CLAUDE_CODE_TMPDIR=" + t.TempDir(),
		"DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	}}
	switch {
	case s.Interactive:
		l.args = []string{s.Prompt}
		// These are the answers to the dialogs of a first run.
		box.Write(filepath.Join(box.Home, ".claude", ".claude.json"), encode(object{
			"hasCompletedOnboarding": true, "theme": "dark",
			"customApiKeyResponses": object{"approved": []string{Key[len(Key)-20:]}, "rejected": []string{}},
			"projects":              object{s.Dir: object{"hasTrustDialogAccepted": true}},
		}))
	case s.Prompts != nil:
		l.args = []string{"-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"}
		for _, prompt := range s.Prompts {
			l.prompts = append(l.prompts, encode(object{"type": "user", "message": object{"role": "user", "content": prompt}})+"\n")
		}
	default:
		l.args = []string{"-p", s.Prompt}
	}
	if s.Allow == nil {
		s.Allow = []string{"Bash", "Read", "Write", "Edit"}
	}
	if len(s.Allow) > 0 {
		l.args = append(l.args, "--allowedTools", strings.Join(s.Allow, ","))
	}
	l.args = slices.Concat(l.args, []string{"--permission-mode", "default"}, s.Args)
	return l
}

func (messagesAPI) read(request gjson.Result) (texts []string, results map[string]ToolResult) {
	results = map[string]ToolResult{}
	for _, message := range request.Get("messages").Array() {
		if message.Get("role").Str == "assistant" {
			texts = nil
			continue
		}
		content := message.Get("content")
		texts = append(texts, textOf(content))
		for _, block := range content.Get(`#(type=="tool_result")#`).Array() {
			results[block.Get("tool_use_id").Str] = ToolResult{Text: textOf(block.Get("content")), IsError: block.Get("is_error").Bool()}
		}
	}
	return texts, results
}

func (messagesAPI) reply(step Step, id string) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": step.text}, "end_turn"
	if step.tool != "" {
		block, stop = object{"type": "tool_use", "id": id, "name": step.tool, "input": object{}}, "tool_use"
		delta = object{"type": "input_json_delta", "partial_json": encode(step.input)}
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{
			"id": "msg_" + id, "type": "message", "model": "mock-model", "role": "assistant", "content": []object{}, "usage": usage,
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}
