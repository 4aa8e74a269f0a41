package copilot

import (
	"time"

	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/verdict"
)

const (
	defaultTimeout = 30 * time.Second
	blockIt        = `{"decision":"block","reason":"why"}`
	denyIt         = `{"permissionDecision":"deny","permissionDecisionReason":"why"}`
	withholdIt     = `{"behavior":"deny","message":"why"}`
)

// events spells out both dialects, because every hook call would pay for deriving one from the other at start-up.
// A test holds each pair together.
var events = []agent.Event{
	{
		Name: "preToolUse", Subject: "toolName", Tests: agent.ToolName, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateTool, Exit2Blocks: true, FailureBlocks: true, Refusal: denyIt, Output: beforeTool,
	},
	{
		Name: "postToolUse", Subject: "toolName", Tests: agent.ToolName, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateFeedback, DecisionBlocks: true, Refusal: blockIt, IfToolFails: "postToolUseFailure", Output: afterTool,
	},
	{Name: "postToolUseFailure", Subject: "toolName", Tests: agent.ToolName, Timeout: defaultTimeout, Measured: true, Gate: verdict.GateFeedback, Exit2Blocks: true, Output: contextOnly},
	{
		Name: "permissionRequest", Variant: &permission, Subject: "toolName", Tests: agent.ToolName, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GatePermission, Exit2Blocks: true, FailureBlocks: true, Refusal: withholdIt, Output: onPermission,
	},
	{Name: "userPromptSubmitted", Timeout: defaultTimeout, Measured: true, Gate: verdict.GatePrompt, DecisionBlocks: true, Refusal: blockIt, Output: onPrompt},
	{Name: "userPromptTransformed", Timeout: defaultTimeout, Output: []agent.Member{{Name: "modifiedTransformedPrompt", Type: agent.String}}},
	{Name: "agentStop", Timeout: defaultTimeout, Measured: true, Gate: verdict.GateStop, DecisionBlocks: true, Refusal: blockIt, Output: onStop},
	{Name: "subagentStop", Timeout: defaultTimeout, Measured: true, Gate: verdict.GateStop, DecisionBlocks: true, Refusal: blockIt, Output: onSubagentStop},
	{Name: "subagentStart", Timeout: defaultTimeout, Subject: "agentName", Output: contextOnly},
	{Name: "sessionStart", Timeout: defaultTimeout, Measured: true, AtStart: true, Output: contextOnly},
	{Name: "sessionEnd", Timeout: defaultTimeout},
	{Name: "preCompact", Timeout: defaultTimeout, Subject: "trigger", Tests: agent.FixedValue},
	{Name: "errorOccurred", Timeout: defaultTimeout},
	{Name: "notification", Timeout: defaultTimeout, Subject: "notification_type", Tests: agent.FixedValue, Output: contextOnly},

	// SubagentStart and Notification keep the payload of the first dialect.
	{
		Name: "PreToolUse", With: "preToolUse", Variant: &snake, Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateTool, Exit2Blocks: true, FailureBlocks: true, Refusal: denyIt, Output: beforeCapitalTool, Specific: nested,
	},
	{
		Name: "PostToolUse", With: "postToolUse", Variant: &snake, Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateFeedback, DecisionBlocks: true, Refusal: blockIt, IfToolFails: "postToolUseFailure", Output: afterTool,
	},
	{
		Name: "PostToolUseFailure", With: "postToolUseFailure", Variant: &snake, Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateFeedback, Exit2Blocks: true, Output: contextOnly,
	},
	{
		Name: "PermissionRequest", With: "permissionRequest", Variant: &capitalPermission, Subject: "toolName", Tests: agent.ToolName, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GatePermission, Exit2Blocks: true, FailureBlocks: true, Refusal: withholdIt, Output: onPermission,
	},
	{
		Name: "UserPromptSubmit", With: "userPromptSubmitted", Variant: &snake, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GatePrompt, DecisionBlocks: true, Refusal: blockIt, Output: onPrompt,
	},
	{Name: "Stop", With: "agentStop", Variant: &snake, Timeout: defaultTimeout, Measured: true, Gate: verdict.GateStop, DecisionBlocks: true, Refusal: blockIt, Output: onStop},
	{
		Name: "SubagentStop", With: "subagentStop", Variant: &snake, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateStop, DecisionBlocks: true, Refusal: blockIt, Output: onSubagentStop,
	},
	{Name: "SubagentStart", With: "subagentStart", Timeout: defaultTimeout, Subject: "agentName", Output: contextOnly},
	{Name: "SessionStart", With: "sessionStart", Variant: &snake, Timeout: defaultTimeout, Measured: true, AtStart: true, Output: contextOnly},
	{Name: "SessionEnd", With: "sessionEnd", Variant: &snake, Timeout: defaultTimeout},
	{Name: "PreCompact", With: "preCompact", Variant: &snake, Timeout: defaultTimeout, Subject: "trigger", Tests: agent.FixedValue},
	{Name: "ErrorOccurred", With: "errorOccurred", Variant: &snake, Timeout: defaultTimeout},
	{Name: "Notification", With: "notification", Timeout: defaultTimeout, Subject: "notification_type", Tests: agent.FixedValue, Output: contextOnly},
}

