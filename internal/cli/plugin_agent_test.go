//go:build unix

package cli_test

import (
	"fmt"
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
		"~/.claude/settings.json":                       `{"pluginConfigs":{"a.b@skills-dir":{"options":{"myLevel":"strict","token":"made-up-secret"}}}}`,
		".claude/settings.json":                         `{"pluginConfigs":{"a.b@skills-dir":{"options":{"myLevel":"lax"}}}}`,
		"~/.claude/skills/p/.claude-plugin/plugin.json": `{"name":"a.b","userConfig":{"myLevel":` + option + `},"unset":` + option + `,"default":"kept"},"token":` + option + `,"sensitive":true}}}`,
		"~/.claude/skills/p/hooks/hooks.json": `{"hooks":{"PreToolUse":[{"hooks":[
			{"type":"command","command":"sh \"${CLAUDE_PLUGIN_ROOT}/guard.sh\" \"$CLAUDE_PLUGIN_DATA\" \"$CLAUDE_PLUGIN_OPTION_MYLEVEL\""},
			{"type":"command","command":"sh","args":["${CLAUDE_PLUGIN_ROOT}/guard.sh","${CLAUDE_PLUGIN_DATA}","${user_config.myLevel}","${user_config.token}"]}]}],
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
	if fired := box.Hookcap("fire", "ls", "--json").Want(t, 0, "strict"); strings.Contains(fired.Stdout, "made-up-secret") {
		t.Errorf("a sensitive option is printed: %s", fired.Stdout)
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

// Each guard says "refused" only if the agent's placeholders, variables and folder are all as it needs them.
func TestOtherAgentsPluginsRunAsUnderTheAgent(t *testing.T) {
	const guard = "#!/bin/sh\ncat >/dev/null\nif %s; then echo refused >&2; echo '%s'; exit 2; fi\n"
	for host, c := range map[string]struct {
		client func(testing.TB) agenttest.Client
		tree   configs.Tree
	}{
		"copilot": {client: agenttest.Copilot, tree: configs.Tree{
			"sub/here":                            "",
			"~/.copilot/settings.json":            `{"extraKnownMarketplaces":{"m":{"source":{"source":"directory","path":"$HOME/m"}}},"enabledPlugins":{"p@m":true}}`,
			"~/m/.github/plugin/marketplace.json": `{"name":"m","owner":{"name":"x"},"plugins":[{"name":"p","source":"./p"}]}`,
			"~/m/p/plugin.json":                   `{"name":"p"}`,
			"~/m/p/hooks/hooks.json": `{"version":1,"hooks":{"preToolUse":[
				{"type":"command","bash":"test -f hooks.json || exit 1","cwd":"${PLUGIN_ROOT}/hooks"},
				{"type":"command","bash":"sh '${PLUGIN_ROOT}/guard.sh'","cwd":"sub","env":{"RULES":"${PLUGIN_ROOT}/plugin.json"}}]}}`,
			"~/m/p/guard.sh": fmt.Sprintf(guard, `[ -f here -a -f "$RULES" -a -f "$COPILOT_HOOK_DIR/hooks.json" -a -d "$COPILOT_PLUGIN_DATA" ]`,
				`{"permissionDecision":"deny","permissionDecisionReason":"refused"}`),
		}},
		"gemini": {client: agenttest.Gemini, tree: configs.Tree{
			"~/.gemini/extensions/e/gemini-extension.json": `{"name":"e","version":"1.0.0","settings":[{"name":"Level","description":"d","envVar":"LEVEL"}]}`,
			"~/.gemini/extensions/e/.env":                  "LEVEL=\"very strict\"\r\n",
			"~/.gemini/extensions/e/hooks/hooks.json": `{"hooks":{"BeforeTool":[{"hooks":[
				{"type":"command","command":"sh ${extensionPath}${/}guard.sh","env":{"RULES":"${extensionPath}/.env"}}]}]}}`,
			"~/.gemini/extensions/e/guard.sh": fmt.Sprintf(guard, `[ -f "$RULES" -a "$LEVEL" = "very strict" ]`, `{"decision":"deny","reason":"refused"}`),
		}},
	} {
		t.Run(host, func(t *testing.T) {
			client, box := c.client(t), sandbox.New(t)
			for name, content := range c.tree {
				c.tree[name] = strings.ReplaceAll(content, "$HOME", box.Home)
			}
			configs.Write(box, c.tree)
			box.Hookcap("fire", "ls", "--host", host).Want(t, 0, "to the model: refused")
			session := agenttest.Session{Via: []string{sandbox.Binary(t), "run"}, Steps: []agenttest.Step{agenttest.Shell("ls")}}
			if result := client.Run(t, box, session); !strings.Contains(result.Tools[0].Text, "refused") {
				t.Fatalf("the guard did not block: %+v", result.Tools)
			}
			box.Hookcap("replay").Want(t, 0, "blocked", " 0 different")
			box.Hookcap("doctor").Want(t, 0)
		})
	}
}
