package host

import "time"

// Codex is OpenAI's Codex CLI.
var Codex = Host{
	Name:       "codex",
	Title:      "Codex",
	Version:    "0.169.0",
	LoginShell: true,
	Dialect:    Strict,
	Tools:      codexTools,
	samples:    &codexSamples,
	Output: []Member{
		{Name: "continue", Type: Bool},
		{Name: "stopReason", Type: String},
		{Name: "suppressOutput", Type: Bool},
		{Name: "systemMessage", Type: String},
		{Name: "decision", Type: String, Values: []string{"approve", "block"}},
		{Name: "reason", Type: String},
		{Name: "hookSpecificOutput", Type: Object},
	},
	Events: []Event{
		{
			Name: "PreToolUse", Subject: "tool_name", Timeout: defaultTimeout, Measured: true,
			Gate: GateTool, Exit2Blocks: true, DecisionBlocks: true,
			Specific: []Member{
				{Name: "permissionDecision", Type: String, Values: []string{"allow", "deny", "ask"}},
				{Name: "permissionDecisionReason", Type: String},
				{Name: "updatedInput", Type: Any},
				{Name: "additionalContext", Type: String},
			},
			Unsupported: []string{"continue", "stopReason", "suppressOutput"},
		},
		{
			Name: "PostToolUse", Subject: "tool_name", Timeout: defaultTimeout, Measured: true,
			Gate: GateFeedback, Exit2Blocks: true, DecisionBlocks: true, Halt: HaltBlocks,
			Specific:    []Member{{Name: "additionalContext", Type: String}, {Name: "updatedMCPToolOutput", Type: Any}},
			Unsupported: []string{"suppressOutput", "hookSpecificOutput.updatedMCPToolOutput"},
		},
		{
			Name: "PermissionRequest", Subject: "tool_name", Timeout: defaultTimeout, Measured: true,
			Gate: GatePermission, Exit2Blocks: true,
			Specific: []Member{{Name: "decision", Type: Object, Members: []Member{
				{Name: "behavior", Type: String, Required: true, Values: []string{"allow", "deny"}},
				{Name: "updatedInput", Type: Any},
				{Name: "updatedPermissions", Type: Any},
				{Name: "message", Type: String},
				{Name: "interrupt", Type: Bool},
			}}},
			Unsupported: []string{
				"continue", "stopReason", "suppressOutput", "hookSpecificOutput.decision.updatedInput",
				"hookSpecificOutput.decision.updatedPermissions", "hookSpecificOutput.decision.interrupt",
			},
		},
		{
			Name: "UserPromptSubmit", Timeout: defaultTimeout, Measured: true,
			Gate: GatePrompt, Exit2Blocks: true, DecisionBlocks: true, Halt: HaltInstead, Plain: PlainContext, Specific: contextOnly,
		},
		{
			Name: "Stop", Timeout: defaultTimeout, Measured: true,
			Gate: GateStop, Exit2Blocks: true, DecisionBlocks: true, Halt: HaltLetsStop, Plain: PlainError,
		},
		{Name: "SubagentStart", Subject: "agent_type", Timeout: defaultTimeout, Measured: true, Plain: PlainContext, Specific: contextOnly},
		{
			Name: "SubagentStop", Subject: "agent_type", Timeout: defaultTimeout, Measured: true,
			Gate: GateStop, Exit2Blocks: true, DecisionBlocks: true, Halt: HaltLetsStop, Plain: PlainError,
		},
		{Name: "PreCompact", Subject: "trigger", Timeout: defaultTimeout, Measured: true, Halt: HaltInstead},
		{Name: "PostCompact", Subject: "trigger", Timeout: defaultTimeout, Measured: true, Halt: HaltInstead},
		{
			Name: "SessionStart", Subject: "source", Timeout: defaultTimeout, Measured: true,
			Halt: HaltInstead, Plain: PlainContext, Specific: contextOnly,
		},
		{Name: "SessionEnd", Subject: "reason", Timeout: time.Second, Plain: PlainUnread},
		{
			Name: "Interrupt", Timeout: time.Second, Measured: true,
			Plain: PlainError, Output: []Member{{Name: "systemMessage", Type: String}},
		},
		{Name: "PreModelRequest", Timeout: defaultTimeout, Measured: true, Plain: PlainUnread},
		{Name: "PostModelRequest", Timeout: defaultTimeout, Measured: true, Plain: PlainUnread},
	},
}
