package copilot

import (
	"strings"
	"time"

	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/verdict"
)

const (
	defaultTimeout = 30 * time.Second
	blockIt        = `{"decision":"block","reason":"why"}`
)

var events = withCapitals([]agent.Event{
	{
		Name: "preToolUse", Subject: "toolName", Tests: agent.ToolName, Gate: verdict.GateTool, Exit2Blocks: true, FailureBlocks: true,
		Refusal: `{"permissionDecision":"deny","permissionDecisionReason":"why"}`,
		Output: []agent.Member{
			{Name: "permissionDecision", Type: agent.String, Values: []string{"allow", "deny", "ask"}}, {Name: "permissionDecisionReason", Type: agent.String},
			{Name: "modifiedArgs", Type: agent.Any}, context,
		},
	},
	{
		Name: "postToolUse", IfToolFails: "postToolUseFailure", Subject: "toolName", Tests: agent.ToolName, Gate: verdict.GateFeedback, DecisionBlocks: true, Refusal: blockIt,
		Output: []agent.Member{decision, reason, context, {Name: "modifiedResult", Type: agent.Object}},
	},
	{Name: "postToolUseFailure", Subject: "toolName", Tests: agent.ToolName, Gate: verdict.GateFeedback, Exit2Blocks: true, Output: common.ContextOnly},
	{
		Name: "permissionRequest", Subject: "toolName", Tests: agent.ToolName, Gate: verdict.GatePermission, Exit2Blocks: true, FailureBlocks: true,
		Refusal: `{"behavior":"deny","message":"why"}`, Variant: &agent.Variant{Fields: &permissionFields, Samples: &permissionSamples},
		Output: []agent.Member{{Name: "behavior", Type: agent.String, Values: []string{"allow", "deny"}}, {Name: "message", Type: agent.String}, {Name: "interrupt", Type: agent.Bool}},
	},
	{
		Name: "userPromptSubmitted", Gate: verdict.GatePrompt, DecisionBlocks: true, Refusal: blockIt,
		Output: []agent.Member{decision, reason, context, {Name: "modifiedPrompt", Type: agent.String}},
	},
	{Name: "userPromptTransformed", Output: []agent.Member{{Name: "modifiedTransformedPrompt", Type: agent.String}}},
	{Name: "agentStop", Gate: verdict.GateStop, DecisionBlocks: true, Refusal: blockIt, Output: []agent.Member{decision, reason}},
	{Name: "subagentStop", Gate: verdict.GateStop, DecisionBlocks: true, Refusal: blockIt, Output: []agent.Member{decision, reason, {Name: "modifiedResponse", Type: agent.String}}},
	{Name: "subagentStart", Subject: "agentName", Output: common.ContextOnly},
	{Name: "sessionStart", AtStart: true, Output: common.ContextOnly},
	{Name: "sessionEnd"},
	{Name: "preCompact", Subject: "trigger", Tests: agent.FixedValue},
	{Name: "errorOccurred"},
	{Name: "notification", Subject: "notification_type", Tests: agent.FixedValue, Output: common.ContextOnly},
})

var (
	decision = agent.Member{Name: "decision", Type: agent.String, Values: []string{"allow", "block"}}
	reason   = agent.Member{Name: "reason", Type: agent.String}
	context  = agent.Member{Name: "additionalContext", Type: agent.String}
)

// withCapitals completes the events, and adds each as the second dialect has it.
func withCapitals(own []agent.Event) []agent.Event {
	all := make([]agent.Event, len(own), 2*len(own))
	for i, e := range own {
		e.Timeout, e.Measured = defaultTimeout, e.Gate != verdict.GateNone || e.AtStart
		all[i] = e
		e.Name, e.With = strings.ToUpper(e.Name[:1])+e.Name[1:], e.Name
		switch e.With {
		case "userPromptTransformed":
			continue
		case "userPromptSubmitted":
			e.Name = "UserPromptSubmit"
		case "agentStop":
			e.Name = "Stop"
		case "preToolUse":
			e.Output, e.Specific = append(e.Output, agent.Member{Name: common.Specific, Type: agent.Object}), nested
		}
		switch e.With {
		case "permissionRequest":
			e.Variant = &agent.Variant{Fields: &permissionFields, Samples: &permissionSamples, Tools: capitalTools}
		case "subagentStart", "notification": // these keep the first dialect's payload too
		default:
			if e.Variant = &snake; e.AboutTool() {
				e.Subject = snakeFields.Tool
			}
		}
		all = append(all, e)
	}
	return all
}

var snake = agent.Variant{Fields: &snakeFields, Tools: capitalTools, Samples: &snakeSamples}

// nested is the only hookSpecificOutput that it reads, that of PreToolUse.
var nested = []agent.Member{
	{Name: "permissionDecision", Type: agent.String, Values: []string{"allow", "deny", "ask"}}, {Name: "permissionDecisionReason", Type: agent.String},
	{Name: "updatedInput", Type: agent.Object}, context,
}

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
