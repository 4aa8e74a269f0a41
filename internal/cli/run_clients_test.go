//go:build linux

package cli_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hookcap/capture"
	"hookcap/internal/agent/codex"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/configs"
	"hookcap/internal/testkit/sandbox"
)

const runGuard = `echo guard >>~/ran; if grep -q 'forbidden'; then echo "no: 検査 \\ 100%" >&2; exit 2; fi`

func runMark(name string) string { return "echo " + name + " >>~/ran" }

// runBothWays plays a forbidden and a harmless call without hookcap and with it.
// Both times the named hooks must run, and no others; those in captured are recorded.
func runBothWays(t *testing.T, client agenttest.Client, b *sandbox.Box, s agenttest.Session, ran []string, captured ...string) {
	t.Helper()
	s.Steps = []agenttest.Step{agenttest.Shell("touch forbidden"), agenttest.Shell("echo fine | tee harmless")}
	var outcomes [][]string
	for _, s.Via = range [][]string{nil, {sandbox.Binary(t), "run"}} {
		marks := b.Write(filepath.Join(b.Home, "ran"), "")
		got := client.Run(t, b, s)
		got.Want(t, 0)
		if diff := cmp.Diff(slices.Sorted(slices.Values(slices.Repeat(ran, 2))), slices.Sorted(strings.FieldsSeq(b.Read(marks)))); diff != "" {
			t.Fatalf("via %q, hooks that ran (-want +got):\n%s\n%s%s", s.Via, diff, got.Stdout, got.Stderr)
		}
		if !strings.Contains(got.Tools[0].Text, `no: 検査 \ 100%`) || !strings.HasSuffix(strings.TrimSpace(got.Tools[1].Text), "fine") {
			t.Errorf("via %q, the model got %+v", s.Via, got.Tools)
		}
		outcomes = append(outcomes, []string{got.Tools[0].Text, got.Tools[0].Beside})
	}
	if diff := cmp.Diff(outcomes[0], outcomes[1]); diff != "" {
		t.Errorf("the refusal (-bare +captured):\n%s", diff)
	}
	if _, err := os.Stat(filepath.Join(b.Project, "forbidden")); err == nil {
		t.Error("the forbidden command ran")
	}
	var recorded []string
	for _, call := range runCalls(t, b) {
		if !strings.Contains(string(call.Stdin.Data), `"hook_event_name":"PreToolUse"`) {
			t.Errorf("%s got %q", call.Command, call.Stdin.Data)
		}
		recorded = append(recorded, call.Command.Text)
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(slices.Repeat(captured, 2))), slices.Sorted(slices.Values(recorded))); diff != "" {
		t.Errorf("recorded (-want +got):\n%s", diff)
	}
}

// runCodexBox has a trusted guard in the project, a trusted hook of the user's, and
// three that are off. It returns the path of config.toml too.
func runCodexBox(t *testing.T) (*sandbox.Box, string) {
	b := sandbox.New(t)
	b.Write(".git/HEAD", "ref: refs/heads/main\n")
	project := b.Write(".codex/hooks.json", runHooks(runMark("untrusted"), runGuard, runMark("edited"), runMark("disabled")))
	user := b.Write(filepath.Join(b.Home, ".codex", "hooks.json"), runHooks(runMark("user")))
	return b, b.Write(filepath.Join(b.Home, ".codex", "config.toml"),
		fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", b.Project)+
			runTrust(user, 0, runMark("user"))+runTrust(project, 1, runGuard)+runTrust(project, 2, "before")+
			runTrust(project, 3, runMark("disabled"))+"enabled = false\n"+
			runTrust(codex.FlagsPath(), 1, "left by another launch")+"enabled = false\n")
}

