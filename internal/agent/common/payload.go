// Package common has the conventions that several agents follow: the payload's field
// names, settings laid out as events, groups and handlers, and the JSON answer with
// its hookSpecificOutput. An agent's package uses those that apply to it, and says
// where it departs from them. Nothing outside package agent's folder imports this package.
package common

import "hookcap/internal/agent"

// Fields is the payload in snake case.
var Fields = agent.Fields{
	Event: "hook_event_name", Session: "session_id", Subagent: "agent_id", Dir: "cwd", Transcript: "transcript_path",
	Prompt: "prompt", Continuing: "stop_hook_active", LastMessage: "last_assistant_message",
	Tool: "tool_name", CallID: "tool_use_id", Input: "tool_input", Response: "tool_response",
	Command: "tool_input.command", Description: "tool_input.description",
	Files: []string{"tool_input.file_path", "tool_input.notebook_path", "tool_input.path"},
	Texts: []string{
		"tool_input.command", "tool_input.content", "tool_input.new_string", "tool_input.new_source", "tool_input.prompt",
		"tool_input.message", "prompt", "last_assistant_message", "compact_summary", "task_description", "message", "delta",
	},
	Others: []string{
		"permission_mode", "prompt_id", "turn_id", "model", "effort", "agent_type", "agent_transcript_path", "tool_calls",
		"duration_ms", "error", "is_interrupt", "mcp_server", "permission_suggestions", "source", "reason", "trigger",
		"message", "title", "notification_type", "last_assistant_message", "background_tasks", "session_crons",
		"custom_instructions", "compact_summary", "old_cwd", "new_cwd", "task_id", "task_subject", "task_description",
		"teammate_name", "team_name", "status", "token_usage", "load_reason", "memory_type", "message_id",
		"context_window", "attachments", "command_name", "command_source", "invoked_by", "via", "elicitation_id", "globs",
		"parent_file_path", "trigger_file_path", "prompt_cache_likely_expired", "seconds_since_last_response", "session_title",
	},
}

// The parts that sample payloads have in common.
const (
	SampleID  = `"00000000-0000-4000-8000-000000000000"`
	NamesIt   = `,"hook_event_name":"$EVENT"`
	AboutTool = `,"tool_name":"$TOOL","tool_input":$INPUT`
	ToolUseID = `,"tool_use_id":"toolu_sample"`
	Subagent  = `,"agent_id":"a0000000000000000","agent_type":"general-purpose"`
	Stopping  = `,"stop_hook_active":false,"last_assistant_message":"Done."`
	AgentLog  = `,"agent_transcript_path":"$P/agent-sample.jsonl"`
)

// Head returns the start of a payload, in which an agent can be told from another.
func Head(stdin []byte) []byte { return stdin[:min(len(stdin), 4<<10)] }
