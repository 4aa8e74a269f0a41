package gemini

import (
	"time"

	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/verdict"
)

const defaultTimeout = time.Minute

var events = []agent.Event{
	{
		Name: "BeforeTool", Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateTool, Exit2Blocks: true, ErrorBlocks: true, DecisionBlocks: true, Halt: agent.HaltBlocks,
		Specific: []agent.Member{{Name: "tool_input", Type: agent.Object}},
	},
	{
		Name: "AfterTool", Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateFeedback, Exit2Blocks: true, ErrorBlocks: true, DecisionBlocks: true, Halt: agent.HaltInstead,
		Specific: []agent.Member{{Name: "additionalContext", Type: agent.String}, {Name: "tailToolCallRequest", Type: agent.Object}},
	},
	{
		Name: "BeforeAgent", Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GatePrompt, Exit2Blocks: true, ErrorBlocks: true, DecisionBlocks: true, Halt: agent.HaltInstead, Specific: contextOnly,
	},
	{
		Name: "AfterAgent", Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateStop, Exit2Blocks: true, ErrorBlocks: true, DecisionBlocks: true, Halt: agent.HaltLetsStop,
		Specific: []agent.Member{{Name: "clearContext", Type: agent.Bool}},
	},
	{
		Name: "BeforeModel", Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateStep, Step: "the model's request", Exit2Blocks: true, ErrorBlocks: true, DecisionBlocks: true, Halt: agent.HaltInstead,
		Specific: []agent.Member{{Name: "llm_request", Type: agent.Object}, {Name: "llm_response", Type: agent.Object}},
	},
	{Name: "AfterModel", Timeout: defaultTimeout, Measured: true, Halt: agent.HaltInstead, Specific: []agent.Member{{Name: "llm_response", Type: agent.Object}}},
	{Name: "BeforeToolSelection", Timeout: defaultTimeout, Measured: true, Specific: []agent.Member{{Name: "toolConfig", Type: agent.Object}}},
	{Name: "SessionStart", AtStart: true, Values: "startup resume clear", Subject: "source", Tests: agent.FixedValue, Timeout: defaultTimeout, Measured: true, Specific: contextOnly},
	{Name: "SessionEnd", Subject: "reason", Tests: agent.FixedValue, Timeout: defaultTimeout, Measured: true},
	{Name: "PreCompress", Values: "manual auto", Subject: "trigger", Tests: agent.FixedValue, Timeout: defaultTimeout, Measured: true},
	{Name: "Notification", Timeout: defaultTimeout, Measured: true},
}

var output = []agent.Member{
	{Name: "continue", Type: agent.Bool},
	{Name: "stopReason", Type: agent.String},
	{Name: "suppressOutput", Type: agent.Bool},
	{Name: "systemMessage", Type: agent.String},
	{Name: "decision", Type: agent.String, Values: []string{"allow", "approve", "ask", "block", "deny"}},
	{Name: "reason", Type: agent.String},
	{Name: common.Specific, Type: agent.Object},
}

var tools = []agent.Tool{
	{Name: "run_shell_command", Input: []agent.Member{
		{Name: "command", Type: agent.String, Required: true}, {Name: "description", Type: agent.String},
		{Name: "dir_path", Type: agent.String}, {Name: "is_background", Type: agent.Bool},
	}},
	{Name: "write_file", Input: []agent.Member{{Name: "file_path", Type: agent.String, Required: true}, {Name: "content", Type: agent.String, Required: true}}},
	{Name: "replace", Input: []agent.Member{
		{Name: "file_path", Type: agent.String, Required: true}, {Name: "old_string", Type: agent.String, Required: true},
		{Name: "new_string", Type: agent.String, Required: true}, {Name: "instruction", Type: agent.String},
		{Name: "allow_multiple", Type: agent.Bool},
	}},
	{Name: "read_file", Input: []agent.Member{
		{Name: "file_path", Type: agent.String, Required: true}, {Name: "start_line", Type: agent.Number},
		{Name: "end_line", Type: agent.Number},
	}},
	{Name: "glob"}, {Name: "grep_search"}, {Name: "list_directory"}, {Name: "read_many_files"}, {Name: "web_fetch"}, {Name: "google_web_search"},
}

var contextOnly = []agent.Member{{Name: "additionalContext", Type: agent.String}}
