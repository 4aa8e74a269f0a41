//go:build unix

package cli_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hookcap/capture"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/sandbox"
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
	log := strings.NewReader(w.Read(swapStatus(w.t, w.Box, "log")))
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
