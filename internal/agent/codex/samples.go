package codex

import (
	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
)

const (
	inTurn = `,"turn_id":` + common.SampleID + `,"model":"gpt-5.5"`
	inMode = inTurn + `,"permission_mode":"default"`
)

var samples = agent.Samples{
	Head:  `"session_id":` + common.SampleID + `,"transcript_path":"$P/rollout-sample.jsonl","cwd":"$P"`,
	Event: common.NamesIt,
	Events: []agent.EventSample{
		{Name: "PreToolUse", Before: inMode, After: common.AboutTool + common.ToolUseID},
		{Name: "PostToolUse", Before: inMode, After: common.AboutTool + `,"tool_response":$RESPONSE` + common.ToolUseID},
		{Name: "PermissionRequest", Before: inMode, After: common.AboutTool},
		{Name: "UserPromptSubmit", Before: inMode, After: `,"prompt":"Summarise the notes"`},
		{Name: "Stop", Before: inMode, After: common.Stopping},
		{Name: "SubagentStart", Before: inMode, After: common.Subagent},
		{Name: "SubagentStop", Before: inMode, After: common.Subagent + common.Stopping + common.AgentLog},
		{Name: "PreCompact", Before: inTurn, After: `,"trigger":"manual"`},
		{Name: "PostCompact", Before: inTurn, After: `,"trigger":"manual"`},
		{Name: "SessionStart", After: `,"model":"gpt-5.5","permission_mode":"default","source":"startup"`},
		{Name: "SessionEnd", After: `,"reason":"other"`},
		{Name: "Interrupt", Before: inMode},
		{Name: "PreModelRequest", Before: inTurn},
		{Name: "PostModelRequest", Before: inTurn, After: `,"status":"completed","error":null,"token_usage":{"input_tokens":1,"cached_input_tokens":0,` +
			`"cache_write_input_tokens":0,"output_tokens":1,"reasoning_output_tokens":0,"total_tokens":2}`},
	},
	Tools: []agent.ToolSample{
		{Name: "Bash", Input: `{"command":"echo hello"}`, Response: `"hello\n"`},
		{Name: "apply_patch", Input: `{"command":"*** Begin Patch\n*** Add File: hookcap-sample.txt\n+hello\n*** End Patch"}`,
			Response: `"Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess. Updated the following files:\nA hookcap-sample.txt\n"`},
		{Name: "spawn_agent", Input: `{"message":"Summarise the notes"}`, Response: `"{\"agent_id\":\"a0000000000000000\"}"`},
	},
}
