package copilot

import (
	"bytes"

	"github.com/tidwall/gjson"

	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
)

var fields = agent.Fields{
	Session: "sessionId", Subagent: "agentId", Dir: "cwd", Time: "timestamp", Transcript: "transcriptPath", Prompt: "prompt", Continuing: "stop_hook_active",
	Tool: "toolName", Input: "toolArgs", Response: "toolResult", Command: "toolArgs.command", Description: "toolArgs.description",
	Files: []string{"toolArgs.path"},
	Texts: []string{"toolArgs.command", "toolArgs.file_text", "toolArgs.new_str", "toolArgs.prompt", "prompt", "response", "message"},
	Others: []string{
		"agentType", "agentName", "parentAgentId", "error", "errorContext", "recoverable", "stopReason", "response", "source", "initialPrompt",
		"reason", "trigger", "customInstructions", "transformedPrompt", "message", "title", "notification_type", "hook_event_name",
	},
}

var permissionFields = agent.Fields{
	Session: "sessionId", Subagent: "agentId", Dir: "cwd", Time: "timestamp", Tool: "toolName", Input: "toolInput", Command: "toolInput.command",
	Files: []string{"toolInput.file_path"}, Texts: []string{"toolInput.command", "toolInput.diff"},
	Others: []string{"hookName", "permissionSuggestions"},
}

var snakeFields = agent.Fields{
	Event: "hook_event_name", Session: "session_id", Subagent: "agent_id", Dir: "cwd", Time: "timestamp", Transcript: "transcript_path", Prompt: "prompt", Continuing: "stop_hook_active",
	Tool: "tool_name", Input: "tool_input", Response: "tool_result", Command: "tool_input.command", Description: "tool_input.description",
	Files: []string{"tool_input.path"},
	Texts: []string{"tool_input.command", "tool_input.file_text", "tool_input.new_str", "tool_input.prompt", "prompt", "last_assistant_message"},
	Others: []string{
		"agent_type", "agent_name", "parent_agent_id", "error", "error_context", "recoverable", "stop_reason", "last_assistant_message",
		"source", "initial_prompt", "reason", "trigger", "custom_instructions",
	},
}

func (client) Payload(stdin []byte) agent.Payload {
	if head := (agent.Payload{Raw: common.Head(stdin)}); !head.Has(fields.Session) && head.Has(snakeFields.Event) {
		return agent.Payload{Raw: stdin, Fields: &snakeFields}
	}
	event := eventByShape(stdin)
	return agent.Payload{Raw: stdin, Fields: facts.On(event).Fields, ImpliedEvent: event}
}

// eventByShape tells the event of a payload in the first dialect, which names none. For a cut payload it may return "".
func eventByShape(stdin []byte) string {
	has := map[string]bool{}
	gjson.ParseBytes(agent.Payload{Raw: stdin}.JSON()).ForEach(func(key, _ gjson.Result) bool {
		has[key.Str] = true
		return true
	})
	for _, sign := range [...]struct{ field, event string }{
		{"hookName", "permissionRequest"}, {"toolResult", "postToolUse"}, {"errorContext", "errorOccurred"}, {"error", "postToolUseFailure"},
		{"notification_type", "notification"}, {"transformedPrompt", "userPromptTransformed"}, {"trigger", "preCompact"}, {"response", "subagentStop"},
		{"stopReason", "agentStop"}, {"agentName", "subagentStart"}, {"source", "sessionStart"}, {"reason", "sessionEnd"},
	} {
		if has[sign.field] {
			return sign.event
		}
	}
	// A longer payload that is cut can look like one of these two, so they count only if they are whole.
	switch whole := bytes.HasSuffix(bytes.TrimSpace(stdin), []byte("}")); {
	case whole && has[fields.Tool]:
		return "preToolUse"
	case whole && has[fields.Prompt]:
		return "userPromptSubmitted"
	}
	return ""
}

// Sent needs a timestamp, which all Copilot CLI's payloads have. In the second dialect the event's name must
// also come first, as it does under no other agent.
func (client) Sent(stdin []byte) agent.Answer {
	head := agent.Payload{Raw: common.Head(stdin)}
	if head.Has(fields.Input) || head.Has(fields.Time) && (head.Has(fields.Session) || head.Has(snakeFields.Session) &&
		gjson.GetBytes(head.JSON(), "@keys.0").Str == snakeFields.Event) {
		return agent.Yes
	}
	return agent.No
}
