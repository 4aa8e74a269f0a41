// Package gemini holds all that is particular to Google's Gemini CLI.
package gemini

import (
	"strings"
	"time"

	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/settings"
)

// Agent is Gemini CLI.
var Agent client

var _ agent.Launcher = Agent

type client struct{}

const (
	projectDirVar = "GEMINI_PROJECT_DIR"
	plansDirVar   = "GEMINI_PLANS_DIR"
	sessionVar    = "GEMINI_SESSION_ID"
)

var facts = agent.Facts{
	Name: "gemini", Title: "Gemini CLI", Version: "0.72.0",
	Events: events, Tools: tools, Output: output, Fields: &fields, Samples: &samples,

	Folder: ".gemini", SettingsFile: "settings.json", PluginFolder: "gemini-extension.json", Formats: []settings.Format{settings.JSON},
	Signs: []string{"GEMINI.md"}, Mark: plansDirVar, Nested: []string{"-p", "--prompt"},
	RunsTwinsOnce: true, TimeoutUnit: time.Millisecond, StaysPut: true,
	Ignores: []agent.IgnoredField{
		{Name: "args", Effect: "the program gets no arguments", Instead: `put them in "command"`},
		{Name: "if", Effect: "the hook runs for every matched call", Instead: "test the payload in the hook"},
		{Name: "onFailure", Effect: "a crash with exit 1, or a timeout, does not block", Instead: "catch errors in the hook, and exit 2 with a reason"},
	},

	Sockets: true,
	HomeVar: "GEMINI_CLI_HOME", ProjectDirVar: projectDirVar, PayloadVars: []agent.PayloadVar{{Name: sessionVar, Path: "session_id"}},
	PluginRootVars: []string{"extensionPath"}, Placeholders: []string{"extensionPath", "workspacePath"},
	ProjectAliases: []string{"GEMINI_CWD", "CLAUDE_PROJECT_DIR"}, QuotesProject: true,
	Variables: []string{projectDirVar, "GEMINI_CWD", "CLAUDE_PROJECT_DIR", plansDirVar},
}

var fields = agent.Fields{
	Event: "hook_event_name", Session: "session_id", Dir: "cwd", Transcript: "transcript_path", Prompt: "prompt", Time: "timestamp", LastMessage: "prompt_response", Continuing: "stop_hook_active",
	Tool: "tool_name", Input: "tool_input", Response: "tool_response", Command: "tool_input.command", Description: "tool_input.description",
	Files: []string{"tool_input.file_path", "tool_input.dir_path"},
	Texts: []string{"tool_input.command", "tool_input.content", "tool_input.new_string", "tool_input.prompt", "prompt", "prompt_response", "message"},
	Others: []string{
		"mcp_context", "original_request_name", "llm_request", "llm_response", "source", "reason",
		"trigger", "notification_type", "message", "details",
	},
}

func (client) Facts() *agent.Facts { return &facts }

func (client) Payload(stdin []byte) agent.Payload { return agent.Payload{Raw: stdin, Fields: &fields} }

// Sent goes by the event's name. Where other agents have that name too, only Gemini CLI sends both a timestamp and the transcript.
func (a client) Sent(stdin []byte) agent.Answer {
	p := a.Payload(common.Head(stdin))
	_, known := facts.Event(p.Event())
	if known && (strings.HasPrefix(p.Event(), "Before") || strings.HasPrefix(p.Event(), "After") || p.Has("timestamp") && p.Has(fields.Transcript)) {
		return agent.Yes
	}
	return agent.No
}

// Matcher reads the text as a pattern on a tool's event, and as one exact value on any other.
func (client) Matcher(event, text string) agent.Matcher {
	text = strings.TrimSpace(text)
	if e, _ := facts.Event(event); e.AboutTool() {
		return facts.Pattern(event, text, agent.JavaScript)
	}
	return facts.List(event, text, text)
}
