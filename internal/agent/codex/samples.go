package codex

import (
	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
)

const (
	turn       = `,"turn_id":` + common.SampleID
	transcript = `,"transcript_path":"$P/rollout-sample.jsonl"`
	folder     = `,"cwd":"$P"`
	model      = `,"model":"gpt-5.5"`
	inTurn     = turn + transcript + folder
	inMode     = model + `,"permission_mode":"default"`
)

var samples = agent.Samples{
	Head:  `"session_id":` + common.SampleID,
	Event: common.NamesIt,
	Events: []agent.EventSample{
		{Name: "PreToolUse", Before: inTurn, After: inMode + common.AboutTool + common.ToolUseID},
		{Name: "PostToolUse", Before: inTurn, After: inMode + common.AboutTool + `,"tool_response":$RESPONSE` + common.ToolUseID},
		{Name: "PermissionRequest", Before: inTurn, After: inMode + common.AboutTool},
		{Name: "UserPromptSubmit", Before: inTurn, After: inMode + `,"prompt":"Summarise the notes"`},
		{Name: "Stop", Before: inTurn, After: inMode + common.Stopping},
		{Name: "SubagentStart", Before: inTurn, After: inMode + common.Subagent},
		{Name: "SubagentStop", Before: turn + transcript + common.AgentLog + folder,
			After: inMode + `,"stop_hook_active":false` + common.Subagent + `,"last_assistant_message":"Done."`},
		{Name: "PreCompact", Before: inTurn, After: model + `,"trigger":"manual"`},
		{Name: "PostCompact", Before: inTurn, After: model + `,"trigger":"manual"`},
		{Name: "SessionStart", Before: transcript + folder, After: inMode + `,"source":"startup"`},
		{Name: "SessionEnd", Before: transcript + folder, After: `,"reason":"other"`},
		{Name: "Interrupt", Before: inTurn, After: inMode},
		{Name: "PreModelRequest", Before: turn + folder + transcript + model},
		{Name: "PostModelRequest", Before: turn + folder + transcript + model, After: `,"status":"completed","error":null,"token_usage":{"input_tokens":1,"cached_input_tokens":0,` +
			`"cache_write_input_tokens":0,"output_tokens":1,"reasoning_output_tokens":0,"total_tokens":2}`},
	},
	Tools: []agent.ToolSample{
		{Name: "Bash", Input: `{"command":"echo hello"}`, Response: `"hello\n"`},
		{Name: "apply_patch", Input: `{"command":"*** Begin Patch\n*** Add File: hookcap-sample.txt\n+hello\n*** End Patch"}`,
			Response: `"Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess. Updated the following files:\nA hookcap-sample.txt\n"`},
		{Name: "spawn_agent", Input: `{"message":"Summarise the notes"}`, Response: `"{\"agent_id\":\"a0000000000000000\"}"`},
	},
}
