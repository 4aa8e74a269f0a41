package codex_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"hookcap/internal/agent/codex"
	"hookcap/internal/settings"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/configs"
	"hookcap/internal/testkit/sandbox"
)

// wantCodexLists compares Load with the real client's answer to hooks/list.
func wantCodexLists(t *testing.T, b *sandbox.Box, dir string) {
	t.Helper()
	p := configs.Project(b, dir)
	var predicted, listed []string
	for _, h := range codex.Agent.Load(p).Hooks {
		if (h.Live() || h.Off == settings.Untrusted) && (h.Distrust == nil || !h.Distrust.Project) {
			key, hash := codex.Trust(h)
			predicted = append(predicted, fmt.Sprint(key, " ", hash, " ", h.Live()))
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
			b := configs.Machine(t, configs.Tree{".codex/hooks.json": configs.Stop("a")})
			configs.Write(b, c.files)
			wantCodexLists(t, b, c.dir)
		})
	}
	t.Run("through a link", func(t *testing.T) {
		b := configs.Machine(t, configs.Tree{".codex/hooks.json": configs.Stop("a"), userConfig: trustedProject + state(projectKey, stopHash("a"))})
		configs.Must(t, os.Symlink(b.Project, b.Project+"-link"))
		wantCodexLists(t, b, "../project-link")
	})
}

// Every folder down to the working one has its own file, so one launch reads them all.
func TestCodexAgreesOnMistakesAndFields(t *testing.T) {
	files, dir := configs.Tree{userConfig: trustedProject}, ""
	for _, m := range codexMistakes {
		dir = filepath.Join(dir, "d")
		files[filepath.Join(dir, ".codex", "hooks.json")] = m.File(strings.ToUpper)
	}
	for _, event := range codex.Agent.Facts().Events {
		files[".codex/config.toml"] += "[[hooks." + event.Name + `]]
			matcher = "x|y"
			hooks = [{type = "command", command = "a\u2028\"", timeout = 0x10, additionalContextLimit = 1_000, statusMessage = ""}]
			`
	}
	files[".codex/config.toml"] += `[[hooks.PreToolUse]]
		hooks = [{type = "mcp_tool", server = "s", tool = "t", input = {z = [1, true], a.b = "c"}}]`
	wantCodexLists(t, configs.Machine(t, files), dir)
}
