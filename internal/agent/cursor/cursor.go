// Package cursor holds all that is particular to Cursor. None of it is measured: it rests on Cursor's
// documentation and on users' reports, and every verdict says so.
package cursor

import (
	"time"

	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/home"
	"hookcap/internal/settings"
)

// Agent is Cursor.
var Agent client

var _ agent.Swapper = Agent

type client struct{}

const projectDirVar = "CURSOR_PROJECT_DIR"

var facts = agent.Facts{
	Name: "cursor", Title: "Cursor", Documented: "October 2026",
	Events: events, Tools: tools, Fields: &fields, Samples: &samples,

	Folder: ".cursor", SettingsFile: "hooks.json", PluginFolder: ".cursor-plugin", Formats: []settings.Format{settings.JSON},
	Signs: []string{".cursorrules"}, Mark: projectDirVar,
	FailClosed: `"failClosed": true`, Flat: true, StaysPut: true, SendsBOM: true, ShellUnknown: true,

	VersionVar: "CURSOR_VERSION", ProjectDirVar: projectDirVar, ProjectAliases: []string{"CLAUDE_PROJECT_DIR"},
	PluginRootVars: []string{"CURSOR_PLUGIN_ROOT"},
	Variables:      []string{projectDirVar, "CLAUDE_PROJECT_DIR", "CURSOR_VERSION", "CURSOR_PLUGIN_ROOT"},
}

var fields = agent.Fields{
	Event: "hook_event_name", Session: "conversation_id", Dir: "workspace_roots.0", Transcript: "transcript_path", Prompt: "prompt", Continuing: "loop_count",
	Tool: "tool_name", CallID: "tool_use_id", Input: "tool_input", Response: "tool_output", Command: "tool_input.command",
	Files: []string{"tool_input.file_path"}, Texts: []string{"tool_input.command", "tool_input.content", "prompt", "text"},
	Others: []string{
		"generation_id", "session_id", "model", "cursor_version", "workspace_roots", "user_email", "cwd", "attachments", "duration", "duration_ms", "status",
		"agent_message", "result_json", "url", "error_message", "failure_type", "is_interrupt", "subagent_id", "subagent_type", "task", "reason", "trigger", "text",
	},
}

// bareFields are those of the events that are about one tool, and have its input at the top.
var bareFields = agent.Fields{
	Event: "hook_event_name", Session: "conversation_id", Dir: "workspace_roots.0", Transcript: "transcript_path",
	Response: "output", Command: "command", Files: []string{"file_path"}, Texts: []string{"command", "content", "edits.0.new_string"},
	Others: []string{
		"generation_id", "session_id", "model", "cursor_version", "workspace_roots", "user_email", "cwd", "attachments", "duration", "duration_ms",
		"command", "file_path", "content", "edits", "sandbox",
	},
}

func (client) Facts() *agent.Facts { return &facts }

func (client) Payload(stdin []byte) agent.Payload {
	event, _ := facts.Event(agent.Payload{Raw: stdin, Fields: &fields}.Event())
	return agent.Payload{Raw: stdin, Fields: facts.On(event.Name).Fields, ImpliedTool: event.Tool}
}

func (client) Sent(stdin []byte) agent.Answer {
	if head := (agent.Payload{Raw: common.Head(stdin)}); head.Has(fields.Session) || head.Has("cursor_version") {
		return agent.Yes
	}
	return agent.No
}

func (client) Matcher(event, text string) agent.Matcher {
	return facts.Pattern(event, text, agent.JavaScript)
}

func (client) Argv(name, text string, _ ...string) []string { return common.PlainArgv(name, text) }

// There is no way to tell whether Cursor runs. It loads a file as soon as that is saved, so hookcap never needs to wait for it.
func (client) Running(home.Project) bool     { return false }
func (client) LoadTime(string) time.Duration { return 0 }
