package cursor

import (
	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
)

const (
	aboutTool = common.AboutTool + `,"tool_use_id":"sample","cwd":"$P"`
	aboutMCP  = `,"tool_name":"$TOOL","tool_input":"{}"`
	running   = `,"command":"echo hello","cwd":"$P"`
	reading   = `,"file_path":"$P/hookcap-sample.txt","content":"hello\n"`
	editing   = `,"file_path":"$P/hookcap-sample.txt","edits":[{"old_string":"hello","new_string":"goodbye"}]`
	subagent  = `,"subagent_type":"generalPurpose","task":"Summarise the notes"`
	stopping  = `,"status":"completed","loop_count":0`
)

var samples = agent.Samples{
	Head:  `"conversation_id":` + common.SampleID + `,"generation_id":` + common.SampleID + `,"model":"default"`,
	Event: common.NamesIt + `,"cursor_version":"3.0.0","workspace_roots":["$P"],"user_email":"user@example.com","transcript_path":"$P/transcript-sample.jsonl"`,
	Events: []agent.EventSample{
		{Name: "preToolUse", Before: aboutTool},
		{Name: "postToolUse", Before: aboutTool + `,"tool_output":$RESPONSE,"duration":10`},
		{Name: "postToolUseFailure", Before: aboutTool + `,"error_message":"It failed.","failure_type":"error","duration":10,"is_interrupt":false`},
		{Name: "beforeShellExecution", Before: running},
		{Name: "afterShellExecution", Before: running + `,"output":"hello\n","duration":10`},
		{Name: "beforeMCPExecution", Before: aboutMCP},
		{Name: "afterMCPExecution", Before: aboutMCP + `,"result_json":"{}","duration":10`},
		{Name: "beforeReadFile", Before: reading + `,"attachments":[]`},
		{Name: "beforeTabFileRead", Before: reading},
		{Name: "afterFileEdit", Before: editing},
		{Name: "afterTabFileEdit", Before: editing},
		{Name: "subagentStart", Before: subagent},
		{Name: "subagentStop", Before: subagent + stopping},
		{Name: "beforeSubmitPrompt", Before: `,"prompt":"Summarise the notes","attachments":[]`},
		{Name: "stop", Before: stopping},
		{Name: "afterAgentResponse", Before: `,"text":"Done."`},
		{Name: "afterAgentThought", Before: `,"text":"Done.","duration_ms":10`},
		{Name: "preCompact", Before: `,"trigger":"auto"`},
		{Name: "sessionStart", Before: `,"session_id":` + common.SampleID},
		{Name: "sessionEnd", Before: `,"session_id":` + common.SampleID + `,"reason":"completed"`},
	},
	Tools: []agent.ToolSample{
		{Name: "Shell", Like: "Bash", Input: `{"command":"echo hello"}`, Response: `"{\"exitCode\":0,\"stdout\":\"hello\\n\"}"`},
		{Name: "Write", Like: "Edit", Input: `{"file_path":"$P/hookcap-sample.txt","content":"hello\n"}`, Response: `"{}"`},
		{Name: "Read", Input: `{"file_path":"$P/hookcap-sample.txt"}`, Response: `"{}"`},
	},
}
