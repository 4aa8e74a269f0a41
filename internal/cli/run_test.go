//go:build unix

package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"hookcap/internal/testkit/configs"
	"hookcap/internal/testkit/sandbox"
)

// runEcho stands in for an agent: it prints its arguments, one a line.
const runEcho = "#!/bin/sh\nprintf '%s\\n' \"$@\"\n"

// runTrust returns the lines of config.toml that trust a PreToolUse hook with no matcher.
func runTrust(file string, group int, command string) string {
	key, hash := configs.CodexTrust(file, "PreToolUse", group, command)
	return fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", key, hash)
}

// runHooks returns a file with a PreToolUse group for each command.
func runHooks(commands ...string) string {
	groups := make([]string, len(commands))
	for i, command := range commands {
		groups[i] = fmt.Sprintf(`{"hooks":[{"type":"command","command":%q}]}`, command)
	}
	return `{"hooks":{"PreToolUse":[` + strings.Join(groups, ",\n") + `]}}`
}

func TestRunLeavesArgumentsAndStatusToTheAgent(t *testing.T) {
	b := sandbox.New(t)
	args := []string{"--help", "--host", "x", "", "a b", "--", "-c"}
	for _, name := range []string{"claude", "codex"} {
		agent := b.Write("bin/"+name, runEcho+"cat; exit 2\n")
		got := b.Feed("typed", append([]string{"run", agent}, args...)...).Want(t, 2, "has no hooks here")
		if want := strings.Join(args, "\n") + "\ntyped"; got.Stdout != want {
			t.Errorf("%s got %q, want %q", name, got.Stdout, want)
		}
	}
	cmd := b.Command(sandbox.Binary(t), "run", "--host", "codex", b.Write("launcher", "#!/bin/sh\nkill -TERM $$\n"))
	b.Run(cmd)
	if signal := cmd.ProcessState.Sys().(syscall.WaitStatus).Signal(); signal != syscall.SIGTERM {
		t.Errorf("ended by %v, want SIGTERM", signal)
	}
}

func TestRunRefuses(t *testing.T) {
	b := sandbox.New(t)
	b.Hookcap("run").Want(t, 125, "needs an agent")
	b.Hookcap("run", "./codex").Want(t, 125, `cannot start "./codex"`, "give its path")
	b.Hookcap("run", "true").Want(t, 125, "cannot tell which agent", "--host codex")
	b.Hookcap("run", "--host", "vi", "true").Want(t, 125, "unknown host")
	b.Hookcap("run", b.Write("codex", runEcho), "-C", "nowhere").Want(t, 125, "nowhere")
}

func TestRunNamesWhatCodexWillNotCapture(t *testing.T) {
	b := sandbox.New(t)
	agent := b.Write("codex", runEcho)
	hooks := b.Write(filepath.Join(b.Home, ".codex", "hooks.json"), runHooks("good", "edited\u202e"))
	b.Write(filepath.Join(b.Home, ".codex", "config.toml"), runTrust(hooks, 0, "good")+runTrust(hooks, 1, "old"))
	b.Write("../managed/hooks.json", runHooks("admin"))
	got := b.Hookcap("run", agent, "exec", "-c", "a=1", "go").Want(t, 0,
		"capturing 1 of 3 hooks", "will not run: it has changed since it was trusted", "hooks.json:2: edited", "administrator's hook")
	args := strings.Split(got.Stdout, "\n")
	if !slices.Equal(slices.Delete(slices.Clone(args), 4, 5), []string{"exec", "-c", "a=1", "-c", "go", ""}) ||
		strings.Contains(args[4], "edited") || strings.Contains(args[4], "admin") || strings.Contains(got.Stderr, "\u202e") {
		t.Errorf("arguments %q\n%s", args, got.Stderr)
	}
	for _, flag := range [][]string{{"--disable", "hooks"}, {"-cfeatures.hooks=false"}, {"--ignore-user-config"}, {"--remote=ws://x"}} {
		if got := b.Hookcap(append([]string{"run", agent}, flag...)...).Want(t, 0, "no hook will be captured"); got.Stdout != strings.Join(flag, "\n")+"\n" {
			t.Errorf("with %q the agent got %q", flag, got.Stdout)
		}
	}
}

func TestRunKeepsASettingsFileOffTheCommandLine(t *testing.T) {
	b := sandbox.New(t)
	agent := b.Write("claude", runEcho)
	b.Write(".claude/settings.json", `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"a"},{"type":"command","command":"b","args":[]}]}]}}`)
	b.Write("own.json", "\ufeff"+`{"model":"m","env":{"TOKEN":"secret","CLAUDE_CODE_SHELL_PREFIX":"/own"}}`)
	got := b.Hookcap("run", agent, "-p", "--settings=own.json", "go").Want(t, 0, "capturing 1 of 2", "exec form")
	args := strings.Fields(got.Stdout)
	if len(args) != 4 {
		t.Fatalf("arguments %q", args)
	}
	info, err := os.Stat(args[2])
	if err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("the copy: %v, %v", info, err)
	}
	merged := gjson.Parse(b.Read(args[2]))
	if diff := cmp.Diff(`["m","secret"]`, merged.Get("[model,env.TOKEN]").Raw); diff != "" {
		t.Error(diff)
	}
	if shim := b.Read(merged.Get("env.CLAUDE_CODE_SHELL_PREFIX").Str); !strings.Contains(shim, "/own") {
		t.Errorf("the shim does not chain the user's prefix:\n%s", shim)
	}

	b.Hookcap("run", agent, "--bare").Want(t, 0, "will not run: hooks are disabled")
	b.Hookcap("run", agent, "--setting-sources", "user,local").Want(t, 0, "has no hooks here")

	// A copy elsewhere would protect another folder.
	b.Write("own.json", `{"permissions":{"deny":["Read(/secrets)"]},"env":{"CLAUDE_CODE_SHELL_PREFIX":"/own"}}`)
	if got := b.Hookcap("run", agent, "--settings", "own.json").Want(t, 0, "relative to its folder"); got.Stdout != "--settings\nown.json\n" {
		t.Errorf("arguments %q", got.Stdout)
	}
}
