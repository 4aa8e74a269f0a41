package claude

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
		Gate: verdict.GateTool, Exit2Blocks: true, DecisionBlocks: true, OnFailure: true, Halt: agent.HaltAfter,
		Specific: []agent.Member{
			{Name: "permissionDecision", Type: agent.String, Values: []string{"allow", "deny", "ask", "defer"}},
			{Name: "permissionDecisionReason", Type: agent.String},
			{Name: "updatedInput", Type: agent.Object},
			{Name: "additionalContext", Type: agent.String},
		},
	},
	{
		Name: "PostToolUse", Subject: "tool_name", Tests: agent.ToolName, IfToolFails: "PostToolUseFailure", Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateFeedback, Exit2Blocks: true, DecisionBlocks: true, OnFailure: true, Halt: agent.HaltInstead,
		Specific: []agent.Member{
			{Name: "additionalContext", Type: agent.String},
			{Name: "classifierContext", Type: agent.String},
			{Name: "updatedToolOutput", Type: agent.Any},
			{Name: "updatedMCPToolOutput", Type: agent.Any},
		},
	},
	{
		Name: "PostToolUseFailure", Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateFeedback, Exit2Blocks: true, DecisionBlocks: true, OnFailure: true, Specific: contextOnly,
	},
	{
		Name: "PermissionRequest", Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GatePermission, OnFailure: true,
		Specific: []agent.Member{{Name: "decision", Type: agent.Object, Required: true, Members: []agent.Member{
			{Name: "behavior", Type: agent.String, Required: true, Values: []string{"allow", "deny"}},
			{Name: "updatedInput", Type: agent.Object, When: "allow"},
			{Name: "updatedPermissions", Type: agent.Objects, When: "allow"},
			{Name: "message", Type: agent.String, When: "deny"},
			{Name: "interrupt", Type: agent.Bool, When: "deny"},
		}}},
	},
	{
		Name: "PermissionDenied", Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout,
		Specific: []agent.Member{{Name: "retry", Type: agent.Bool}},
	},
	{
		Name: "UserPromptSubmit", Timeout: 30 * time.Second, Measured: true,
		Gate: verdict.GatePrompt, Exit2Blocks: true, DecisionBlocks: true, OnFailure: true, Halt: agent.HaltBlocks, Plain: agent.PlainContext,
		Specific: []agent.Member{
			{Name: "additionalContext", Type: agent.String},
			{Name: "sessionTitle", Type: agent.String},
			{Name: "suppressOriginalPrompt", Type: agent.Bool},
		},
	},
	{
		Name: "PostToolBatch", Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateStep, Step: "the next model request",
		Exit2Blocks: true, DecisionBlocks: true, OnFailure: true, Halt: agent.HaltBlocks, Specific: contextOnly,
	},
	{
		Name: "Stop", Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateStop, Exit2Blocks: true, DecisionBlocks: true, ContextBlocks: true, SparesMissingScript: true,
		Halt: agent.HaltLetsStop, Specific: contextOnly,
	},
	{
		Name: "TeammateIdle", Timeout: defaultTimeout,
		Gate: verdict.GateStop, Exit2Blocks: true, DecisionBlocks: true, SparesMissingScript: true, Halt: agent.HaltLetsStop,
	},
	{
		Name: "TaskCreated", Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateStep, Step: "the new task", Exit2Blocks: true, DecisionBlocks: true, OnFailure: true,
	},
	{
		Name: "TaskCompleted", Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateStep, Step: "the task's completion", Exit2Blocks: true, DecisionBlocks: true, SparesMissingScript: true,
	},
	{
		Name: "UserPromptExpansion", Subject: "command_name", Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GatePrompt, Exit2Blocks: true, DecisionBlocks: true, OnFailure: true, Halt: agent.HaltBlocks, Plain: agent.PlainContext,
		Specific: []agent.Member{{Name: "additionalContext", Type: agent.String}, {Name: "suppressOriginalPrompt", Type: agent.Bool}},
	},
	{Name: "SubagentStart", Subject: "agent_type", Timeout: defaultTimeout, Measured: true, Specific: contextOnly},
	{
		Name: "SubagentStop", InSubagent: "Stop", Subject: "agent_type", Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateStop, Exit2Blocks: true, DecisionBlocks: true, ContextBlocks: true, SparesMissingScript: true,
		Halt: agent.HaltLetsStop, Specific: contextOnly,
	},
	{
		Name: "PreCompact", Values: "manual auto", Subject: "trigger", Tests: agent.FixedValue, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateStep, Step: "the compaction", Exit2Blocks: true, DecisionBlocks: true, OnFailure: true, Plain: agent.PlainContext,
	},
	{Name: "PostCompact", Subject: "trigger", Tests: agent.FixedValue, Timeout: defaultTimeout},
	{
		Name: "PreModelSwitch", PresenceCounts: true, Subject: "to_model", Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateStep, Step: "the model switch", Exit2Blocks: true, DecisionBlocks: true, TimeoutBlocks: true, OnFailure: true,
		Specific: []agent.Member{
			{Name: "permissionDecision", Type: agent.String, Values: []string{"allow", "deny", "ask"}},
			{Name: "permissionDecisionReason", Type: agent.String},
		},
	},
	{Name: "PostModelSwitch", Subject: "to_model", Timeout: defaultTimeout, Plain: agent.PlainContext, Specific: contextOnly},
	{
		Name: "Elicitation", Subject: "mcp_server_name", Timeout: defaultTimeout,
		Gate: verdict.GateStep, Step: "the server's request", Exit2Blocks: true, DecisionBlocks: true, OnFailure: true, Specific: elicitation,
	},
	{
		Name: "ElicitationResult", Subject: "mcp_server_name", Timeout: defaultTimeout,
		Gate: verdict.GateStep, Step: "the user's answer", Exit2Blocks: true, DecisionBlocks: true, OnFailure: true, Specific: elicitation,
	},
	{
		Name: "ConfigChange", Subject: "source", Tests: agent.FixedValue, Timeout: defaultTimeout,
		Gate: verdict.GateStep, Step: "the settings change", Exit2Blocks: true, DecisionBlocks: true, OnFailure: true,
	},
	{
		Name: "WorktreeCreate", PresenceCounts: true, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateStep, Step: "the new worktree", Exit2Blocks: true, FailureBlocks: true, TimeoutBlocks: true, Plain: agent.PlainPath,
		Specific: []agent.Member{{Name: "worktreePath", Type: agent.String, Required: true}},
	},
	{
		Name: "WorktreeRemove", PresenceCounts: true, Timeout: defaultTimeout,
		Gate: verdict.GateStep, Step: "the worktree's removal", Exit2Blocks: true, FailureBlocks: true, TimeoutBlocks: true,
	},
	{
		Name: "SessionStart", AtStart: true, GetsEnvFile: true, Values: "startup resume clear compact", Subject: "source", Tests: agent.FixedValue, Timeout: defaultTimeout, Measured: true, Plain: agent.PlainContext,
		Specific: []agent.Member{
			{Name: "additionalContext", Type: agent.String},
			{Name: "initialUserMessage", Type: agent.String},
			{Name: "sessionTitle", Type: agent.String},
			{Name: "watchPaths", Type: agent.Strings},
			{Name: "reloadSkills", Type: agent.Bool},
		},
	},
	{Name: "SessionEnd", Subject: "reason", Tests: agent.FixedValue, Timeout: 1500 * time.Millisecond},
	{Name: "Setup", AtStart: true, GetsEnvFile: true, Subject: "trigger", Tests: agent.FixedValue, Timeout: defaultTimeout, Specific: contextOnly},
	{Name: "Notification", Values: "permission_prompt idle_prompt auth_success elicitation_dialog", Subject: "notification_type", Tests: agent.FixedValue, Timeout: defaultTimeout, Specific: contextOnly},
	{Name: "StopFailure", Subject: "error", Tests: agent.FixedValue, Timeout: defaultTimeout},
	{Name: "InstructionsLoaded", Subject: "load_reason", Tests: agent.FixedValue, Timeout: defaultTimeout},
	{Name: "DirectoryAdded", Subject: "source", Tests: agent.FixedValue, Timeout: defaultTimeout},
	{Name: "FileChanged", PresenceCounts: true, GetsEnvFile: true, Subject: "file_path", Tests: agent.FileName, Timeout: defaultTimeout, Specific: watchPaths},
	{Name: "CwdChanged", PresenceCounts: true, GetsEnvFile: true, Timeout: defaultTimeout, Specific: watchPaths},
	{Name: "Interrupt", Timeout: defaultTimeout},
	{
		Name: "PreSkillShellCommand", Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout, Measured: true,
		Gate: verdict.GateTool, Exit2Blocks: true, DecisionBlocks: true, OnlyRefuses: true, OnFailure: true,
		Specific: []agent.Member{
			{Name: "permissionDecision", Type: agent.String, Values: []string{"allow", "deny", "ask", "defer"}},
			{Name: "permissionDecisionReason", Type: agent.String},
			{Name: "updatedInput", Type: agent.Object},
		},
	},
	{Name: "MessageDisplay", PresenceCounts: true, Timeout: 10 * time.Second, Specific: []agent.Member{{Name: "displayContent", Type: agent.String}}},
}

var (
	watchPaths  = []agent.Member{{Name: "watchPaths", Type: agent.Strings}}
	elicitation = []agent.Member{
		{Name: "action", Type: agent.String, Values: []string{"accept", "decline", "cancel"}},
		{Name: "content", Type: agent.Object},
	}
)

var output = []agent.Member{
	{Name: "terminalSequence", Type: agent.String},
	{Name: "continue", Type: agent.Bool},
	{Name: "stopReason", Type: agent.String},
	{Name: "suppressOutput", Type: agent.Bool},
	{Name: "systemMessage", Type: agent.String},
	{Name: "decision", Type: agent.String, Values: []string{"approve", "block"}},
	{Name: "reason", Type: agent.String},
	{Name: common.Specific, Type: agent.Object},
}

var contextOnly = []agent.Member{{Name: "additionalContext", Type: agent.String}}