var (
	allowOrBlock = []string{"allow", "block"}
	permissions  = []string{"allow", "deny", "ask"}

	contextOnly = []agent.Member{{Name: "additionalContext", Type: agent.String}}
	beforeTool  = []agent.Member{
		{Name: "permissionDecision", Type: agent.String, Values: permissions}, {Name: "permissionDecisionReason", Type: agent.String},
		{Name: "modifiedArgs", Type: agent.Any}, {Name: "additionalContext", Type: agent.String},
	}
	beforeCapitalTool = []agent.Member{
		{Name: "permissionDecision", Type: agent.String, Values: permissions}, {Name: "permissionDecisionReason", Type: agent.String},
		{Name: "modifiedArgs", Type: agent.Any}, {Name: "additionalContext", Type: agent.String},
		{Name: common.Specific, Type: agent.Object},
	}
	afterTool = []agent.Member{
		{Name: "decision", Type: agent.String, Values: allowOrBlock}, {Name: "reason", Type: agent.String},
		{Name: "additionalContext", Type: agent.String}, {Name: "modifiedResult", Type: agent.Object},
	}
	onPermission = []agent.Member{{Name: "behavior", Type: agent.String, Values: []string{"allow", "deny"}}, {Name: "message", Type: agent.String}, {Name: "interrupt", Type: agent.Bool}}
	onPrompt     = []agent.Member{
		{Name: "decision", Type: agent.String, Values: allowOrBlock}, {Name: "reason", Type: agent.String},
		{Name: "additionalContext", Type: agent.String}, {Name: "modifiedPrompt", Type: agent.String},
		{Name: "handled", Type: agent.Bool}, {Name: "responseContent", Type: agent.String},
	}
	onStop         = []agent.Member{{Name: "decision", Type: agent.String, Values: allowOrBlock}, {Name: "reason", Type: agent.String}}
	onSubagentStop = []agent.Member{
		{Name: "decision", Type: agent.String, Values: allowOrBlock}, {Name: "reason", Type: agent.String},
		{Name: "modifiedResponse", Type: agent.String},
	}
	// nested is the only hookSpecificOutput that it reads, that of PreToolUse.
	nested = []agent.Member{
		{Name: "permissionDecision", Type: agent.String, Values: permissions}, {Name: "permissionDecisionReason", Type: agent.String},
		{Name: "updatedInput", Type: agent.Object}, {Name: "additionalContext", Type: agent.String},
	}

	snake             = agent.Variant{Fields: &snakeFields, Tools: capitalTools, Samples: &snakeSamples}
	permission        = agent.Variant{Fields: &permissionFields, Samples: &permissionSamples}
	capitalPermission = agent.Variant{Fields: &permissionFields, Samples: &permissionSamples, Tools: capitalTools}
)

var (
	shellInput = []agent.Member{
		{Name: "command", Type: agent.String, Required: true}, {Name: "description", Type: agent.String},
		{Name: "mode", Type: agent.String}, {Name: "initial_wait", Type: agent.Number},
	}
	writeInput = []agent.Member{{Name: "path", Type: agent.String, Required: true}, {Name: "file_text", Type: agent.String, Required: true}}
	editInput  = []agent.Member{
		{Name: "path", Type: agent.String, Required: true}, {Name: "old_str", Type: agent.String},
		{Name: "new_str", Type: agent.String},
	}
	readInput = []agent.Member{{Name: "path", Type: agent.String, Required: true}, {Name: "view_range", Type: agent.Any}}
)

var tools = []agent.Tool{
	{Name: "bash", Input: shellInput}, {Name: "create", Input: writeInput}, {Name: "edit", Input: editInput}, {Name: "view", Input: readInput},
	{Name: "powershell", Input: shellInput}, {Name: "glob"}, {Name: "grep"}, {Name: "task"}, {Name: "web_fetch"},
}

// capitalTools have Claude Code's names, but Copilot's inputs.
var capitalTools = []agent.Tool{
	{Name: "Bash", Aliases: []string{"bash"}, Input: shellInput}, {Name: "Write", Aliases: []string{"create"}, Input: writeInput},
	{Name: "Edit", Aliases: []string{"edit"}, Input: editInput}, {Name: "Read", Aliases: []string{"view"}, Input: readInput},
	{Name: "Glob", Aliases: []string{"glob"}}, {Name: "Grep", Aliases: []string{"grep"}}, {Name: "Agent", Aliases: []string{"task", "Task"}},
}
