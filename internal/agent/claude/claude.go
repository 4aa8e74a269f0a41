// Package claude holds all that is particular to Claude Code.
package claude

import (
	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/agent/copilot"
	"hookcap/internal/agent/cursor"
	"hookcap/internal/settings"
)

// Agent is Claude Code.
var Agent client

// It has these optional parts. A method with a wrong signature would lose one silently.
var _ interface {
	agent.Conditioner
	agent.Searcher
	agent.Prefixer
	agent.Launcher
} = Agent

type client struct{}

// The variables that Claude Code gives to hooks.
const (
	projectDirVar = "CLAUDE_PROJECT_DIR"
	pluginRootVar = "CLAUDE_PLUGIN_ROOT"
	pluginDataVar = "CLAUDE_PLUGIN_DATA"
)

var facts = agent.Facts{
	Name: "claude", Title: "Claude Code", Version: "2.1.358",
	Events: events, Tools: tools, Output: output, Fields: &common.Fields, Samples: &samples, StatusEvent: "Status",

	Folder: common.SharedFolder, SettingsFile: "settings.json", PluginFolder: ".claude-plugin", Formats: []settings.Format{settings.JSON, settings.FrontMatter},
	RunsTwinsOnce: true, FailClosed: `"onFailure": "block"`,

	SecondShell: "PowerShell", SecondShellVar: "CLAUDE_CODE_USE_POWERSHELL_TOOL", OptionPrefix: "CLAUDE_PLUGIN_OPTION_",
	StayVar: "CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR",
	Nested:  []string{"-p", "--print"}, Bare: []string{"--bare", "--setting-sources", "--settings", "disableAllHooks"},

	Guests: []*agent.Facts{copilot.Agent.Facts(), cursor.Agent.Facts()},

	Sockets: true, GitBash: true,
	LastToLoseExit2: "2.1.308", LastToReadOneFolder: lastEarly,

	HomeVar: "CLAUDE_CONFIG_DIR", VersionVar: "AI_AGENT", ProjectDirVar: projectDirVar,
	EnvFileVar: "CLAUDE_ENV_FILE", Constants: []string{"CLAUDECODE=1"},
	PayloadVars:    []agent.PayloadVar{{Name: "CLAUDE_CODE_SESSION_ID", Path: "session_id"}, {Name: "CLAUDE_EFFORT", Path: "effort.level"}},
	PluginDataVars: []string{pluginDataVar},
	PluginRootVars: []string{pluginRootVar, "PLUGIN_ROOT"},
	PluginCache:    "plugins/cache",
	Placeholders:   []string{projectDirVar, pluginRootVar, pluginDataVar},
	Variables: []string{
		"AI_AGENT", "CLAUDECODE", projectDirVar, pluginRootVar, pluginDataVar,
		"CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_REMOTE", "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP", "CLAUDE_EFFORT",
	},
}

func (client) Facts() *agent.Facts { return &facts }

func (client) Payload(stdin []byte) agent.Payload {
	return agent.Payload{Raw: stdin, Fields: facts.Fields}
}

// Sent can only rule a payload out, by a field of the agents that copy Claude Code's format. No field
// is Claude Code's alone, and people write short payloads by hand.
func (a client) Sent(stdin []byte) agent.Answer {
	for _, foreign := range []string{"timestamp", "conversation_id", "cursor_version"} {
		if a.Payload(stdin).Get(foreign) != "" {
			return agent.No
		}
	}
	return agent.Maybe
}

func (client) Matcher(event, text string) agent.Matcher {
	if event == "StopFailure" || event == "FileChanged" {
		// Here a comma, a hyphen or a space makes a regular expression.
		return facts.NewMatcher(event, text, "_|", agent.JavaScript)
	}
	return facts.NewMatcher(event, text, "_|,- ", agent.JavaScript)
}
