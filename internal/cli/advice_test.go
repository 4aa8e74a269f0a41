//go:build linux

package cli_test

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"hookcap/internal/agent/agents"
	"hookcap/internal/agent/codex"
	"hookcap/internal/codepage"
	"hookcap/internal/codepage/emulate"
	"hookcap/internal/render"
	"hookcap/internal/settings"
	"hookcap/internal/testkit/configs"
	"hookcap/internal/testkit/sandbox"
)

// An adviceCase is a broken hook in testdata/advice.yaml, whose head explains the fields.
type adviceCase struct {
	Hook ruleCase `yaml:",inline"`

	Fixture         int
	By, Page        string
	Take            string
	Edit            [][3]string
	Run             string
	Moved, Want     string
	Trusts, Remains bool
}

// TestAdvice follows each piece of advice as it is printed, and then needs the hook to do its job.
func TestAdvice(t *testing.T) {
	t.Parallel()
	sandbox.Need(t, "python3")
	sandbox.Need(t, "jq")
	var all struct {
		Files    map[string]string
		Untested map[string]string
		Cases    map[string][]adviceCase
	}
	text, err := os.ReadFile(sandbox.Repo(t, "testdata", "advice.yaml"))
	configs.Must(t, err)
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	configs.Must(t, decoder.Decode(&all))

	for _, id := range advisers(t) {
		if (len(all.Cases[id]) == 0) == (all.Untested[id] == "") {
			t.Errorf("testdata/advice.yaml needs either a case for %s, or the reason why its advice cannot be applied", id)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(all.Cases)) {
		for i, c := range all.Cases[id] {
			t.Run(caseName(id+"/", i), func(t *testing.T) {
				t.Parallel()
				box := sandbox.New(t)
				if c.Fixture > 0 {
					var fixture ruleFixture
					configs.Must(t, yaml.Unmarshal([]byte(box.Read(sandbox.Repo(t, "testdata", "rules", id+".yaml"))), &fixture))
					c.Hook = fixture.Bad[c.Fixture-1]
				}
				own := c.Hook.Files
				c.Hook.Files = maps.Clone(all.Files)
				maps.Copy(c.Hook.Files, own)
				c.check(t, box, id)
			})
		}
	}
}

// advisers returns the ids of doctor's and probe's rules, and "replay".
func advisers(t *testing.T) []string {
	t.Helper()
	page, err := os.ReadFile(sandbox.Repo(t, "docs", "probe.md"))
	configs.Must(t, err)
	ids := append(regexp.MustCompile(`\bprobe-[a-z-]+`).FindAllString(string(page), -1), "replay")
	fixtures, _ := filepath.Glob(sandbox.Repo(t, "testdata", "rules", "*.yaml"))
	for _, file := range fixtures {
		ids = append(ids, strings.TrimSuffix(filepath.Base(file), ".yaml"))
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

func (c adviceCase) check(t *testing.T, box *sandbox.Box, id string) {
	h := &c.Hook
	h.Event, h.Text = cmp.Or(h.Event, "PreToolUse"), cmp.Or(h.Text, "rm -rf x")
	if h.Script == "" {
		h.Command = cmp.Or(h.Command, `"$CLAUDE_PROJECT_DIR"/guard.sh`)
	}
	if c.Page != "" {
		page, err := codepage.Parse(c.Page)
		configs.Must(t, err)
		session, err := emulate.Start(page, box.Env)
		configs.Must(t, err)
		defer session.Close()
		session.SetConsole(t.Context(), page.Number, emulate.Run{Args: []string{h.Command}})
		h.Env = append(session.Env, h.Env...)
	}
	box.Env = append(box.Env, "PATH="+filepath.Join(box.Project, "tools")+":"+filepath.Join(box.Project, "bin")+":"+filepath.Dir(sandbox.Binary(t))+":"+sandbox.Path())
	h.build(t, box)
	before := c.findings(t, box)
	i := slices.IndexFunc(before, func(f render.FindingRow) bool { return f.Rule == id })
	if i < 0 {
		t.Fatalf("no %s among %+v, after:\n%s", id, before, box.Hookcap("show").Stdout)
	}
	c.follow(t, box, before[i])

	if c.Trusts {
		config := filepath.Join(box.Home, ".codex", "config.toml")
		key, hash := codex.Trust(settings.Read(codex.Agent.Interpret, filepath.Join(box.Project, ".codex", "hooks.json"), settings.Project).Hooks[0])
		project, _, _ := strings.Cut(box.Read(config), "[hooks.state")
		box.Write(config, project+fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", key, hash))
	}
	box.Hookcap("clean").Want(t, 0)
	c.wantJobDone(t, box)
	for _, f := range c.findings(t, box) {
		if f.Rule == id && c.Remains {
			continue
		} else if f.Rule == id || f.Severity != "note" || strings.HasPrefix(f.Rule, "probe-") {
			t.Errorf("after %q, hookcap still finds %+v", before[i].Fix, f)
		}
	}
}

// findings runs the command that advises. replay has no findings, so its text stands for one.
func (c adviceCase) findings(t *testing.T, box *sandbox.Box) []render.FindingRow {
	t.Helper()
	args := strings.Fields(cmp.Or(c.By, "doctor"))
	if c.Hook.Why {
		args = []string{"why"}
	}
	if args[0] != "replay" {
		rows := sandbox.Rows[render.FindingRow](t, box.Hookcap(append(args, "--json")...).Stdout)
		return slices.DeleteFunc(rows, func(f render.FindingRow) bool { return f.Rule == "" })
	}
	got := box.Hookcap(args...)
	if _, fix, advised := strings.Cut(got.Stdout, " fix: "); advised || got.Code != 0 {
		return []render.FindingRow{{Rule: "replay", Fix: fix}}
	}
	return nil
}

func (c adviceCase) follow(t *testing.T, box *sandbox.Box, f render.FindingRow) {
	t.Helper()
	entries := map[string]string{"": ".claude/settings.json", "codex": ".codex/hooks.json"}[c.Hook.Host]
	if c.Take == "" {
		entry := regexp.MustCompile(`"command": "(?:[^"\\]|\\.)*"`)
		if f.Entry == "" {
			t.Fatalf("the advice is no entry: %s", f.Fix)
		}
		box.Write(entries, entry.ReplaceAllLiteralString(box.Read(entries), f.Entry))
		return
	}
	taken := regexp.MustCompile(c.Take).FindStringSubmatch(f.Fix)
	if taken == nil {
		t.Fatalf("%s is not in the advice: %s", c.Take, f.Fix)
	}
	fill := func(text string) string {
		return regexp.MustCompile(`<\d>`).ReplaceAllStringFunc(text, func(group string) string { return taken[group[1]-'0'] })
	}
	for _, edit := range c.Edit {
		file := cmp.Or(edit[0], entries)
		content := box.Read(file)
		if !strings.Contains(content, fill(edit[1])) {
			t.Fatalf("%q is not in %s", fill(edit[1]), content)
		}
		box.Write(file, strings.Replace(content, fill(edit[1]), fill(edit[2]), 1))
	}
	if c.Run != "" {
		box.Run(box.Command("sh", "-ec", fill(c.Run))).Want(t, 0)
	}
}

// wantJobDone runs the one hook that the agent would now start.
func (c adviceCase) wantJobDone(t *testing.T, box *sandbox.Box) {
	t.Helper()
	h := c.Hook
	h.Event = cmp.Or(c.Moved, h.Event)
	args := []string{"doctor", "--json", "--event", h.Event}
	if strings.HasSuffix(h.Event, "ToolUse") {
		args = append(args, "--tool", cmp.Or(h.Tool, "Bash"))
	}
	type row struct {
		Fires   string             `json:"fires"`
		Hook    string             `json:"hook"`
		Verdict *render.VerdictRow `json:"verdict"`
	}
	listed := box.Hookcap(args...).Stdout
	firing := slices.DeleteFunc(sandbox.Rows[row](t, listed), func(r row) bool { return r.Fires == "" || r.Fires == "no" })
	if len(firing) != 1 {
		t.Fatalf("one hook should fire:\n%s", listed)
	}
	host, err := agents.Named(cmp.Or(h.Host, "claude"))
	configs.Must(t, err)
	h.Command, h.Stopped = firing[0].Hook, false
	h.run(t, box, host, h.payload(box, h.Text))
	shown := box.Hookcap("show", "--json").Stdout
	want := cmp.Or(c.Want, "blocked")
	if got := sandbox.Rows[row](t, shown); len(got) != 1 || got[0].Verdict.Outcome != want {
		t.Fatalf("the outcome should be %q:\n%s", want, shown)
	}
}
