package gemini

import (
	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
)

const request = `,"llm_request":{"model":"gemini-2.5-flash","messages":[{"role":"user","content":"Summarise the notes"}],"config":{}}`

var samples = agent.Samples{
	Head:  `"session_id":` + common.SampleID + `,"transcript_path":"$P/session-sample.jsonl","cwd":"$P"`,
	Event: common.NamesIt + `,"timestamp":"2026-01-01T00:00:00.000Z"`,
	Events: []agent.EventSample{
		{Name: "BeforeTool", After: common.AboutTool},
		{Name: "AfterTool", After: common.AboutTool + `,"tool_response":$RESPONSE`},
		{Name: "BeforeAgent", After: `,"prompt":"Summarise the notes"`},
		{Name: "AfterAgent", After: `,"prompt":"Summarise the notes","prompt_response":"Done.","stop_hook_active":false`},
		{Name: "BeforeModel", After: request},
		{Name: "AfterModel", After: request + `,"llm_response":{"text":"Done.","candidates":[{"content":{"role":"model","parts":["Done."]},"finishReason":"STOP","index":0}]}`},
		{Name: "BeforeToolSelection", After: request},
		{Name: "SessionStart", After: `,"source":"startup"`},
		{Name: "SessionEnd", After: `,"reason":"exit"`},
		{Name: "PreCompress", After: `,"trigger":"auto"`},
		{Name: "Notification", After: `,"notification_type":"ToolPermission","message":"Tool Confirm Shell Command requires execution",` +
			`"details":{"type":"exec","title":"Confirm Shell Command","command":"echo hello","rootCommand":"echo"}`},
	},
	Tools: []agent.ToolSample{
		{Name: "run_shell_command", Like: "Bash", Input: `{"command":"echo hello"}`,
			Response: `{"llmContent":"<untrusted_context>\nOutput: hello\nProcess Group PGID: 100\n</untrusted_context>","returnDisplay":"hello"}`},
		{Name: "write_file", Like: "Write", Input: `{"file_path":"hookcap-sample.txt","content":"hello\n"}`,
			Response: `{"llmContent":"Successfully created and wrote to new file: $P/hookcap-sample.txt.","returnDisplay":{"fileName":"hookcap-sample.txt"}}`},
		{Name: "replace", Like: "Edit", Input: `{"file_path":"hookcap-sample.txt","old_string":"hello","new_string":"goodbye","instruction":"change the greeting"}`,
			Response: `{"llmContent":"Successfully modified file: $P/hookcap-sample.txt (1 replacements).","returnDisplay":{"fileName":"hookcap-sample.txt"}}`},
		{Name: "read_file", Like: "Read", Input: `{"file_path":"hookcap-sample.txt"}`, Response: `{"llmContent":"hello\n","returnDisplay":""}`},
		{Name: "glob", Like: "Glob", Input: `{"pattern":"*.txt"}`, Response: `{"llmContent":"No files found","returnDisplay":"No files found"}`},
		{Name: "grep_search", Like: "Grep", Input: `{"pattern":"hello"}`, Response: `{"llmContent":"No matches found","returnDisplay":"No matches found"}`},
	},
}
