package host

import "time"

// Codex is OpenAI's Codex CLI.
var Codex = Host{
	Name:       "codex",
	Title:      "Codex",
	Version:    "0.169.0",
	LoginShell: true,
	Events: []Event{
		{Name: "PreToolUse", Subject: "tool_name", Timeout: defaultTimeout},
		{Name: "PostToolUse", Subject: "tool_name", Timeout: defaultTimeout},
		{Name: "PermissionRequest", Subject: "tool_name", Timeout: defaultTimeout},
		{Name: "UserPromptSubmit", Timeout: defaultTimeout},
		{Name: "Stop", Timeout: defaultTimeout},
		{Name: "SubagentStart", Subject: "agent_type", Timeout: defaultTimeout},
		{Name: "SubagentStop", Subject: "agent_type", Timeout: defaultTimeout},
		{Name: "PreCompact", Subject: "trigger", Timeout: defaultTimeout},
		{Name: "PostCompact", Subject: "trigger", Timeout: defaultTimeout},
		{Name: "SessionStart", Subject: "source", Timeout: defaultTimeout},
		{Name: "SessionEnd", Subject: "reason", Timeout: time.Second},
		{Name: "Interrupt", Timeout: time.Second},
		{Name: "PreModelRequest", Timeout: defaultTimeout},
		{Name: "PostModelRequest", Timeout: defaultTimeout},
	},
}
