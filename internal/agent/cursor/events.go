package cursor

import (
	"time"

	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/verdict"
)

const (
	// The documentation gives no default.
	defaultTimeout = time.Minute
	denyIt         = `{"permission":"deny","user_message":"why","agent_message":"why"}`
)

var bare = agent.Variant{Fields: &bareFields}

var events = []agent.Event{
	{
		Name: "preToolUse", Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout, Gate: verdict.GateTool, Exit2Blocks: true, OnFailure: true,
		Refusal: denyIt, Output: []agent.Member{mayAsk, toUser, toAgent, {Name: "updated_input", Type: agent.Object}, {Name: common.Specific, Type: agent.Object}},
		Specific: []agent.Member{
			{Name: "permissionDecision", Type: agent.String}, {Name: "permissionDecisionReason", Type: agent.String},
			{Name: "updatedInput", Type: agent.Object},
		},
	},
	{
		Name: "beforeShellExecution", With: "preToolUse", Tool: "Shell", Variant: &bare, Subject: "command", Timeout: defaultTimeout,
		Gate: verdict.GateTool, Exit2Blocks: true, OnFailure: true, Refusal: denyIt, Output: []agent.Member{mayAsk, toUser, toAgent},
	},
	{
		Name: "beforeMCPExecution", Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout,
		Gate: verdict.GateTool, Exit2Blocks: true, OnFailure: true, Refusal: denyIt, Output: []agent.Member{mayAsk, toUser, toAgent},
	},
	{
		Name: "beforeReadFile", With: "preToolUse", Tool: "Read", Variant: &bare, Timeout: defaultTimeout,
		Gate: verdict.GateTool, Exit2Blocks: true, OnFailure: true, Refusal: denyIt, Output: []agent.Member{yesOrNo, toUser},
	},
	{
		Name: "beforeTabFileRead", Tool: "TabRead", Variant: &bare, Timeout: defaultTimeout,
		Gate: verdict.GateTool, Exit2Blocks: true, OnFailure: true, Refusal: denyIt, Output: []agent.Member{yesOrNo},
	},
	{
		Name: "subagentStart", Subject: "subagent_type", Timeout: defaultTimeout,
		Gate: verdict.GateStep, Step: "the subagent", Exit2Blocks: true, OnFailure: true, Refusal: denyIt, Output: []agent.Member{yesOrNo, toUser},
	},
	{
		Name: "beforeSubmitPrompt", Timeout: defaultTimeout, Gate: verdict.GatePrompt, Exit2Blocks: true, OnFailure: true, Halt: agent.HaltBlocks,
		Refusal: `{"continue":false,"user_message":"why"}`, Output: []agent.Member{{Name: "continue", Type: agent.Bool}, toUser},
	},
	{Name: "stop", Timeout: defaultTimeout, Gate: verdict.GateStop, Refusal: followUp, Output: followingUp},
	{Name: "subagentStop", Subject: "subagent_type", Timeout: defaultTimeout, Gate: verdict.GateStop, Refusal: followUp, Output: followingUp},
	{Name: "sessionStart", AtStart: true, Timeout: defaultTimeout, Output: []agent.Member{context, {Name: "env", Type: agent.Object}, specific}, Specific: contextOnly},
	{
		Name: "postToolUse", IfToolFails: "postToolUseFailure", Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout, Gate: verdict.GateFeedback,
		Output: []agent.Member{context, {Name: "updated_mcp_tool_output", Type: agent.Any}, specific}, Specific: contextOnly,
	},
	{Name: "postToolUseFailure", Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout},
	{Name: "afterShellExecution", With: "postToolUse", Tool: "Shell", Variant: &bare, Subject: "command", Timeout: defaultTimeout},
	{Name: "afterMCPExecution", Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout},
	{Name: "afterFileEdit", With: "postToolUse", Tool: "Write", Variant: &bare, Timeout: defaultTimeout},
	{Name: "afterTabFileEdit", Tool: "TabWrite", Variant: &bare, Timeout: defaultTimeout},
	{Name: "afterAgentResponse", Timeout: defaultTimeout},
	{Name: "afterAgentThought", Timeout: defaultTimeout},
	{Name: "preCompact", Timeout: defaultTimeout, Output: []agent.Member{toUser}},
	{Name: "sessionEnd", Timeout: defaultTimeout},
	{Name: "workspaceOpen", Timeout: defaultTimeout},
}

const followUp = `{"followup_message":"what to do next"}`

var (
	mayAsk      = agent.Member{Name: "permission", Type: agent.String, Values: []string{"allow", "deny", "ask"}}
	yesOrNo     = agent.Member{Name: "permission", Type: agent.String, Values: []string{"allow", "deny"}}
	toUser      = agent.Member{Name: "user_message", Type: agent.String}
	toAgent     = agent.Member{Name: "agent_message", Type: agent.String}
	context     = agent.Member{Name: "additional_context", Type: agent.String}
	specific    = agent.Member{Name: common.Specific, Type: agent.Object}
	followingUp = []agent.Member{
		{Name: "followup_message", Type: agent.String}, {Name: "decision", Type: agent.String},
		{Name: "reason", Type: agent.String},
	}
)

var tools = []agent.Tool{{Name: "Shell"}, {Name: "Write"}, {Name: "Read"}, {Name: "Grep"}, {Name: "Delete"}, {Name: "Task"}}

var contextOnly = []agent.Member{{Name: "additionalContext", Type: agent.String}}
