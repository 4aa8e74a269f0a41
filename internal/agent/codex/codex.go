// Package codex holds all that is particular to OpenAI's Codex CLI.
package codex

import (
	"bytes"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

// Agent is Codex.
var Agent client

var _ agent.Launcher = Agent

type client struct{}

var facts = agent.Facts{
	Name: "codex", Title: "Codex", Version: "0.177.3",
	Events: events, Tools: tools, Output: output, Fields: &common.Fields, Samples: &samples,

	Folder: ".codex", SettingsFile: "hooks.json", PluginFolder: ".codex-plugin", Formats: []settings.Format{settings.JSON, settings.TOML},
	Ignores: []agent.IgnoredField{
		{Name: "args", Effect: "the program gets no arguments", Instead: `put them in "command"`},
		{Name: "if", Effect: "the hook runs for every matched call", Instead: "test the payload in the hook"},
	},

	FailClosed:        `"onFailure": "block"`,
	ContextLimitField: "additionalContextLimit",
	Nested:            []string{"exec"}, Bare: []string{"--disable", "hooks=false", "--ignore-user-config"},

	LoginShell: true, LastToLoseExit2: lastEarly,
	HomeVar: "CODEX_HOME", VersionVar: "AI_AGENT",
	PluginRootVars: []string{"CLAUDE_PLUGIN_ROOT", "PLUGIN_ROOT"},
	PluginDataVars: []string{"CLAUDE_PLUGIN_DATA", "PLUGIN_DATA"},
	PluginCache:    "plugins/cache",
	Placeholders:   pluginVariables, Variables: pluginVariables,
}

// lastEarly is the last release known to lack "onFailure", and to let PowerShell turn a program's exit 2
// into 1. The first that does otherwise lies between it and the one in the facts.
const lastEarly = "0.169.0"

// Codex gives a plugin's hooks Claude Code's variables too, so that one plugin can serve both.
var pluginVariables = []string{"PLUGIN_ROOT", "PLUGIN_DATA", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"}

func (client) Facts() *agent.Facts { return &facts }

func (client) Payload(stdin []byte) agent.Payload {
	return agent.Payload{Raw: stdin, Fields: facts.Fields}
}

// Sent goes by the name of the transcript. A payload that names none is Codex's if it has a turn's id.
func (a client) Sent(stdin []byte) agent.Answer {
	name := phrase.BaseName(a.Payload(stdin).Get(facts.Fields.Transcript))
	if strings.HasPrefix(name, "rollout-") || name == "" && bytes.Contains(stdin, []byte(`"turn_id"`)) {
		return agent.Yes
	}
	return agent.No
}

func (client) Matcher(event, text string) agent.Matcher {
	return facts.NewMatcher(event, text, "_|", agent.RE2)
}
