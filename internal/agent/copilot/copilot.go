// Package copilot holds all that is particular to GitHub's Copilot CLI.
//
// The spelling of an event's key picks one of two dialects. Under a key in camel case a hook gets
// Copilot's own payload, and under one that starts with a capital a payload like Claude Code's.
package copilot

import (
	"runtime"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
)

// Agent is Copilot CLI.
var Agent client

var _ agent.Launcher = Agent

type client struct{}

const (
	projectDirVar = "COPILOT_PROJECT_DIR"
	hookDirVar    = "COPILOT_HOOK_DIR"
)

var facts = agent.Facts{
	Name: "copilot", Title: "Copilot CLI", Version: "1.0.102",
	Events: events, Tools: tools, Fields: &fields, Samples: &samples,

	Folder: ".github/hooks", SettingsFile: "hooks.json", Formats: []settings.Format{settings.JSON},
	Signs: []string{".github/copilot", ".github/copilot-instructions.md"}, Mark: projectDirVar, Nested: []string{"-p", "--prompt"},
	Flat: true, StaysPut: true,
	Ignores: []agent.IgnoredField{
		{Name: "args", Effect: "the program gets no arguments, so the guard is off or refuses every call", Instead: `put them in "command"`},
		{Name: "if", Effect: "the hook runs for every matched call", Instead: "test the payload in the hook"},
		{Name: "async", Effect: "the agent waits for the hook, and acts on its result", Instead: "start the work in the background, and exit 0"},
		{Name: "shell", Effect: "the command runs under bash, or on Windows under PowerShell", Instead: `put it in "bash" or "powershell"`},
	},

	HomeVar: "COPILOT_HOME", VersionVar: "COPILOT_CLI_BINARY_VERSION", ProjectDirVar: projectDirVar, ProjectAliases: []string{"CLAUDE_PROJECT_DIR"},
	PluginRootVars: []string{"PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"},
	PluginDataVars: []string{"COPILOT_PLUGIN_DATA", "CLAUDE_PLUGIN_DATA"},
	Constants:      []string{"COPILOT_CLI=1"},
	Variables: []string{
		projectDirVar, "CLAUDE_PROJECT_DIR", "COPILOT_CLI", "COPILOT_CLI_BINARY_VERSION", hookDirVar,
		"PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT", "COPILOT_PLUGIN_DATA", "CLAUDE_PLUGIN_DATA",
	},
}

func (client) Facts() *agent.Facts { return &facts }

func (client) Argv(name, text string, _ ...string) []string {
	if name == shell.PowerShell || runtime.GOOS == "windows" {
		return []string{shell.FindPowerShell(), "-nop", "-nol", "-c", text}
	}
	return []string{"/bin/bash", "--norc", "--noprofile", "-c", text}
}

// A pattern must fit the whole name. In the second dialect it sees Claude Code's name for
// a tool, but a list of plain names may have either.
func (client) Matcher(event, text string) agent.Matcher {
	e, _ := facts.Event(event)
	if e.With == "" {
		if text == "*" && e.Subject != "" {
			m := facts.Pattern(event, "(*)", anchored) // it is no wildcard here, but a pattern with nothing to repeat
			m.Text = text
			return m
		}
		return facts.NewMatcher(event, text, "_|", anchored)
	}
	if text = strings.TrimSpace(text); text == "**" {
		text = "*"
	}
	return facts.NewMatcher(event, text, "_|", func(pattern string) (agent.Search, error) {
		search, err := anchored(pattern)
		return func(name string) (bool, error) {
			tool, _ := facts.On(event).Tool(name)
			return search(tool.Name)
		}, err
	})
}

func anchored(pattern string) (agent.Search, error) { return agent.JavaScript("^(?:" + pattern + ")$") }
