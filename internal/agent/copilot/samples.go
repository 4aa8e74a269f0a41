package copilot

import (
	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
)

const (
	head       = `"sessionId":` + common.SampleID + `,"timestamp":1767225600000,"cwd":"$P"`
	aboutTool  = `,"toolName":"$TOOL","toolArgs":$INPUT`
	transcript = `,"transcriptPath":"$P/events-sample.jsonl"`
	subagent   = `,"agentId":` + common.SampleID + `,"agentType":"general-purpose","parentAgentId":` + common.SampleID
	starting   = transcript + `,"agentName":"general-purpose"` + subagent
	notice     = `,"message":"A command has completed.","title":"echo","hook_event_name":"Notification","notification_type":"shell_completed"`
	failure    = `{"message":"400 Bad Request","name":"Error","stack":""}`
	prompt     = `,"prompt":"Summarise the notes"`

	shellSample = `{"command":"echo hello","description":"Print a greeting"}`
	writeSample = `{"path":"$P/hookcap-sample.txt","file_text":"hello\n"}`
	editSample  = `{"path":"$P/hookcap-sample.txt","old_str":"hello","new_str":"goodbye"}`
	readSample  = `{"path":"$P/hookcap-sample.txt"}`
	result      = `{"resultType":"success","textResultForLlm":"hello\n"}`
	snakeResult = `{"result_type":"success","text_result_for_llm":"hello\n"}`
)

var samples = agent.Samples{
	Head: head,
	Events: []agent.EventSample{
		{Name: "preToolUse", After: aboutTool},
		{Name: "postToolUse", After: aboutTool + `,"toolResult":$RESPONSE`},
		{Name: "postToolUseFailure", After: aboutTool + `,"error":"Path does not exist"`},
		{Name: "userPromptSubmitted", After: prompt},
		{Name: "userPromptTransformed", After: prompt + `,"transformedPrompt":"Summarise the notes"`},
		{Name: "agentStop", After: transcript + `,"stopReason":"end_turn","stop_hook_active":false`},
		{Name: "subagentStop", After: starting + `,"response":"Done.","stopReason":"end_turn","stop_hook_active":false`},
		{Name: "subagentStart", After: starting}, {Name: "SubagentStart", After: starting},
		{Name: "sessionStart", After: `,"source":"new","initialPrompt":"Summarise the notes"`},
		{Name: "sessionEnd", After: `,"reason":"complete"`},
		{Name: "preCompact", After: transcript + `,"trigger":"manual","customInstructions":""`},
		{Name: "errorOccurred", After: `,"errorContext":"model_call","recoverable":true,"error":` + failure},
		{Name: "notification", After: notice}, {Name: "Notification", After: notice},
	},
	Tools: []agent.ToolSample{
		{Name: "bash", Like: "Bash", Input: shellSample, Response: result}, {Name: "create", Like: "Write", Input: writeSample, Response: result},
		{Name: "edit", Like: "Edit", Input: editSample, Response: result}, {Name: "view", Like: "Read", Input: readSample, Response: result},
	},
}

var permissionSamples = agent.Samples{
	Head: `"hookName":"permissionRequest",` + head, Event: `,"toolName":"$TOOL","toolInput":$INPUT,"permissionSuggestions":[]`,
	Tools: []agent.ToolSample{
		{Name: "bash", Like: "Bash", Input: `{"command":"echo hello"}`},
		{Name: "edit", Like: "Edit", Input: `{"file_path":"$P/hookcap-sample.txt","diff":"+hello\n"}`},
	},
}

const snakeTranscript = `,"transcript_path":"$P/events-sample.jsonl"`

var snakeSamples = agent.Samples{
	Head: `"hook_event_name":"$EVENT","session_id":` + common.SampleID + `,"timestamp":"2026-01-01T00:00:00.000Z","cwd":"$P"`,
	Events: []agent.EventSample{
		{Name: "PreToolUse", After: common.AboutTool},
		{Name: "PostToolUse", After: common.AboutTool + `,"tool_result":$RESPONSE`},
		{Name: "PostToolUseFailure", After: common.AboutTool + `,"error":"Path does not exist"`},
		{Name: "UserPromptSubmit", After: prompt},
		{Name: "Stop", After: snakeTranscript + `,"stop_reason":"end_turn","stop_hook_active":false`},
		{Name: "SubagentStop", After: common.Subagent + snakeTranscript + `,"agent_name":"general-purpose","last_assistant_message":"Done.","stop_reason":"end_turn","stop_hook_active":false`},
		{Name: "SessionStart", After: `,"source":"new","initial_prompt":"Summarise the notes"`},
		{Name: "SessionEnd", After: `,"reason":"complete"`},
		{Name: "PreCompact", After: snakeTranscript + `,"trigger":"manual","custom_instructions":""`},
		{Name: "ErrorOccurred", After: `,"error":` + failure + `,"error_context":"model_call","recoverable":true`},
	},
	Tools: []agent.ToolSample{
		{Name: "Bash", Input: shellSample, Response: snakeResult}, {Name: "Write", Input: writeSample, Response: snakeResult},
		{Name: "Edit", Input: editSample, Response: snakeResult}, {Name: "Read", Input: readSample, Response: snakeResult},
	},
}
