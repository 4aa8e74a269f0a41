//go:build linux

package settings_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"hookcap/internal/settings"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/sandbox"
	"hookcap/internal/trust"
)

// mark is a command that leaves its name in the file "ran".
func mark(name string) string { return "echo " + name + " >>$P/ran" }

// wantLiveHooksRun has the real Claude Code make one tool call, and compares the
// hooks that it ran with those that Load calls live.
func wantLiveHooksRun(t *testing.T, b *sandbox.Box, dir string) {
	t.Helper()
	var predicted []string
	for _, h := range settings.Load(claude, project(b, dir)).Live() {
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
			files := tree{"sub/x": ""}
			for i, m := range batch {
				files[paths[i]] = m.file(func(name string) string { return mark(fmt.Sprint(name, i)) })
			}
			wantLiveHooksRun(t, machine(t, files), "sub")
		})
	}
}

func TestClaudeAgreesOnInstalledPlugins(t *testing.T) {
	client := agenttest.Claude(t)
	files := tree{
		userFile: stop(mark("twice")), projectFile: stop(mark("twice")),

		"~/m/.claude-plugin/marketplace.json": `{"name":"m","owner":{"name":"x"},"plugins":[{"name":"a","source":"./a"},
			{"name":"b","source":"./b","hooks":` + stopEvent(mark("entry")) + `},{"name":"c","source":"./c"}]}`,
		"~/m/a/.claude-plugin/plugin.json": `{"name":"a","hooks":["./more.json",` + stopEvent(mark("inline")) + `]}`,
		"~/m/a/hooks/hooks.json":           stop(mark("twice")),
		"~/m/a/more.json":                  stop(mark("more")),
		"~/m/b/.claude-plugin/plugin.json": `{"name":"b"}`,
		"~/m/c/.claude-plugin/plugin.json": `{"name":"c"}`,
		"~/m/c/hooks/hooks.json":           stop(mark("disabled")),
	}
	b := machine(t, files)
	script := b.Write("install.sh", `set -e; "$1" plugin marketplace add ~/m
		"$1" plugin install a@m; "$1" plugin install b@m --scope project; "$1" plugin install c@m; "$1" plugin disable c@m`)
	client.Run(t, b, agenttest.Session{Via: []string{"sh", script}}).Want(t, 0)
	write(b, tree{"~/m/b/hooks/hooks.json": "\ufeff" + stop(mark("bom"))})
	wantLiveHooksRun(t, b, "")
	if got := len(settings.Load(claude, project(b, "")).Live()); got != 5 {
		t.Errorf("%d live hooks, want 5", got)
	}
}

// wantCodexLists compares Load with the real client's answer to hooks/list.
func wantCodexLists(t *testing.T, b *sandbox.Box, dir string) {
	t.Helper()
	p := project(b, dir)
	var predicted, listed []string
	for _, h := range settings.Load(codex, p).Hooks {
		if (h.Live() || h.Off == settings.Untrusted) && h.Trust.State != trust.UntrustedProject {
			predicted = append(predicted, fmt.Sprint(h.Trust.Hook.Key(), " ", h.Trust.Hook.Hash(), " ", h.Live()))
		}
	}
	b.Write(filepath.Join(b.Home, "ask"), `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{"cwds":["`+p.Dir+`"]}}
`)
	script := b.Write(filepath.Join(b.Home, "list.sh"), `: >~/answer
		{ cat ~/ask; until grep -q '"id":2' ~/answer; do sleep 0.05; done; } | "$1" -c analytics.enabled=false app-server >>~/answer`)
	agenttest.Codex(t).Run(t, b, agenttest.Session{Via: []string{"sh", script}, Dir: b.Home})
	answer := gjson.Get(b.Read(filepath.Join(b.Home, "answer")), "..#(id==2).result.data.0.hooks")
	if !answer.IsArray() {
		t.Fatalf("no list in %s", b.Read(filepath.Join(b.Home, "answer")))
	}
	for _, h := range answer.Array() {
		hash, _, _ := strings.Cut(h.Get("currentHash").Str, "/")
		listed = append(listed, fmt.Sprint(h.Get("key").Str, " ", hash, " ", h.Get("enabled").Bool() && h.Get("trustStatus").Str == "trusted"))
	}
	slices.Sort(predicted)
	slices.Sort(listed)
	if diff := cmp.Diff(predicted, listed); diff != "" {
		t.Errorf("-predicted +listed:\n%s", diff)
	}
}

func TestCodexAgreesOnTrust(t *testing.T) {
	for _, c := range codexCases {
		t.Run(c.name, func(t *testing.T) {
			b := machine(t, tree{".codex/hooks.json": stop("a")})
			write(b, c.files)
			wantCodexLists(t, b, c.dir)
		})
	}
	t.Run("through a link", func(t *testing.T) {
		b := machine(t, tree{".codex/hooks.json": stop("a"), userConfig: trustedProject + state(projectKey, stopHash("a"))})
		must(t, os.Symlink(b.Project, b.Project+"-link"))
		wantCodexLists(t, b, "../project-link")
	})
}

// Every folder down to the working one has its own file, so one launch reads them all.
func TestCodexAgreesOnMistakesAndFields(t *testing.T) {
	files, dir := tree{userConfig: trustedProject}, ""
	for _, m := range codexMistakes {
		dir = filepath.Join(dir, "d")
		files[filepath.Join(dir, ".codex", "hooks.json")] = m.file(strings.ToUpper)
	}
	for _, event := range codex.Events {
		files[".codex/config.toml"] += "[[hooks." + event.Name + `]]
			matcher = "x|y"
			hooks = [{type = "command", command = "a\u2028\"", timeout = 0x10, additionalContextLimit = 1_000, statusMessage = ""}]
			`
	}
	files[".codex/config.toml"] += `[[hooks.PreToolUse]]
		hooks = [{type = "mcp_tool", server = "s", tool = "t", input = {z = [1, true], a.b = "c"}}]`
	wantCodexLists(t, machine(t, files), dir)
}
