package codex

import (
	"time"

	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/verdict"
)

const defaultTimeout = 600 * time.Second

var events = []agent.Event{
	{
		Name: "PreToolUse", Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateTool, Exit2Blocks: true, OnFailure: true, DecisionBlocks: true,
		Specific: []agent.Member{
			{Name: "permissionDecision", Type: agent.String, Values: []string{"allow", "deny", "ask"}},
			{Name: "permissionDecisionReason", Type: agent.String},
			{Name: "updatedInput", Type: agent.Any},
			{Name: "additionalContext", Type: agent.String},
		},
	},
	{
		Name: "PostToolUse", Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateFeedback, Exit2Blocks: true, OnFailure: true, DecisionBlocks: true, Halt: agent.HaltBlocks,
		Specific: []agent.Member{{Name: "additionalContext", Type: agent.String}, {Name: "updatedMCPToolOutput", Type: agent.Any}},
	},
	{
		Name: "PermissionRequest", Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GatePermission, Exit2Blocks: true, OnFailure: true,
		Specific: []agent.Member{{Name: "decision", Type: agent.Object, Members: []agent.Member{
			{Name: "behavior", Type: agent.String, Required: true, Values: []string{"allow", "deny"}},
			{Name: "updatedInput", Type: agent.Any},
			{Name: "updatedPermissions", Type: agent.Any},
			{Name: "message", Type: agent.String},
			{Name: "interrupt", Type: agent.Bool},
		}}},
	},
	{
		Name: "UserPromptSubmit", Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GatePrompt, Exit2Blocks: true, OnFailure: true, DecisionBlocks: true, Halt: agent.HaltInstead, Plain: agent.PlainContext, Specific: contextOnly,
	},
	{
		Name: "Stop", Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateStop, Exit2Blocks: true, OnFailure: true, DecisionBlocks: true, Halt: agent.HaltLetsStop, Plain: agent.PlainError,
	},
	{Name: "SubagentStart", Subject: "agent_type", Timeout: defaultTimeout, Measured: true, OnFailure: true, Plain: agent.PlainContext, Specific: contextOnly},
	{
		Name: "SubagentStop", Subject: "agent_type", Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateStop, Exit2Blocks: true, OnFailure: true, DecisionBlocks: true, Halt: agent.HaltLetsStop, Plain: agent.PlainError,
	},
	{Name: "PreCompact", Subject: "trigger", Tests: agent.FixedValue, Timeout: defaultTimeout, Measured: true, OnFailure: true, Halt: agent.HaltInstead},
	{Name: "PostCompact", Subject: "trigger", Tests: agent.FixedValue, Timeout: defaultTimeout, Measured: true, OnFailure: true, Halt: agent.HaltInstead},
	{
		Name: "SessionStart", AtStart: true, Subject: "source", Tests: agent.FixedValue, Timeout: defaultTimeout, Measured: true,
		OnFailure: true, Halt: agent.HaltInstead, Plain: agent.PlainContext, Specific: contextOnly,
	},
	{Name: "SessionEnd", Subject: "reason", Tests: agent.FixedValue, Timeout: time.Second, Plain: agent.PlainUnread},
	{
		Name: "Interrupt", Timeout: time.Second, Measured: true,
		Plain: agent.PlainError, Output: []agent.Member{{Name: "systemMessage", Type: agent.String}},
	},
	{Name: "PreModelRequest", Timeout: defaultTimeout, Measured: true, Plain: agent.PlainUnread},
	{Name: "PostModelRequest", Timeout: defaultTimeout, Measured: true, Plain: agent.PlainUnread},
}

var tools = []agent.Tool{
	{Name: "Bash", Input: []agent.Member{{Name: "command", Type: agent.String, Required: true}}},
	{Name: "apply_patch", Aliases: []string{"Edit", "Write"}, Input: []agent.Member{{Name: "command", Type: agent.String, Required: true}}},
	{Name: "spawn_agent", Aliases: []string{"Agent"}},
	{Name: "update_plan"},
	{Name: "view_image"},
}

var contextOnly = []agent.Member{{Name: "additionalContext", Type: agent.String}}

var output = []agent.Member{
	{Name: "continue", Type: agent.Bool},
	{Name: "stopReason", Type: agent.String},
	{Name: "suppressOutput", Type: agent.Bool},
	{Name: "systemMessage", Type: agent.String},
	{Name: "decision", Type: agent.String, Values: []string{"approve", "block"}},
	{Name: "reason", Type: agent.String},
	{Name: common.Specific, Type: agent.Object},
}
