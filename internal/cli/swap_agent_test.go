//go:build unix

package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hookcap/capture"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/sandbox"
)

// swapCalls are a call that needs bash and its own environment, and two that are blocked.
func swapCalls(phase string) []agenttest.Step {
	return []agenttest.Step{
		agenttest.Shell(`[[ 表 == 表 ]] && echo "it's ${BASH_VERSION:+bash} [${CLAUDE_CODE_SHELL_PREFIX-}] $SHLVL" # ` + phase + "-1"),
		agenttest.Shell("echo forbid-project-shell " + phase + "-2"),
		agenttest.Shell("echo forbid-local-exec " + phase + "-3"),
	}
}

// swapOutcomes drops the command that a block message quotes for an exec-form hook.
func swapOutcomes(results []agenttest.ToolResult) (outcomes []string) {
	quoted := regexp.MustCompile(`\[.*local-exec\]`)
	for _, r := range results {
		outcomes = append(outcomes, fmt.Sprint(r.IsError, " ", quoted.ReplaceAllString(r.Text, "[]")))
	}
	return outcomes
}

func (w swapWorld) wantBareOutcomes(results []agenttest.ToolResult) {
	w.t.Helper()
	bare := swapOutcomes(results[:3])
	if !strings.Contains(bare[0], "it's bash []") || !strings.Contains(bare[1], "err 表 project-shell") || !strings.Contains(bare[2], "err 表 local-exec") {
		w.t.Fatalf("without hookcap: %q", bare)
	}
	for phase := range slices.Chunk(results[3:], 3) {
		if diff := cmp.Diff(bare, swapOutcomes(phase)); diff != "" {
			w.t.Errorf("tool results (-bare +got):\n%s", diff)
		}
	}
}

func TestSwapInARunningAgent(t *testing.T) {
	swapEachClient(t, func(t *testing.T, client agenttest.Client) {
		w := newSwapWorld(t)
		files := map[string]string{}
		for _, name := range []string{swapLocal, swapProject, swapUserFile(w.Box), ".claude/skills/skill/SKILL.md", ".claude/agents/agent.md"} {
			files[name] = w.Read(name)
		}
		var calls []*capture.Call
		result := w.run(client, agenttest.Session{Steps: slices.Concat(
			swapCalls("before"),
			[]agenttest.Step{agenttest.Do(func() {
				w.Hookcap("on").Want(t, 0, "live in the running")
				for name, content := range files {
					if name != swapLocal {
						swapWantFile(t, w.Box, name, content)
					}
				}
			})},
			swapCalls("plain"),
			[]agenttest.Step{agenttest.Do(func() { w.Hookcap("on", "--in-place").Want(t, 0) })},
			swapCalls("in-place"),
			[]agenttest.Step{agenttest.Do(func() {
				w.Hookcap("off").Want(t, 0, "waiting", "until it restarts")
				w.checkLivePhases()
				calls = w.calls()
				swapLoseHome(t, w.Box) // an agent that still used the shim would fail now
			})},
			swapCalls("after"),
		)})
		w.wantBareOutcomes(result.Tools[1:])
		w.witnessed("after-1")
		for name, content := range files {
			swapWantFile(t, w.Box, name, content)
		}
		for _, c := range calls {
			if !strings.Contains(c.Command.String(), "hook.sh") {
				t.Errorf("recorded %s", c.Command)
			}
		}
	})
}

func (w swapWorld) checkLivePhases() {
	for _, call := range []string{"-1", "-2", "-3"} {
		w.wantCaptured("before" + call)
		w.wantCaptured("plain"+call, append(swapNames("shell"), "local-exec")...)
		// A plugin, a skill in use and the session's agent are read once.
		w.wantCaptured("in-place"+call, append(swapNames("shell"), swapNames("exec", "user", "project", "local", "twin")...)...)
	}
}

func TestSwapBeforeTheAgentStarts(t *testing.T) {
	swapEachClient(t, func(t *testing.T, client agenttest.Client) {
		w := newSwapWorld(t)
		session := func(phase string) agenttest.Session {
			return agenttest.Session{
				Steps: append(swapCalls(phase), agenttest.Tool("mcp__m__ping", agenttest.Input{})),
				Args:  []string{"--mcp-config", w.Write("mcp.json", fmt.Sprintf(`{"mcpServers":{"m":{"command":%q}}}`, w.Write("mcp server", swapMCPServer)))},
				Env:   []string{"AI_AGENT=claude-code_2-1-328_agent"}, // as when one agent starts another
			}
		}
		bare := w.run(client, session("bare"))
		w.Hookcap("on", "--in-place").Want(t, 0, "when Claude Code starts")
		got := w.run(client, session("on"))
		w.wantBareOutcomes(slices.Concat(bare.Tools[1:4], got.Tools[1:4]))
		if got.Tools[4].Text != "pong" {
			t.Errorf("the MCP server answered %+v", got.Tools[4])
		}
		count := 0
		for _, mark := range []string{"on-1", "on-2", "on-3"} {
			count += w.wantCaptured(mark, append(swapNames("shell"), swapNames("exec")...)...)
		}
		if calls := w.calls(); len(calls) != count {
			t.Errorf("%d calls were recorded, of which %d are hooks", len(calls), count)
		}
		if result := w.Hookcap("off").Want(t, 0); strings.Contains(result.Stderr, "waiting") {
			t.Error("off waited for an agent that had ended")
		}
	})
}

