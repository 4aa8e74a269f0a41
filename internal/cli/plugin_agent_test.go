//go:build unix

package cli_test

import (
	"strings"
	"testing"

	"hookcap/internal/files"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/configs"
	"hookcap/internal/testkit/sandbox"
)

// Both guards refuse only with the option that the user has set, and work in the folder for the plugin's data.
// The third hook has an option that is not set, so it never makes its file.
func TestAPluginsHooksGetItsOptionsAndItsFolder(t *testing.T) {
	const option = `{"type":"string","title":"t","description":"d"`
	tree := configs.Tree{
		"~/.claude/settings.json":                       `{"pluginConfigs":{"a.b@skills-dir":{"options":{"myLevel":"strict"}}}}`,
		".claude/settings.json":                         `{"pluginConfigs":{"a.b@skills-dir":{"options":{"myLevel":"lax"}}}}`,
		"~/.claude/skills/p/.claude-plugin/plugin.json": `{"name":"a.b","userConfig":{"myLevel":` + option + `},"unset":` + option + `,"default":"kept"},"token":` + option + `,"sensitive":true}}}`,
		"~/.claude/skills/p/hooks/hooks.json": `{"hooks":{"PreToolUse":[{"hooks":[
			{"type":"command","command":"sh \"${CLAUDE_PLUGIN_ROOT}/guard.sh\" \"$CLAUDE_PLUGIN_DATA\" \"$CLAUDE_PLUGIN_OPTION_MYLEVEL\""},
			{"type":"command","command":"sh","args":["${CLAUDE_PLUGIN_ROOT}/guard.sh","${CLAUDE_PLUGIN_DATA}","${user_config.myLevel}"]}]}],
			"Stop":[{"hooks":[{"type":"command","command":"touch","args":["${user_config.unset}"]}]}]}}`,
		"~/.claude/skills/p/guard.sh": "set -eu\ncd \"$1\"\n: \"$CLAUDE_EFFORT $CLAUDECODE\" >kept\n[ \"$2\" != strict ] || { echo refused >&2; exit 2; }\n",
	}
	client, box, recipient := agenttest.Claude(t), sandbox.New(t), sandbox.New(t)
	configs.Write(box, tree)
	configs.Write(recipient, tree)
	fire := func() {
		t.Helper()
		fired := box.Hookcap("fire", "ls").Want(t, 0, "CLAUDE_PLUGIN_OPTION_TOKEN holds a secret")
		if strings.Count(fired.Stdout, "exit 2, blocked\n") != 2 || files.Exists(box.Project, "kept") {
			t.Errorf("both guards must block, and write nothing into the project:\n%s", fired.Stdout)
		}
	}
	fire() // the agent has not made the folder yet
	box.Hookcap("on").Want(t, 0)
	if result := client.Run(t, box, agenttest.Session{Steps: []agenttest.Step{agenttest.Shell("ls")}}); !strings.Contains(result.Tools[0].Text, "refused") {
		t.Fatalf("the guards did not block: %+v", result.Tools)
	}
	box.Hookcap("off").Want(t, 0)
	box.Hookcap("doctor").Want(t, 1, "the plugin's option unset is not set", "1 warning")
	box.Hookcap("replay").Want(t, 0, "exit 2, blocked", " 0 different")
	fire()

	report := box.Home + "/report.log"
	box.Hookcap("export", "-o", report).Want(t, 0)
	recipient.Hookcap("replay", report, "--yes").Want(t, 0, "exit 2, blocked", " 0 different")
}
