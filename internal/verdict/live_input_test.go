//go:build linux

package verdict_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"hookcap/internal/agent"
	"hookcap/internal/agent/claude"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/verdict"
)

// TestLiveUpdatedInput spoils each field of the built-in tools' inputs in turn. The
// hook answers "ask", which print mode refuses, so that no tool runs.
func TestLiveUpdatedInput(t *testing.T) {
	t.Parallel()
	names := []string{"Bash", "Read", "Write", "Edit", "Glob", "Grep", "Agent", "WebFetch", "WebSearch", "Skill", "TaskCreate", "TaskUpdate"}
	var trials []trial
	var steps []agenttest.Step
	for _, name := range names {
		var input object
		if err := json.Unmarshal([]byte(gjson.GetBytes(claude.Agent.Facts().Sample("PreToolUse", name, t.TempDir()), "tool_input").Raw), &input); err != nil {
			t.Fatal(err)
		}
		if name == "Edit" {
			input["old_string"] = "" // or the file would have to exist
		}
		tool, _ := claude.Agent.Facts().Tool(name)
		for _, changed := range spoiled(tool, input) {
			trials = append(trials, trial{{stdout: specific(`"permissionDecision":"ask","updatedInput":` + changed)}})
			steps = append(steps, agenttest.Tool(name, input))
		}
	}
	r := newRig(t, claude.Agent, agenttest.Claude(t), "PreToolUse", trials)
	r.box.Write(".claude/commands/review.md", "Review")
	got := r.run(agenttest.Session{Steps: steps, Allow: names, Env: []string{"CLAUDE_CODE_ENABLE_TASKS=1"}}, 1)
	r.tool = func(i int) string { return got.Tools[i].Tool }
	r.compare(got, func(i int) seen {
		if strings.Contains(got.Tools[i].Text, "updatedInput") {
			return seen{effect: verdict.Block}
		}
		return seen{effect: verdict.Ask, updated: true}
	})
}

// spoiled returns inputs, as JSON, that each differ from input in one field.
func spoiled(tool agent.Tool, input object) (inputs []string) {
	try := func(name string, v any) {
		changed := maps.Clone(input)
		if changed[name] = v; v == nil {
			delete(changed, name)
		}
		text, _ := json.Marshal(changed, json.Deterministic(true))
		inputs = append(inputs, string(text))
	}
	try("unknown", 1)
	for _, m := range tool.Input {
		switch {
		case m.Required:
			try(m.Name, nil)
		case m.Type == agent.Bool:
			try(m.Name, "true")
		case m.Type == agent.Number:
			try(m.Name, "1")
		case m.Values != nil:
			try(m.Name, "x")
		default:
			try(m.Name, 1)
		}
	}
	return inputs
}
