package claude

import (
	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
)

const (
	inPrompt    = `,"prompt_id":` + common.SampleID
	inTurn      = inPrompt + `,"permission_mode":"default","effort":{"level":"medium"}` + inModel
	inModel     = `,"model":"claude-opus-5-6","context_window":{"context_window_size":1000000}`
	idle        = `,"background_tasks":[],"session_crons":[]`
	aboutTask   = `,"task_id":"1","task_subject":"Write the notes","task_description":"One line is enough"`
	modelSwitch = `,"from_model":"claude-sonnet-4-6","to_model":"claude-opus-4-6","requested_model":"opus","source":"command",` +
		`"context_tokens":1000,"prompt_cache_warm":true,"cache_ttl":"5m","estimated_cache_write_usd":0.01,"pricing":"catalog"`
	shellResult = `{"stdout":"hello","stderr":"","interrupted":false,"isImage":false,"noOutputExpected":false}`
)

var samples = agent.Samples{
	Head:  `"session_id":` + common.SampleID + `,"transcript_path":"$P/transcript-sample.jsonl","cwd":"$P"`,
	Event: common.NamesIt, End: "\n",
	Events: []agent.EventSample{
		{Name: "PreToolUse", Before: inTurn, After: common.AboutTool + common.ToolUseID},
		{Name: "PostToolUse", Before: inTurn, After: common.AboutTool + `,"tool_response":$RESPONSE` + common.ToolUseID + `,"duration_ms":12`},
		{Name: "PostToolUseFailure", Before: inTurn, After: common.AboutTool + common.ToolUseID + `,"error":"Exit code 1","is_interrupt":false,"duration_ms":12`},
		{Name: "PermissionRequest", Before: inTurn, After: common.AboutTool + `,"permission_suggestions":[{"type":"setMode","mode":"acceptEdits","destination":"session"}]`},
		{Name: "PermissionDenied", Before: inTurn, After: common.AboutTool + common.ToolUseID + `,"reason":"Denied in auto mode"`},
		{Name: "UserPromptSubmit", Before: inPrompt + `,"permission_mode":"default"`, After: `,"prompt":"Summarise the notes"`},
		{Name: "PostToolBatch", Before: inTurn, After: `,"tool_calls":[{"tool_name":"$TOOL","tool_input":$INPUT` + common.ToolUseID + `,"tool_response":"hello"}]`},
		{Name: "Stop", Before: inTurn, After: common.Stopping + idle},
		{Name: "TeammateIdle", Before: inPrompt, After: `,"teammate_name":"researcher","team_name":"sample"`},
		{Name: "TaskCreated", Before: inPrompt, After: aboutTask},
		{Name: "TaskCompleted", Before: inPrompt, After: aboutTask},
		{Name: "UserPromptExpansion", Before: inPrompt + `,"permission_mode":"default"`,
			After: `,"expansion_type":"slash_command","command_name":"review","command_args":"","command_source":"projectSettings","prompt":"/review"`},
		{Name: "SubagentStart", Before: inPrompt + common.Subagent},
		{Name: "SubagentStop", Before: inTurn + common.Subagent, After: common.Stopping + common.AgentLog + idle},
		{Name: "PreCompact", Before: inPrompt, After: `,"trigger":"manual","custom_instructions":null`},
		{Name: "PostCompact", Before: inPrompt, After: `,"trigger":"manual","compact_summary":"The notes were written."`},
		{Name: "PreModelSwitch", Before: inPrompt, After: modelSwitch},
		{Name: "PostModelSwitch", Before: inPrompt, After: modelSwitch},
		{Name: "Elicitation", Before: inPrompt, After: `,"mcp_server_name":"sample","message":"Which branch?","mode":"form",` +
			`"requested_schema":{"type":"object","properties":{"branch":{"type":"string"}}}`},
		{Name: "ElicitationResult", Before: inPrompt, After: `,"mcp_server_name":"sample","mode":"form","action":"accept","content":{"branch":"main"}`},
		{Name: "ConfigChange", Before: inPrompt, After: `,"source":"local_settings","file_path":"$P/.claude/settings.local.json"`},
		{Name: "WorktreeCreate", After: `,"name":"hookcap-sample"`},
		{Name: "WorktreeRemove", After: `,"worktree_path":"$P/hookcap-sample"`},
		{Name: "SessionStart", After: `,"source":"startup"`},
		{Name: "SessionEnd", Before: inPrompt, After: `,"reason":"other"`},
		{Name: "Setup", After: `,"trigger":"init"`},
		{Name: "Notification", Before: inPrompt, After: `,"message":"Claude needs your permission","notification_type":"permission_prompt"`},
		{Name: "StopFailure", Before: inPrompt, After: `,"error":"rate_limit","error_details":"429","last_assistant_message":"API Error"`},
		{Name: "InstructionsLoaded", After: `,"file_path":"$P/CLAUDE.md","memory_type":"Project","load_reason":"session_start"`},
		{Name: "DirectoryAdded", Before: inPrompt, After: `,"directory":"$P/hookcap-sample","source":"slash_command"`},
		{Name: "FileChanged", Before: inPrompt, After: `,"file_path":"$P/hookcap-sample.txt","event":"change"`},
		{Name: "CwdChanged", Before: inPrompt, After: `,"old_cwd":"$P","new_cwd":"$P"`},
		{Name: "Interrupt", Before: inPrompt, After: `,"source":"user","reason":"stop","via":"terminal"`},
		{Name: "PreSkillShellCommand", Before: inTurn, After: common.AboutTool + common.ToolUseID + `,"command_name":"review","invoked_by":"claude"`},
		{Name: "MessageDisplay", Before: inPrompt, After: `,"turn_id":` + common.SampleID + `,"message_id":` + common.SampleID + `,"index":0,"final":true,"delta":"Done."`},
	},
	// The files named here do not exist, so that a formatter run on a sample changes nothing.
	Tools: []agent.ToolSample{
		{Name: "Bash", Input: `{"command":"echo hello","description":"Print a greeting"}`, Response: shellResult},
		{Name: "Write", Input: `{"file_path":"$P/hookcap-sample.txt","content":"hello\n"}`,
			Response: `{"type":"create","filePath":"$P/hookcap-sample.txt","content":"hello\n","structuredPatch":[],"originalFile":null,"userModified":false}`},
		{Name: "Edit", Input: `{"file_path":"$P/hookcap-sample.txt","old_string":"hello","new_string":"goodbye","replace_all":false}`,
			Response: `{"filePath":"$P/hookcap-sample.txt","oldString":"hello","newString":"goodbye","originalFile":"hello\n",` +
				`"structuredPatch":[{"oldStart":1,"oldLines":1,"newStart":1,"newLines":1,"lines":["-hello","+goodbye"]}],"userModified":false,"replaceAll":false}`},
		{Name: "Read", Input: `{"file_path":"$P/hookcap-sample.txt"}`,
			Response: `{"type":"text","file":{"filePath":"$P/hookcap-sample.txt","content":"hello\n","numLines":2,"startLine":1,"totalLines":2}}`},
		{Name: "Glob", Input: `{"pattern":"*.txt"}`, Response: `{"filenames":[],"durationMs":12,"numFiles":0,"truncated":false,"totalMatches":0,"countIsComplete":true}`},
		{Name: "Grep", Input: `{"pattern":"hello"}`, Response: `{"mode":"files_with_matches","filenames":[],"numFiles":0,"totalFiles":0}`},
		{Name: "NotebookEdit", Input: `{"notebook_path":"$P/hookcap-sample.ipynb","cell_id":"1","new_source":"print(1)"}`, Response: `{"new_source":"print(1)","cell_id":"1"}`},
		{Name: "WebFetch", Input: `{"url":"https://example.com/","prompt":"Summarise the page"}`, Response: `{"url":"https://example.com/","code":200,"result":"An example."}`},
		{Name: "WebSearch", Input: `{"query":"release notes"}`, Response: `{"query":"release notes","results":[]}`},
		{Name: "Agent", Input: `{"description":"Read the notes","prompt":"Summarise the notes","subagent_type":"general-purpose","run_in_background":false}`,
			Response: `{"status":"completed","agentId":"a0000000000000000","agentType":"general-purpose","content":[{"type":"text","text":"Done."}]}`},
		{Name: "Skill", Input: `{"skill":"review"}`, Response: `{"success":true,"commandName":"review"}`},
		{Name: "TodoWrite", Input: `{"todos":[{"content":"Write the notes","status":"pending","activeForm":"Writing the notes"}]}`, Response: `{"oldTodos":[],"newTodos":[]}`},
		{Name: "TaskCreate", Input: `{"subject":"Write the notes","description":"One line is enough"}`, Response: `{"task":{"id":"1","subject":"Write the notes"}}`},
		{Name: "TaskUpdate", Input: `{"taskId":"1","status":"completed"}`, Response: `{"success":true,"taskId":"1","updatedFields":["status"]}`},
		// A probe tries the first few tools that a hook accepts, and this one adds little to Bash.
		{Name: "PowerShell", Input: `{"command":"Write-Output hello","description":"Print a greeting"}`, Response: shellResult},
	},
}
