package claude_test

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/claude"
	"hookcap/internal/settings"
	"hookcap/internal/testkit/configs"
)

func TestAnAdministratorsSwitches(t *testing.T) {
	plugins := configs.Tree{
		"~/.claude/plugins/installed_plugins.json": `{"plugins":{"forced@m":{"installPath":"$H/forced"},"own@m":{"installPath":"$H/own"}}}`,
		"~/forced/hooks/hooks.json":                configs.Stop("forced"),
		"~/own/hooks/hooks.json":                   configs.Stop("own"),
		userFile:                                   configs.Stop("u", `"enabledPlugins":{"own@m":true}`),
	}
	userOff := configs.Off("user u", settings.Disabled)
	for setting, want := range map[string][]string{
		`"allowManagedHooksOnly":true`:               {userOff, "managed m", "plugin forced", configs.Off("plugin own", settings.Disabled)},
		`"strictPluginOnlyCustomization":["hooks"]`:  {userOff, "managed m", "plugin forced", "plugin own"},
		`"strictPluginOnlyCustomization":["skills"]`: {"user u", "managed m", "plugin forced", "plugin own"},
	} {
		b := configs.Machine(t, plugins)
		configs.Write(b, configs.Tree{managedFile: configs.Stop("m", setting, `"enabledPlugins":{"forced@m":true}`)})
		configs.WantHooks(t, claude.Agent.Load(configs.Project(b, "")).Hooks, want...)
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	b := configs.Machine(t, configs.Tree{"~/.claude/remote-settings.json": `{"disableAllHooks":true}`, "packed.zip": "PK"})
	got := claude.Agent.Load(configs.Project(b, ""), "--plugin-dir", "packed.zip", "--plugin-url=https://example.com/p.zip").Unread
	want := []string{
		"what --plugin-url names", "the packed plugin " + filepath.Join(b.Project, "packed.zip"),
		"the managed settings in " + filepath.Join(b.Home, ".claude", "remote-settings.json"),
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAVariableLengthensTheEndOfASession(t *testing.T) {
	b := configs.Machine(t, configs.Tree{localFile: `{"env":{"CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS":"5000"},` +
		`"hooks":{"SessionEnd":[{"hooks":[{"type":"command","command":"bye"}]}]}}`})
	got := agent.Lookup(claude.Agent, configs.Project(b, ""), []byte(`{"hook_event_name":"SessionEnd"}`), capture.Command{Text: "bye"})
	if got == nil || got.Timeout != 5*time.Second {
		t.Errorf("got %+v", got)
	}
}

func TestWhichRulesHideTheShimFromTheSandbox(t *testing.T) {
	for rule, hides := range map[string]bool{
		`"sandbox":{"enabled":true,"filesystem":{"denyRead":["~"]}}`:                           true,
		`"sandbox":{"enabled":true,"filesystem":{"denyRead":["../home/.local"]}}`:              true,
		`"sandbox":{"enabled":true,"credentials":{"files":[{"path":"~/.local/state"}]}}`:       true,
		`"sandbox":{"enabled":true},"permissions":{"deny":["Read(~/.*/**)"]}`:                  true,
		`"sandbox":{"enabled":true},"permissions":{"deny":["Read(~/.ssh/**)","Edit(~/**)"]}`:   false,
		`"sandbox":{"enabled":true},"permissions":{"deny":["Read(.local)","Read(//**/.env)"]}`: false,
		`"sandbox":{"enabled":false,"filesystem":{"denyRead":["~/"]}}`:                         false,
	} {
		b := configs.Machine(t, configs.Tree{projectFile: "{" + rule + "}"})
		why := claude.Agent.RefusesPrefix(claude.Agent.Load(configs.Project(b, "")), filepath.Join(b.Home, ".local", "state", "hookcap-shim"))
		if (why != "") != hides {
			t.Errorf("%s: %q", rule, why)
		}
	}
}

func TestACommandBehindAWrapperMayFitACondition(t *testing.T) {
	for command, want := range map[string]agent.Answer{"timeout 5 git push": agent.Maybe, "nohup git push": agent.Maybe, "echo git push": agent.No, "timeout 5 ls": agent.No} {
		if got, _ := claude.Agent.If("Bash(git *)", "PreToolUse", "Bash", []byte(`{"tool_input":{"command":"`+command+`"}}`), "/p"); got != want {
			t.Errorf("%s: %s, want %s", command, got, want)
		}
	}
}
