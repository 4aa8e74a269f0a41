package claude_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hookcap/internal/agent/claude"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/configs"
	"hookcap/internal/testkit/sandbox"
)

// mark is a command that leaves its name in the file "ran".
func mark(name string) string { return "echo " + name + " >>$P/ran" }

// wantLiveHooksRun has the real Claude Code make one tool call, and compares the
// hooks that it ran with those that Load calls live.
func wantLiveHooksRun(t *testing.T, b *sandbox.Box, dir string) {
	t.Helper()
	var predicted []string
	for _, h := range claude.Agent.Load(configs.Project(b, dir)).Live() {
		predicted = append(predicted, strings.Fields(h.Command)[1])
	}
	b.Write("ran", "")
	session := agenttest.Session{Dir: filepath.Join(b.Project, dir), Steps: []agenttest.Step{agenttest.Shell("true")}}
	agenttest.Claude(t).Run(t, b, session).Want(t, 0)
	ran := slices.Sorted(strings.FieldsSeq(b.Read("ran")))
	if diff := cmp.Diff(slices.Sorted(slices.Values(predicted)), ran); diff != "" {
		t.Errorf("-predicted +ran:\n%s", diff)
	}
}

func TestClaudeAgreesOnMistakes(t *testing.T) {
	paths := []string{userFile, localFile, "sub/" + projectFile, "sub/" + localFile}
	for batch := range slices.Chunk(claudeMistakes, len(paths)) {
		t.Run(batch[0].String(), func(t *testing.T) {
			files := configs.Tree{"sub/x": ""}
			for i, m := range batch {
				files[paths[i]] = m.File(func(name string) string { return mark(fmt.Sprint(name, i)) })
			}
			wantLiveHooksRun(t, configs.Machine(t, files), "sub")
		})
	}
}

func TestClaudeAgreesOnInstalledPlugins(t *testing.T) {
	client := agenttest.Claude(t)
	files := configs.Tree{
		userFile: configs.Stop(mark("twice")), projectFile: configs.Stop(mark("twice")),

		"~/m/.claude-plugin/marketplace.json": `{"name":"m","owner":{"name":"x"},"plugins":[{"name":"a","source":"./a"},
			{"name":"b","source":"./b","hooks":` + configs.StopEvent(mark("entry")) + `},{"name":"c","source":"./c"}]}`,
		"~/m/a/.claude-plugin/plugin.json": `{"name":"a","hooks":["./more.json",` + configs.StopEvent(mark("inline")) + `]}`,
		"~/m/a/hooks/hooks.json":           configs.Stop(mark("twice")),
		"~/m/a/more.json":                  configs.Stop(mark("more")),
		"~/m/b/.claude-plugin/plugin.json": `{"name":"b"}`,
		"~/m/c/.claude-plugin/plugin.json": `{"name":"c"}`,
		"~/m/c/hooks/hooks.json":           configs.Stop(mark("disabled")),
	}
	b := configs.Machine(t, files)
	script := b.Write("install.sh", `set -e; "$1" plugin marketplace add ~/m
		"$1" plugin install a@m; "$1" plugin install b@m --scope project; "$1" plugin install c@m; "$1" plugin disable c@m`)
	client.Run(t, b, agenttest.Session{Via: []string{"sh", script}}).Want(t, 0)
	configs.Write(b, configs.Tree{"~/m/b/hooks/hooks.json": "\ufeff" + configs.Stop(mark("bom"))})
	wantLiveHooksRun(t, b, "")
	if got := len(claude.Agent.Load(configs.Project(b, "")).Live()); got != 5 {
		t.Errorf("%d live hooks, want 5", got)
	}
}