func TestSwapWithAStatusLineAndNoBinary(t *testing.T) {
	swapEachClient(t, func(t *testing.T, client agenttest.Client) {
		w := swapWorld{sandbox.New(t), t}
		w.Write(swapProject, `{"statusLine":{"type":"command","command":"grep -q session_id && echo status-$((6*7))"},`+
			swapHooks(`{"type":"command","command":"echo ran >>runs; ! grep -q forbid || { echo refused >&2; exit 2; }"}`)[1:])
		binary := swapCopyBinary(t, w.Box, "bin/hookcap")
		w.Run(w.Command(binary, "on")).Want(t, 0)
		result := client.Run(t, w.Box, agenttest.Session{Interactive: true, Steps: []agenttest.Step{
			agenttest.Shell("echo one"),
			agenttest.AtTerminal(func(terminal *agenttest.Terminal) {
				terminal.WaitFor("status-42")
				if err := os.Remove(binary); err != nil {
					t.Error(err)
				}
			}),
			agenttest.Shell("echo two"), agenttest.Shell("echo forbid"),
		}})
		if got := swapOutcomes(result.Tools); got[0] != "false one" || got[1] != "false two" || !strings.Contains(got[2], "refused") {
			t.Errorf("tool results: %q", got)
		}
		swapWantFile(t, w.Box, "runs", "ran\nran\nran\n")
		if calls := w.calls(); len(calls) != 1 || !strings.Contains(calls[0].Command.Text, "forbid") {
			t.Errorf("want only the first call of the hook, got %+v", calls)
		}
	})
}

func TestSwapChainsTheUsersPrefix(t *testing.T) {
	swapEachClient(t, func(t *testing.T, client agenttest.Client) {
		box := sandbox.New(t)
		box.Write(swapProject, swapHooks(`{"type":"command","command":"echo \"$BOXED\" >>runs"}`))
		earlier := box.Write("my box", "#!/bin/sh\nBOXED=x$BOXED exec bash -c \"$1\"\n")
		look := agenttest.Shell(`echo "$BOXED $CLAUDE_CODE_SHELL_PREFIX"`)
		box.Env = append(box.Env, "CLAUDE_CODE_SHELL_PREFIX="+earlier)
		result := client.Run(t, box, agenttest.Session{Steps: []agenttest.Step{
			agenttest.Do(func() { box.Hookcap("on").Want(t, 0, earlier) }), look,
			agenttest.Do(func() {
				if swapLogSize(t, box) == "0" {
					t.Error("nothing was captured")
				}
				box.Hookcap("off").Want(t, 0)
				swapLoseHome(t, box)
			}), look,
		}})
		if got := swapOutcomes(result.Tools); got[0] != "false x "+earlier || got[1] != got[0] {
			t.Errorf("tool results: %q", got)
		}
		swapWantFile(t, box, "runs", "x\nx\n")
	})
}

// Releases differ in whether a program's exit 2 gets through PowerShell.
func TestSwapKeepsPowerShellVerdicts(t *testing.T) {
	swapEachClient(t, func(t *testing.T, client agenttest.Client) {
		sandbox.Need(t, "pwsh")
		box := sandbox.New(t)
		box.Write("guard.sh", "#!/bin/sh\ngrep -q forbid || exit 0\necho refused >&2\nexit 2\n")
		box.Write(swapLocal, swapHooks(`{"type":"command","shell":"powershell","command":"& \"${CLAUDE_PROJECT_DIR}/guard.sh\""}`))
		session := agenttest.Session{Steps: []agenttest.Step{agenttest.Shell("echo fine"), agenttest.Shell("echo forbid")}}
		bare := client.Run(t, box, session).Tools
		box.Hookcap("on").Want(t, 0, "yes (in-place)")
		for i, got := range client.Run(t, box, session).Tools {
			if got.IsError != bare[i].IsError || strings.Contains(got.Text, "refused") != strings.Contains(bare[i].Text, "refused") {
				t.Errorf("got %+v, bare %+v", got, bare[i])
			}
		}
		if calls := (swapWorld{box, t}).calls(); len(calls) != 2 || filepath.Base(calls[1].Command.Args[0]) != "pwsh" || string(calls[1].Stderr.Data) != "refused\n" {
			t.Errorf("captured %+v", calls)
		}
	})
}
