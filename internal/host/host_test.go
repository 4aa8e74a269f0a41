package host_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"hookcap/internal/host"
	"hookcap/internal/testkit/sandbox"
)

func keys(object gjson.Result) []string {
	var names []string
	for name := range object.Map() {
		// These come only with a subagent, an MCP tool or a compaction.
		if !slices.Contains([]string{"agent_id", "agent_type", "mcp_server", "model", "prompt_id"}, name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func TestTablesAndSamplesFitRealPayloads(t *testing.T) {
	for folder, h := range map[string]*host.Host{"claude-code": &host.Claude, "codex": &host.Codex} {
		files, _ := filepath.Glob(sandbox.Repo(t, "testdata", "hosts", folder, "payloads", "*.json"))
		if len(files) == 0 {
			t.Fatalf("no payloads for %s", folder)
		}
		for _, file := range files {
			payload, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			about := host.ReadPayload(payload)
			event, known := h.Event(about.Event)
			if !known || host.Sender(payload) != h || event.Subject != "" && host.Field(payload, event.Subject) == "" {
				t.Errorf("%s: known %t, sender %s, subject %q", file, known, host.Sender(payload).Name, event.Subject)
			}
			want, got := keys(gjson.ParseBytes(payload)), keys(gjson.ParseBytes(h.Sample(about.Event, about.Tool, "/p")))
			if !slices.Equal(got, want) {
				t.Errorf("%s: the sample has %q, want %q", file, got, want)
			}
		}
	}
}

func TestEveryEventAndToolHasASample(t *testing.T) {
	if claude, codex := len(host.Claude.Events), len(host.Codex.Events); claude != 33 || codex != 14 {
		t.Errorf("%d and %d events, want 33 and 14", claude, codex)
	}
	for _, h := range host.All() {
		for _, event := range h.Events {
			for _, name := range append(h.SampleTools(), `mcp__odd"$P`) {
				for _, project := range []string{"/home/a b/$TOOL", `C:\Users\表 "x"`} {
					sample := h.Sample(event.Name, name, project)
					if !gjson.ValidBytes(sample) || host.Field(sample, "cwd") != project || host.Sender(sample) != h ||
						event.Subject != "" && host.Field(sample, event.Subject) == "" {
						t.Fatalf("%s: %s", h.Name, sample)
					}
					tool, _ := h.Tool(name)
					for _, m := range tool.Input {
						if event.AboutTool() && m.Required && host.Field(sample, "tool_input."+m.Name) == "" {
							t.Errorf("%s lacks %s", sample, m.Name)
						}
					}
				}
			}
		}
	}
}

func TestOlder(t *testing.T) {
	for version, want := range map[string]bool{
		"2.1.200": true, "2.1.99": true, "1.9.999": true, "2.1.294-beta.1": true,
		"2.1.295": false, "2.1.1000": false, "2.10.0": false, "": false, "dev": false,
	} {
		if got := host.Older(version, "2.1.295"); got != want {
			t.Errorf("Older(%q) = %t", version, got)
		}
	}
}