func TestRunCodex(t *testing.T) {
	client := agenttest.Codex(t)
	user, both := runMark("user"), []string{"guard", "user"}
	t.Run("exec", func(t *testing.T) {
		b, config := runCodexBox(t)
		before := b.Read(config)
		runBothWays(t, client, b, agenttest.Session{}, both, runGuard, user)
		if b.Read(config) != before {
			t.Errorf("config.toml became:\n%s", b.Read(config))
		}
	})
	t.Run("interactive", func(t *testing.T) {
		b, config := runCodexBox(t)
		review := func(term *agenttest.Terminal) {
			term.WaitFor("Continue without trusting")
			// Codex drops keys that come too soon after the menu, and a second Escape would stop the turn.
			term.WaitFor("› 2.", "Down")
			term.Press("Escape")
		}
		before := strings.Count(b.Read(config), "hooks.state")
		runBothWays(t, client, b, agenttest.Session{Interactive: true, Started: review}, both, runGuard, user)
		if strings.Count(b.Read(config), "hooks.state") != before {
			t.Errorf("config.toml became:\n%s", b.Read(config))
		}
	})
	t.Run("another folder", func(t *testing.T) {
		b, _ := runCodexBox(t)
		runBothWays(t, client, b, agenttest.Session{Dir: b.Home, Args: []string{"-C", "../project"}}, both, runGuard, user)
	})
	t.Run("a link costs the project's hooks their trust", func(t *testing.T) {
		b, config := runCodexBox(t)
		b.Write(config, runTrust(b.Write(filepath.Join(b.Home, ".codex", "hooks.json"), runHooks(runGuard)), 0, runGuard)+
			strings.Replace(b.Read(config), "home/.codex", "elsewhere", 1))
		if err := os.Symlink(b.Project, b.Project+"-link"); err != nil {
			t.Fatal(err)
		}
		runBothWays(t, client, b, agenttest.Session{Args: []string{"--cd=" + b.Project + "-link"}}, []string{"guard"}, runGuard)
	})
	t.Run("the user's own flags and profile", func(t *testing.T) {
		b, config := runCodexBox(t)
		group := func(name string) string { return fmt.Sprintf(`{hooks=[{type="command",command=%q}]}`, runMark(name)) }
		profile := filepath.Join(filepath.Dir(config), "work.config.toml")
		b.Write(profile, "[hooks]\nPreToolUse = ["+group("profile")+"]\n"+
			runTrust(profile, 0, runMark("profile"))+runTrust(codex.FlagsPath(), 0, runMark("flag")))
		args := []string{
			"--profile", "work", "-c", "hooks.PreToolUse=[" + group("flag") + "," + group("untrusted-flag") + "]",
			fmt.Sprintf("--config=hooks.state={%q={enabled=false}}", filepath.Dir(config)+"/hooks.json:pre_tool_use:0:0"),
		}
		runBothWays(t, client, b, agenttest.Session{Args: args}, []string{"guard", "profile", "flag"}, runGuard, runMark("profile"), runMark("flag"))
	})
	t.Run("trust bypassed", func(t *testing.T) {
		b, _ := runCodexBox(t)
		runBothWays(t, client, b, agenttest.Session{Args: []string{"--dangerously-bypass-hook-trust"}},
			[]string{"guard", "user", "untrusted", "edited"}, runGuard, user, runMark("untrusted"), runMark("edited"))
	})
}

func TestRunClaude(t *testing.T) {
	// The user's prefix marks the guard's calls, as proof that it is still in use.
	const prefix = "#!/bin/sh\ncase $1 in 'echo guard'*) echo prefix >>~/ran ;; esac\nexec bash -c \"$1\"\n"
	newBox := func(t *testing.T) (*sandbox.Box, string) {
		b := sandbox.New(t)
		b.Write(".claude/settings.json", runHooks(runGuard))
		return b, b.Write("own prefix", prefix)
	}
	withPrefix := func(file, path string) string {
		return fmt.Sprintf(`{"env":{"CLAUDE_CODE_SHELL_PREFIX":%q},`, path) + file[1:]
	}
	client := agenttest.Claude(t)
	t.Run("plain", func(t *testing.T) {
		b, _ := newBox(t)
		runBothWays(t, client, b, agenttest.Session{}, []string{"guard"}, runGuard)
		if files, _ := os.ReadDir(filepath.Join(b.Project, ".claude")); len(files) != 1 || b.Read(".claude/settings.json") != runHooks(runGuard) {
			t.Errorf("the project's settings changed: %v", files)
		}
	})
	t.Run("prefix in the environment", func(t *testing.T) {
		b, path := newBox(t)
		runBothWays(t, client, b, agenttest.Session{Env: []string{"CLAUDE_CODE_SHELL_PREFIX=" + path}}, []string{"guard", "prefix"}, runGuard)
	})
	t.Run("prefix in a settings file of the user's own", func(t *testing.T) {
		b, path := newBox(t)
		b.Write("own.json", withPrefix(runHooks(runMark("flag")), path))
		runBothWays(t, client, b, agenttest.Session{Args: []string{"--settings", "own.json"}}, []string{"guard", "prefix", "flag"}, runGuard, runMark("flag"))
	})
	for name, client := range map[string]agenttest.Client{"new": client, "old": agenttest.ClaudeOld(t)} {
		t.Run("prefix in local settings, "+name, func(t *testing.T) {
			b, path := newBox(t)
			b.Write(".claude/settings.local.json", withPrefix(runHooks(), path))
			runBothWays(t, client, b, agenttest.Session{Args: []string{"--settings", runHooks(runMark("flag"))}},
				[]string{"guard", "prefix", "flag"}, runGuard, runMark("flag"))
		})
	}
	t.Run("with capture on", func(t *testing.T) {
		b, _ := newBox(t)
		b.Hookcap("on").Want(t, 0)
		// Both launches are recorded, each once.
		runBothWays(t, client, b, agenttest.Session{}, []string{"guard"}, runGuard, runGuard)
	})
}

// runCalls returns the calls in the Box's only log.
func runCalls(t *testing.T, b *sandbox.Box) []*capture.Call {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(b.Home, "hookcap", "projects", "*", "log.bin"))
	if len(paths) != 1 {
		t.Fatalf("logs: %q", paths)
	}
	var calls []*capture.Call
	for r := capture.NewReader(strings.NewReader(b.Read(paths[0]))); ; {
		call, err := r.Next()
		if errors.Is(err, io.EOF) {
			return calls
		} else if err != nil {
			t.Fatal(err)
		}
		calls = append(calls, call)
	}
}

// runTrust returns the lines of config.toml that trust a PreToolUse hook with no matcher.
func runTrust(file string, group int, command string) string {
	key, hash := configs.CodexTrust(file, "PreToolUse", group, command)
	return fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", key, hash)
}
