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
		Refusal: denyIt, Output: []agent.Member{
			{Name: permission, Type: agent.String, Values: mayAsk}, {Name: toUser, Type: agent.String}, {Name: toAgent, Type: agent.String},
			{Name: "updated_input", Type: agent.Object}, {Name: common.Specific, Type: agent.Object},
		},
		Specific: []agent.Member{
			{Name: "permissionDecision", Type: agent.String}, {Name: "permissionDecisionReason", Type: agent.String},
			{Name: "updatedInput", Type: agent.Object},
		},
	},
	{
		Name: "beforeShellExecution", With: "preToolUse", Tool: "Shell", Variant: &bare, Subject: "command", Timeout: defaultTimeout,
		Gate: verdict.GateTool, Exit2Blocks: true, OnFailure: true, Refusal: denyIt, Output: asking,
	},
	{
		Name: "beforeMCPExecution", Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout,
		Gate: verdict.GateTool, Exit2Blocks: true, OnFailure: true, Refusal: denyIt, Output: asking,
	},
	{
		Name: "beforeReadFile", With: "preToolUse", Tool: "Read", Variant: &bare, Timeout: defaultTimeout,
		Gate: verdict.GateTool, Exit2Blocks: true, OnFailure: true, Refusal: denyIt, Output: deciding,
	},
	{
		Name: "beforeTabFileRead", Tool: "TabRead", Variant: &bare, Timeout: defaultTimeout,
		Gate: verdict.GateTool, Exit2Blocks: true, OnFailure: true, Refusal: denyIt, Output: []agent.Member{{Name: permission, Type: agent.String, Values: yesOrNo}},
	},
	{
		Name: "subagentStart", Subject: "subagent_type", Timeout: defaultTimeout,
		Gate: verdict.GateStep, Step: "the subagent", Exit2Blocks: true, OnFailure: true, Refusal: denyIt, Output: deciding,
	},
	{
		Name: "beforeSubmitPrompt", Timeout: defaultTimeout, Gate: verdict.GatePrompt, Exit2Blocks: true, OnFailure: true, Halt: agent.HaltBlocks,
		Refusal: `{"continue":false,"user_message":"why"}`, Output: []agent.Member{{Name: "continue", Type: agent.Bool}, {Name: toUser, Type: agent.String}},
	},
	{Name: "stop", Timeout: defaultTimeout, Gate: verdict.GateStop, Refusal: followUp, Output: followingUp},
	{Name: "subagentStop", Subject: "subagent_type", Timeout: defaultTimeout, Gate: verdict.GateStop, Refusal: followUp, Output: followingUp},
	{
		Name: "sessionStart", AtStart: true, Timeout: defaultTimeout,
		Output: []agent.Member{{Name: context, Type: agent.String}, {Name: "env", Type: agent.Object}, {Name: common.Specific, Type: agent.Object}}, Specific: contextOnly,
	},
	{
		Name: "postToolUse", IfToolFails: "postToolUseFailure", Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout, Gate: verdict.GateFeedback,
		Output: []agent.Member{{Name: context, Type: agent.String}, {Name: "updated_mcp_tool_output", Type: agent.Any}, {Name: common.Specific, Type: agent.Object}}, Specific: contextOnly,
	},
	{Name: "postToolUseFailure", Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout},
	{Name: "afterShellExecution", With: "postToolUse", Tool: "Shell", Variant: &bare, Subject: "command", Timeout: defaultTimeout},
	{Name: "afterMCPExecution", Subject: "tool_name", Tests: agent.ToolName, Timeout: defaultTimeout},
	{Name: "afterFileEdit", With: "postToolUse", Tool: "Write", Variant: &bare, Timeout: defaultTimeout},
	{Name: "afterTabFileEdit", Tool: "TabWrite", Variant: &bare, Timeout: defaultTimeout},
	{Name: "afterAgentResponse", Timeout: defaultTimeout},
	{Name: "afterAgentThought", Timeout: defaultTimeout},
	{Name: "preCompact", Timeout: defaultTimeout, Output: []agent.Member{{Name: toUser, Type: agent.String}}},
	{Name: "sessionEnd", Timeout: defaultTimeout},
	{Name: "workspaceOpen", Timeout: defaultTimeout},
}

const followUp = `{"followup_message":"what to do next"}`

// The fields of an answer.
const permission, toUser, toAgent, context = "permission", "user_message", "agent_message", "additional_context"

var (
	mayAsk      = []string{"allow", "deny", "ask"}
	yesOrNo     = []string{"allow", "deny"}
	asking      = []agent.Member{{Name: permission, Type: agent.String, Values: mayAsk}, {Name: toUser, Type: agent.String}, {Name: toAgent, Type: agent.String}}
	deciding    = []agent.Member{{Name: permission, Type: agent.String, Values: yesOrNo}, {Name: toUser, Type: agent.String}}
	followingUp = []agent.Member{
		{Name: "followup_message", Type: agent.String}, {Name: "decision", Type: agent.String},
		{Name: "reason", Type: agent.String},
	}
)

var tools = []agent.Tool{{Name: "Shell"}, {Name: "Write"}, {Name: "Read"}, {Name: "Grep"}, {Name: "Delete"}, {Name: "Task"}}

var contextOnly = []agent.Member{{Name: "additionalContext", Type: agent.String}}
