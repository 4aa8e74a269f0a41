package host

import "time"

// Claude is Claude Code.
var Claude = Host{
	Name:           "claude",
	Title:          "Claude Code",
	Version:        "2.1.328",
	ProjectDirVar:  "CLAUDE_PROJECT_DIR",
	PrefixVar:      "CLAUDE_CODE_SHELL_PREFIX",
	Sockets:        true,
	FinalNewline:   true,
	GitBash:        true,
	Dialect:        Lenient,
	OnFailureSince: "2.1.295",
	FirmExit2Since: "2.1.214",
	Early:          "2.1.200",
	Tools:          claudeTools,
	samples:        &claudeSamples,
	Output: []Member{
		{Name: "continue", Type: Bool},
		{Name: "stopReason", Type: String},
		{Name: "suppressOutput", Type: Bool},
		{Name: "systemMessage", Type: String},
		{Name: "terminalSequence", Type: String},
		{Name: "decision", Type: String, Values: []string{"approve", "block"}},
		{Name: "reason", Type: String},
		{Name: "hookSpecificOutput", Type: Object},
	},
	Events: []Event{
		{
			Name: "PreToolUse", Subject: "tool_name", Timeout: defaultTimeout, Measured: true, HeldBlocks: true, MisnamedBlocks: true,
			Gate: GateTool, Exit2Blocks: true, DecisionBlocks: true, OnFailure: true, Halt: HaltAfter,
			Specific: []Member{
				{Name: "permissionDecision", Type: String, Values: []string{"allow", "deny", "ask", "defer"}},
				{Name: "permissionDecisionReason", Type: String},
				{Name: "updatedInput", Type: Object},
				{Name: "additionalContext", Type: String},
			},
		},
		{
			Name: "PostToolUse", Subject: "tool_name", Timeout: defaultTimeout, Measured: true,
			Gate: GateFeedback, Exit2Blocks: true, DecisionBlocks: true, OnFailure: true, Halt: HaltInstead,
			Specific: []Member{
				{Name: "additionalContext", Type: String},
				{Name: "classifierContext", Type: String},
				{Name: "updatedToolOutput", Type: Any},
				{Name: "updatedMCPToolOutput", Type: Any},
			},
		},
		{
			Name: "PostToolUseFailure", Subject: "tool_name", Timeout: defaultTimeout, Measured: true,
			Gate: GateFeedback, Exit2Blocks: true, DecisionBlocks: true, OnFailure: true, Specific: contextOnly,
		},
		{
			Name: "PermissionRequest", Subject: "tool_name", Timeout: defaultTimeout, Measured: true,
			Gate: GatePermission, OnFailure: true,
			Specific: []Member{{Name: "decision", Type: Object, Required: true, Members: []Member{
				{Name: "behavior", Type: String, Required: true, Values: []string{"allow", "deny"}},
				{Name: "updatedInput", Type: Object, When: "allow"},
				{Name: "updatedPermissions", Type: Objects, When: "allow"},
				{Name: "message", Type: String, When: "deny"},
				{Name: "interrupt", Type: Bool, When: "deny"},
			}}},
		},
		{
			Name: "PermissionDenied", Subject: "tool_name", Timeout: defaultTimeout,
			Specific: []Member{{Name: "retry", Type: Bool}},
		},
		{
			Name: "UserPromptSubmit", Timeout: 30 * time.Second, Measured: true,
			Gate: GatePrompt, Exit2Blocks: true, DecisionBlocks: true, OnFailure: true, Halt: HaltBlocks, Plain: PlainContext,
			Specific: []Member{
				{Name: "additionalContext", Type: String},
				{Name: "sessionTitle", Type: String},
				{Name: "suppressOriginalPrompt", Type: Bool},
			},
		},
		{
			Name: "PostToolBatch", Timeout: defaultTimeout, Measured: true, HeldBlocks: true,
			Gate: GateStep, Step: "the next model request",
			Exit2Blocks: true, DecisionBlocks: true, OnFailure: true, Halt: HaltBlocks, Specific: contextOnly,
		},
		{
			Name: "Stop", Timeout: defaultTimeout, Measured: true,
			Gate: GateStop, Exit2Blocks: true, DecisionBlocks: true, ContextBlocks: true, SparesMissingScript: true,
			Halt: HaltLetsStop, Specific: contextOnly,
		},
		{
			Name: "TeammateIdle", Timeout: defaultTimeout,
			Gate: GateStop, Exit2Blocks: true, DecisionBlocks: true, SparesMissingScript: true, Halt: HaltLetsStop,
		},
		{
			Name: "TaskCreated", Timeout: defaultTimeout, Measured: true, HeldBlocks: true,
			Gate: GateStep, Step: "the new task", Exit2Blocks: true, DecisionBlocks: true, OnFailure: true,
		},
		{
			Name: "TaskCompleted", Timeout: defaultTimeout, Measured: true,
			Gate: GateStep, Step: "the task's completion", Exit2Blocks: true, DecisionBlocks: true, SparesMissingScript: true,
		},
		{
			Name: "UserPromptExpansion", Subject: "command_name", Timeout: defaultTimeout, Measured: true,
			Gate: GatePrompt, Exit2Blocks: true, DecisionBlocks: true, OnFailure: true, Halt: HaltBlocks, Plain: PlainContext,
			Specific: []Member{{Name: "additionalContext", Type: String}, {Name: "suppressOriginalPrompt", Type: Bool}},
		},
		{Name: "SubagentStart", Subject: "agent_type", Timeout: defaultTimeout, Measured: true, Specific: contextOnly},
		{
			Name: "SubagentStop", Subject: "agent_type", Timeout: defaultTimeout, Measured: true,
			Gate: GateStop, Exit2Blocks: true, DecisionBlocks: true, ContextBlocks: true, SparesMissingScript: true,
			Halt: HaltLetsStop, Specific: contextOnly,
		},
		{
			Name: "PreCompact", Subject: "trigger", Timeout: defaultTimeout, Measured: true, HeldBlocks: true, MisnamedBlocks: true,
			Gate: GateStep, Step: "the compaction", Exit2Blocks: true, DecisionBlocks: true, OnFailure: true, Plain: PlainContext,
		},
		{Name: "PostCompact", Subject: "trigger", Timeout: defaultTimeout},
		{
			Name: "PreModelSwitch", Subject: "to_model", Timeout: defaultTimeout, Measured: true,
			Gate: GateStep, Step: "the model switch", Exit2Blocks: true, DecisionBlocks: true, TimeoutBlocks: true, OnFailure: true,
			Specific: []Member{
				{Name: "permissionDecision", Type: String, Values: []string{"allow", "deny", "ask"}},
				{Name: "permissionDecisionReason", Type: String},
			},
		},
		{Name: "PostModelSwitch", Subject: "to_model", Timeout: defaultTimeout, Plain: PlainContext, Specific: contextOnly},
		{
			Name: "Elicitation", Subject: "mcp_server_name", Timeout: defaultTimeout,
			Gate: GateStep, Step: "the server's request", Exit2Blocks: true, DecisionBlocks: true, OnFailure: true, Specific: elicitation,
		},
		{
			Name: "ElicitationResult", Subject: "mcp_server_name", Timeout: defaultTimeout,
			Gate: GateStep, Step: "the user's answer", Exit2Blocks: true, DecisionBlocks: true, OnFailure: true, Specific: elicitation,
		},
		{
			Name: "ConfigChange", Subject: "source", Timeout: defaultTimeout,
			Gate: GateStep, Step: "the settings change", Exit2Blocks: true, DecisionBlocks: true, OnFailure: true,
			ExemptSource: "policy_settings",
		},
		{
			Name: "WorktreeCreate", Timeout: defaultTimeout, Measured: true,
			Gate: GateStep, Step: "the new worktree", Exit2Blocks: true, FailureBlocks: true, TimeoutBlocks: true, Plain: PlainPath,
			Specific: []Member{{Name: "worktreePath", Type: String, Required: true}},
		},
		{
			Name: "WorktreeRemove", Timeout: defaultTimeout,
			Gate: GateStep, Step: "the worktree's removal", Exit2Blocks: true, FailureBlocks: true, TimeoutBlocks: true,
		},
		{
			Name: "SessionStart", Subject: "source", Timeout: defaultTimeout, Measured: true, Plain: PlainContext,
			Specific: []Member{
				{Name: "additionalContext", Type: String},
				{Name: "initialUserMessage", Type: String},
				{Name: "sessionTitle", Type: String},
				{Name: "watchPaths", Type: Strings},
				{Name: "reloadSkills", Type: Bool},
			},
		},
		{Name: "SessionEnd", Subject: "reason", Timeout: 1500 * time.Millisecond},
		{Name: "Setup", Subject: "trigger", Timeout: defaultTimeout, Specific: contextOnly},
		{Name: "Notification", Subject: "notification_type", Timeout: defaultTimeout, Specific: contextOnly},
		{Name: "StopFailure", Subject: "error", NarrowLists: true, Timeout: defaultTimeout},
		{Name: "InstructionsLoaded", Subject: "load_reason", Timeout: defaultTimeout},
		{Name: "DirectoryAdded", Subject: "source", Timeout: defaultTimeout},
		{Name: "FileChanged", Subject: "file_path", NarrowLists: true, Timeout: defaultTimeout, Specific: watchPaths},
		{Name: "CwdChanged", Timeout: defaultTimeout, Specific: watchPaths},
		{Name: "MessageDisplay", Timeout: defaultTimeout, Specific: []Member{{Name: "displayContent", Type: String}}},
	},
}

var (
	contextOnly = []Member{{Name: "additionalContext", Type: String}}
	watchPaths  = []Member{{Name: "watchPaths", Type: Strings}}
	elicitation = []Member{
		{Name: "action", Type: String, Values: []string{"accept", "decline", "cancel"}},
		{Name: "content", Type: Object},
	}
)
