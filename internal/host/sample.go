package host

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// samples holds the parts of a host's built-in payloads, as JSON text. In them
// $P is the project's folder, $P/ that and a separator, and $TOOL, $INPUT and
// $RESPONSE are the tool's.
type samples struct {
	head   string
	events []eventSample
	tools  []toolSample // the first is the default
}

// An eventSample has the members that come before and after hook_event_name.
type eventSample struct{ name, before, after string }

type toolSample struct{ name, input, response string }

// Sample returns a payload such as the host sends for an event, in a project
// folder. On a tool event, tool is "" for the shell tool; one that [Host.SampleTools]
// does not list gets an empty input. An unknown event gets the common fields alone.
func (h *Host) Sample(event, tool, project string) []byte {
	var e eventSample
	if i := slices.IndexFunc(h.samples.events, func(e eventSample) bool { return e.name == event }); i >= 0 {
		e = h.samples.events[i]
	}
	named, _ := h.Tool(cmp.Or(tool, h.samples.tools[0].name))
	t := toolSample{named.Name, "{}", `[{"type":"text","text":"done"}]`}
	if i := slices.IndexFunc(h.samples.tools, func(t toolSample) bool { return t.name == named.Name }); i >= 0 {
		t = h.samples.tools[i]
	}
	separator := "/"
	if strings.Contains(project, `\`) && !strings.HasPrefix(project, "/") {
		separator = `\`
	}
	template := "{" + h.samples.head + e.before + `,"hook_event_name":"$EVENT"` + e.after + "}"
	template = strings.NewReplacer("$INPUT", t.input, "$RESPONSE", t.response).Replace(template)
	payload := strings.NewReplacer("$P/", escape(project+separator), "$P", escape(project), "$EVENT", escape(event), "$TOOL", escape(t.name)).Replace(template)
	if h.FinalNewline {
		payload += "\n"
	}
	return []byte(payload)
}

// SampleTools names the tools that have a realistic [Host.Sample], the shell tool first.
func (h *Host) SampleTools() []string {
	names := make([]string, len(h.samples.tools))
	for i, t := range h.samples.tools {
		names[i] = t.name
	}
	return names
}

// escape returns text as the inside of a JSON string. Bytes that are not UTF-8 become U+FFFD.
func escape(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text)
	return string(quoted[1 : len(quoted)-1])
}

const (
	sampleID = `"00000000-0000-4000-8000-000000000000"`

	aboutTool = `,"tool_name":"$TOOL","tool_input":$INPUT`
	toolUseID = `,"tool_use_id":"toolu_sample"`
	subagent  = `,"agent_id":"a0000000000000000","agent_type":"general-purpose"`
	stopping  = `,"stop_hook_active":false,"last_assistant_message":"Done."`
	agentLog  = `,"agent_transcript_path":"$P/agent-sample.jsonl"`

	inPrompt    = `,"prompt_id":` + sampleID
	inTurn      = inPrompt + `,"permission_mode":"default","effort":{"level":"medium"}`
	idle        = `,"background_tasks":[],"session_crons":[]`
	aboutTask   = `,"task_id":"1","task_subject":"Write the notes","task_description":"One line is enough"`
	modelSwitch = `,"from_model":"claude-sonnet-4-6","to_model":"claude-opus-4-6","requested_model":"opus","source":"command",` +
		`"context_tokens":1000,"prompt_cache_warm":true,"cache_ttl":"5m","estimated_cache_write_usd":0.01,"pricing":"catalog"`
	shellResult = `{"stdout":"hello","stderr":"","interrupted":false,"isImage":false,"noOutputExpected":false}`

	codexTurn = `,"turn_id":` + sampleID + `,"model":"gpt-5.5"`
	codexMode = codexTurn + `,"permission_mode":"default"`
)

var claudeSamples = samples{
	head: `"session_id":` + sampleID + `,"transcript_path":"$P/transcript-sample.jsonl","cwd":"$P"`,
	events: []eventSample{
		{"PreToolUse", inTurn, aboutTool + toolUseID},
		{"PostToolUse", inTurn, aboutTool + `,"tool_response":$RESPONSE` + toolUseID + `,"duration_ms":12`},
		{"PostToolUseFailure", inTurn, aboutTool + toolUseID + `,"error":"Exit code 1","is_interrupt":false,"duration_ms":12`},
		{"PermissionRequest", inTurn, aboutTool + `,"permission_suggestions":[{"type":"setMode","mode":"acceptEdits","destination":"session"}]`},
		{"PermissionDenied", inTurn, aboutTool + toolUseID + `,"reason":"Denied in auto mode"`},
		{"UserPromptSubmit", inPrompt + `,"permission_mode":"default"`, `,"prompt":"Summarise the notes"`},
		{"PostToolBatch", inTurn, `,"tool_calls":[{"tool_name":"$TOOL","tool_input":$INPUT` + toolUseID + `,"tool_response":"hello"}]`},
		{"Stop", inTurn, stopping + idle},
		{"TeammateIdle", inPrompt, `,"teammate_name":"researcher","team_name":"sample"`},
		{"TaskCreated", inPrompt, aboutTask},
		{"TaskCompleted", inPrompt, aboutTask},
		{"UserPromptExpansion", inPrompt + `,"permission_mode":"default"`,
			`,"expansion_type":"slash_command","command_name":"review","command_args":"","command_source":"projectSettings","prompt":"/review"`},
		{"SubagentStart", inPrompt + subagent, ""},
		{"SubagentStop", inTurn + subagent, stopping + agentLog + idle},
		{"PreCompact", inPrompt, `,"trigger":"manual","custom_instructions":null`},
		{"PostCompact", inPrompt, `,"trigger":"manual","compact_summary":"The notes were written."`},
		{"PreModelSwitch", inPrompt, modelSwitch},
		{"PostModelSwitch", inPrompt, modelSwitch},
		{"Elicitation", inPrompt, `,"mcp_server_name":"sample","message":"Which branch?","mode":"form",` +
			`"requested_schema":{"type":"object","properties":{"branch":{"type":"string"}}}`},
		{"ElicitationResult", inPrompt, `,"mcp_server_name":"sample","mode":"form","action":"accept","content":{"branch":"main"}`},
		{"ConfigChange", inPrompt, `,"source":"local_settings","file_path":"$P/.claude/settings.local.json"`},
		{"WorktreeCreate", "", `,"name":"hookcap-sample"`},
		{"WorktreeRemove", "", `,"worktree_path":"$P/hookcap-sample"`},
		{"SessionStart", "", `,"source":"startup"`},
		{"SessionEnd", inPrompt, `,"reason":"other"`},
		{"Setup", "", `,"trigger":"init"`},
		{"Notification", inPrompt, `,"message":"Claude needs your permission","notification_type":"permission_prompt"`},
		{"StopFailure", inPrompt, `,"error":"rate_limit","error_details":"429","last_assistant_message":"API Error"`},
		{"InstructionsLoaded", "", `,"file_path":"$P/CLAUDE.md","memory_type":"Project","load_reason":"session_start"`},
		{"DirectoryAdded", inPrompt, `,"directory":"$P/hookcap-sample","source":"slash_command"`},
		{"FileChanged", inPrompt, `,"file_path":"$P/hookcap-sample.txt","event":"change"`},
		{"CwdChanged", inPrompt, `,"old_cwd":"$P","new_cwd":"$P"`},
		{"MessageDisplay", inPrompt, `,"turn_id":` + sampleID + `,"message_id":` + sampleID + `,"index":0,"final":true,"delta":"Done."`},
	},
	// The files named here do not exist, so that a formatter run on a sample changes nothing.
	tools: []toolSample{
		{"Bash", `{"command":"echo hello","description":"Print a greeting"}`, shellResult},
		{"PowerShell", `{"command":"Write-Output hello","description":"Print a greeting"}`, shellResult},
		{"Write", `{"file_path":"$P/hookcap-sample.txt","content":"hello\n"}`,
			`{"type":"create","filePath":"$P/hookcap-sample.txt","content":"hello\n","structuredPatch":[],"originalFile":null,"userModified":false}`},
		{"Edit", `{"file_path":"$P/hookcap-sample.txt","old_string":"hello","new_string":"goodbye","replace_all":false}`,
			`{"filePath":"$P/hookcap-sample.txt","oldString":"hello","newString":"goodbye","originalFile":"hello\n",` +
				`"structuredPatch":[{"oldStart":1,"oldLines":1,"newStart":1,"newLines":1,"lines":["-hello","+goodbye"]}],"userModified":false,"replaceAll":false}`},
		{"Read", `{"file_path":"$P/hookcap-sample.txt"}`,
			`{"type":"text","file":{"filePath":"$P/hookcap-sample.txt","content":"hello\n","numLines":2,"startLine":1,"totalLines":2}}`},
		{"Glob", `{"pattern":"*.txt"}`, `{"filenames":[],"durationMs":12,"numFiles":0,"truncated":false,"totalMatches":0,"countIsComplete":true}`},
		{"Grep", `{"pattern":"hello"}`, `{"mode":"files_with_matches","filenames":[],"numFiles":0,"totalFiles":0}`},
		{"NotebookEdit", `{"notebook_path":"$P/hookcap-sample.ipynb","cell_id":"1","new_source":"print(1)"}`, `{"new_source":"print(1)","cell_id":"1"}`},
		{"WebFetch", `{"url":"https://example.com/","prompt":"Summarise the page"}`, `{"url":"https://example.com/","code":200,"result":"An example."}`},
		{"WebSearch", `{"query":"release notes"}`, `{"query":"release notes","results":[]}`},
		{"Agent", `{"description":"Read the notes","prompt":"Summarise the notes","subagent_type":"general-purpose","run_in_background":false}`,
			`{"status":"completed","agentId":"a0000000000000000","agentType":"general-purpose","content":[{"type":"text","text":"Done."}]}`},
		{"Skill", `{"skill":"review"}`, `{"success":true,"commandName":"review"}`},
		{"TodoWrite", `{"todos":[{"content":"Write the notes","status":"pending","activeForm":"Writing the notes"}]}`, `{"oldTodos":[],"newTodos":[]}`},
		{"TaskCreate", `{"subject":"Write the notes","description":"One line is enough"}`, `{"task":{"id":"1","subject":"Write the notes"}}`},
		{"TaskUpdate", `{"taskId":"1","status":"completed"}`, `{"success":true,"taskId":"1","updatedFields":["status"]}`},
	},
}

var codexSamples = samples{
	head: `"session_id":` + sampleID + `,"transcript_path":"$P/rollout-sample.jsonl","cwd":"$P"`,
	events: []eventSample{
		{"PreToolUse", codexMode, aboutTool + toolUseID},
		{"PostToolUse", codexMode, aboutTool + `,"tool_response":$RESPONSE` + toolUseID},
		{"PermissionRequest", codexMode, aboutTool},
		{"UserPromptSubmit", codexMode, `,"prompt":"Summarise the notes"`},
		{"Stop", codexMode, stopping},
		{"SubagentStart", codexMode, subagent},
		{"SubagentStop", codexMode, subagent + stopping + agentLog},
		{"PreCompact", codexTurn, `,"trigger":"manual"`},
		{"PostCompact", codexTurn, `,"trigger":"manual"`},
		{"SessionStart", "", `,"model":"gpt-5.5","permission_mode":"default","source":"startup"`},
		{"SessionEnd", "", `,"reason":"other"`},
		{"Interrupt", codexMode, ""},
		{"PreModelRequest", codexTurn, ""},
		{"PostModelRequest", codexTurn, `,"status":"completed","error":null,"token_usage":{"input_tokens":1,"cached_input_tokens":0,` +
			`"cache_write_input_tokens":0,"output_tokens":1,"reasoning_output_tokens":0,"total_tokens":2}`},
	},
	tools: []toolSample{
		{"Bash", `{"command":"echo hello"}`, `"hello\n"`},
		{"apply_patch", `{"command":"*** Begin Patch\n*** Add File: hookcap-sample.txt\n+hello\n*** End Patch"}`,
			`"Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess. Updated the following files:\nA hookcap-sample.txt\n"`},
		{"spawn_agent", `{"message":"Summarise the notes"}`, `"{\"agent_id\":\"a0000000000000000\"}"`},
	},
}
