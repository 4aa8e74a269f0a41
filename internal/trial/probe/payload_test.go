package probe

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/agent/claude"
	"hookcap/internal/agent/codex"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/history"
	"hookcap/internal/home"
	"hookcap/internal/jsonstr"
	"hookcap/internal/trial"
)

func selectorOf(h agent.Agent, event, matcher, condition string) trial.Selector {
	planner := trial.Planner{Project: home.Project{Dir: "/p"}}
	return planner.Selector(h, event, matcher, condition)
}

func TestBaitBitesInEverySample(t *testing.T) {
	for _, h := range agents.All() {
		for _, event := range h.Facts().Events {
			samples := samples(selectorOf(h, event.Name, "", ""), "")
			if len(samples) == 0 {
				t.Errorf("%s has no sample for %s", h.Facts().Name, event.Name)
			}
			for _, x := range samples {
				for _, page := range codepage.All() {
					want := []codepage.Kind{codepage.Garbled}
					if page == codepage.CP932 || page == codepage.CP936 || page == codepage.CP950 {
						want = []codepage.Kind{codepage.EscapeLost, codepage.ParseError}
						if jsonstr.First(x.payload, h.Facts().Fields.Texts...) == "" {
							want = want[1:]
						}
					}
					var got []codepage.Kind
					for _, payload := range baited(x.payload, h.Facts().Fields, page, true) {
						if !jsontext.Value(payload).IsValid() {
							t.Fatalf("not JSON: %s", payload)
						}
						got = append(got, codepage.Analyze(page, payload).Kind)
					}
					if !slices.Equal(got, want) {
						t.Errorf("%s does %v, want %v, to baited %s", page, got, want, x.payload)
					}
				}
			}
		}
	}
}

func TestSamplesFitTheEntry(t *testing.T) {
	for _, c := range []struct {
		host                      agent.Agent
		event, matcher, condition string
		field, want               string // the values of field, without repeats
	}{
		{claude.Agent, "PreToolUse", "", "", "tool_name", "Bash Write Edit"},
		{claude.Agent, "PreToolUse", "Edit|Write", "", "tool_name", "Write Edit"},
		{claude.Agent, "PreToolUse", "mcp__github__.*", "", "tool_name", "mcp__github__sample"},
		{claude.Agent, "PreToolUse", "Bash(", "", "tool_name", ""},
		{claude.Agent, "PreToolUse", "Bash", "Bash(npm publish *)", "tool_input.command", "npm publish hookcap-sample"},
		{claude.Agent, "PostToolUse", "Bash", "", "tool_input.command", "echo hello"},
		{claude.Agent, "SessionStart", "compact", "", "source", "compact"},
		{codex.Agent, "PreToolUse", "Edit|Write", "", "tool_name", "apply_patch"},
	} {
		var got []string
		for _, x := range samples(selectorOf(c.host, c.event, c.matcher, c.condition), "") {
			got = append(got, gjson.GetBytes(x.payload, c.field).String())
		}
		if got := strings.Join(slices.Compact(got), " "); got != c.want {
			t.Errorf("%s %q %q: %s is %q, want %q", c.event, c.matcher, c.condition, c.field, got, c.want)
		}
	}
}

func TestChoiceIsBoundedAndKeepsTheBlockedCall(t *testing.T) {
	var c choice
	for i := range 1000 {
		call := history.FromPayload(fmt.Sprint(i), claude.Agent.Facts().Sample("PreToolUse", fmt.Sprint("mcp__s__t", i%50), "/p"))
		if call.Result = (capture.Result{Status: capture.Exited}); i == 3 {
			call.Result.ExitCode = 2
		}
		call.Command.Text = "guard"
		c.offer(diagnose.Analyze(call))
	}
	var ids []string
	for _, call := range c.calls() {
		ids = append(ids, call.ID)
	}
	if want := []string{"3", "999", "998", "997", "996"}; !slices.Equal(ids, want) {
		t.Errorf("chose %v, want %v", ids, want)
	}
}

func FuzzBaited(f *testing.F) {
	f.Add(claude.Agent.Facts().Sample("PreToolUse", "", "/p"))
	f.Add([]byte(" {\n \"prompt\" : \"a\\u00e9; b\" }\r\n"))
	f.Add([]byte(`{}`))
	f.Fuzz(func(t *testing.T, payload []byte) {
		before := bytes.Clone(payload)
		for _, got := range baited(payload, claude.Agent.Facts().Fields, codepage.CP932, true) {
			if v := jsontext.Value(payload); v.IsValid() && v.Kind() == '{' && !bytes.Contains(payload, []byte("hookcap_probe")) && !jsontext.Value(got).IsValid() {
				t.Errorf("%q became %q", payload, got)
			}
		}
		if !bytes.Equal(payload, before) {
			t.Errorf("%q was changed in place", before)
		}
	})
}
