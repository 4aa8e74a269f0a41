//go:build unix

package cli_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hookcap/capture"
	"hookcap/internal/agenttest"
	"hookcap/internal/sandbox"
)

// swapWitness is a hook that keeps its own record of each run, and blocks a call
// that names it.
const swapWitness = `#!/bin/sh
run=$(mktemp "$HOME/runs/$1.XXXXXX")
cat >"$run"
printf 'out \377 %s' "$1"
printf 'err 表 %s' "$1" >&2
! grep -q "forbid-$1" "$run" || exit 2
`

const swapMCPServer = `#!/bin/sh
while read -r line; do
	id=$(printf %s "$line" | sed -n 's/.*"id":\("[^"]*"\|[0-9]*\)[,}].*/\1/p')
	case $line in
	*'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"m","version":"1"}}' ;;
	*'"tools/list"'*) result='{"tools":[{"name":"ping","inputSchema":{"type":"object"}}]}' ;;
	*'"tools/call"'*) result='{"content":[{"type":"text","text":"pong"}]}' ;;
	*) [ -z "$id" ] || echo '{"jsonrpc":"2.0","id":'"$id"',"error":{"code":-32601,"message":"no"}}'; continue ;;
	esac
	echo '{"jsonrpc":"2.0","id":'"$id"',"result":'"$result"'}'
done
`

// A swapWorld has a hook of each form in each scope.
type swapWorld struct {
	*sandbox.Box
	t *testing.T
}

func swapEachClient(t *testing.T, test func(*testing.T, agenttest.Client)) {
	for name, client := range map[string]func(testing.TB) agenttest.Client{"current": agenttest.Claude, "old": agenttest.ClaudeOld} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, client(t))
		})
	}
}

func newSwapWorld(t *testing.T) swapWorld {
	w := swapWorld{sandbox.New(t), t}
	w.Write("hook.sh", swapWitness)
	w.Write(filepath.Join(w.Home, "runs", ".keep"), "")
	events := func(names ...string) string {
		var entries []string
		for _, name := range names {
			entries = append(entries, `{"type":"command","command":"\"$CLAUDE_PROJECT_DIR\"/hook.sh `+name+`-shell"}`,
				`{"type":"command","command":"${CLAUDE_PROJECT_DIR}/hook.sh","args":["`+name+`-exec"]}`)
		}
		return `"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[` + strings.Join(entries, ",") + `]}]}`
	}
	frontMatter := func(name string) string {
		return strings.ReplaceAll(`---
name: NAME
description: A NAME.
hooks:
  PreToolUse:
    - matcher: Bash
      hooks:
        - type: command
          command: '"$CLAUDE_PROJECT_DIR"/hook.sh NAME-shell'
        - type: command
          command: ${CLAUDE_PROJECT_DIR}/hook.sh
          args:
            - NAME-exec
---
Carry on.
`, "NAME", name)
	}
	user, market := filepath.Join(w.Home, ".claude"), filepath.Join(w.Home, "market")
	source := fmt.Sprintf(`{"source":"directory","path":%q}`, market)
	w.Write(user+"/settings.json", `{"enabledPlugins":{"p@m":true},`+events("user", "twin")+"}")
	w.Write(swapProject, "{"+events("project", "twin")+"}")
	w.Write(swapLocal, "{"+events("local", "twin")+"}")
	w.Write(".claude/skills/skill/SKILL.md", frontMatter("skill"))
	w.Write(".claude/agents/agent.md", frontMatter("agent"))
	w.Write(market+"/.claude-plugin/marketplace.json", `{"name":"m","owner":{"name":"o"},"plugins":[{"name":"p","source":"./p"}]}`)
	w.Write(market+"/p/.claude-plugin/plugin.json", `{"name":"p"}`)
	w.Write(market+"/p/hook.sh", swapWitness)
	w.Write(market+"/p/hooks/hooks.json", "{"+strings.ReplaceAll(events("plugin"), "PROJECT_DIR", "PLUGIN_ROOT")+"}")
	w.Write(user+"/plugins/known_marketplaces.json", fmt.Sprintf(`{"m":{"source":%s,"installLocation":%q,"lastUpdated":"2026-01-01T00:00:00Z"}}`, source, market))
	w.Write(user+"/plugins/installed_plugins.json", fmt.Sprintf(`{"version":2,"plugins":{"p@m":[{"scope":"user","installPath":%q}]}}`, market+"/p"))
	return w
}

// swapNames returns the names of the hooks of some scopes in one form.
func swapNames(form string, scopes ...string) (names []string) {
	if len(scopes) == 0 {
		scopes = []string{"user", "project", "local", "twin", "plugin", "skill", "agent"}
	}
	for _, scope := range scopes {
		names = append(names, scope+"-"+form)
	}
	return names
}

func (w swapWorld) run(client agenttest.Client, s agenttest.Session) agenttest.Result {
	trust := fmt.Sprintf(`{"projects":{%q:{"hasTrustDialogAccepted":true}}}`, w.Project)
	w.Write(filepath.Join(w.Home, ".claude", ".claude.json"), trust)
	s.Steps = slices.Insert(s.Steps, 0, agenttest.Tool("Skill", agenttest.Input{"skill": "skill"}))
	s.Args, s.Allow = append(s.Args, "--agent", "agent"), []string{"Bash", "Skill", "mcp__m__ping"}
	return client.Run(w.t, w.Box, s)
}

// witnessed returns the stdin of each hook that ran for the Bash call with a mark,
// which must be all of them, once.
func (w swapWorld) witnessed(mark string) map[string]string {
	w.t.Helper()
	runs := map[string]string{}
	paths, _ := filepath.Glob(filepath.Join(w.Home, "runs", "*-*"))
	for _, path := range paths {
		name, _, _ := strings.Cut(filepath.Base(path), ".")
		if stdin := w.Read(path); strings.Contains(stdin, mark) {
			if runs[name] != "" {
				w.t.Errorf("%s ran twice for %s", name, mark)
			}
			runs[name] = stdin
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(append(swapNames("shell"), swapNames("exec")...))), slices.Sorted(maps.Keys(runs))); diff != "" {
		w.t.Errorf("hooks that ran for %s (-want +got):\n%s", mark, diff)
	}
	return runs
}

func (w swapWorld) calls() (calls []*capture.Call) {
	log, err := os.Open(swapStatus(w.t, w.Box, "log"))
	if err != nil {
		w.t.Fatal(err)
	}
	defer log.Close()
	for reader := capture.NewReader(log); ; {
		call, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return calls
		} else if err != nil {
			w.t.Fatal(err)
		}
		calls = append(calls, call)
	}
}

// wantCaptured checks that the log has just the named hooks for a mark, byte for
// byte as they saw it, and returns how many those are.
func (w swapWorld) wantCaptured(mark string, names ...string) int {
	w.t.Helper()
	runs := w.witnessed(mark)
	var got, want []string
	for _, name := range names {
		code := 0
		if strings.Contains(runs[name], "forbid-"+name) {
			code = 2
		}
		want = append(want, fmt.Sprintf("%q %q %q %d", "out \377 "+name, "err 表 "+name, runs[name], code))
	}
	for _, c := range w.calls() {
		if strings.Contains(string(c.Stdin.Data), mark) {
			got = append(got, fmt.Sprintf("%q %q %q %d", c.Stdout.Data, c.Stderr.Data, c.Stdin.Data, c.Result.ExitCode))
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		w.t.Errorf("captures for %s (-want +got):\n%s", mark, diff)
	}
	return len(names)
}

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
				w.Hookcap("off").Want(t, 0, "waiting")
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
