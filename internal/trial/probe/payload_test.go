package probe

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/history"
	"hookcap/internal/host"
)

func selectorOf(h *host.Host, event, matcher, condition string) selector {
	e, _ := h.Event(event)
	return selector{host: h, event: e, matcher: h.Matcher(event, matcher), condition: condition, inDir: "/p"}
}

func TestBaitBitesInEverySample(t *testing.T) {
	for _, h := range host.All() {
		for _, event := range h.Events {
			samples := selectorOf(h, event.Name, "", "").samples("")
			if len(samples) == 0 {
				t.Errorf("%s has no sample for %s", h.Name, event.Name)
			}
			for _, x := range samples {
				for _, page := range codepage.All() {
					want := []codepage.Kind{codepage.Garbled}
					if page == codepage.CP932 || page == codepage.CP936 || page == codepage.CP950 {
						want = []codepage.Kind{codepage.EscapeLost, codepage.ParseError}
						if firstString(x.payload, textFields...) == "" {
							want = want[1:]
						}
					}
					var got []codepage.Kind
					for _, payload := range baited(x.payload, page, true) {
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
		host                      *host.Host
		event, matcher, condition string
		field, want               string // the values of field, without repeats
	}{
		{&host.Claude, "PreToolUse", "", "", "tool_name", "Bash Write Edit"},
		{&host.Claude, "PreToolUse", "Edit|Write", "", "tool_name", "Write Edit"},
		{&host.Claude, "PreToolUse", "mcp__github__.*", "", "tool_name", "mcp__github__sample"},
		{&host.Claude, "PreToolUse", "Bash(", "", "tool_name", ""},
		{&host.Claude, "PreToolUse", "Bash", "Bash(npm publish *)", commandField, "npm publish hookcap-sample"},
		{&host.Claude, "PostToolUse", "Bash", "", commandField, "echo hello"},
		{&host.Claude, "SessionStart", "compact", "", "source", "compact"},
		{&host.Codex, "PreToolUse", "Edit|Write", "", "tool_name", "apply_patch"},
	} {
		var got []string
		for _, x := range selectorOf(c.host, c.event, c.matcher, c.condition).samples("") {
			got = append(got, host.Field(x.payload, c.field))
		}
		if got := strings.Join(slices.Compact(got), " "); got != c.want {
			t.Errorf("%s %q %q: %s is %q, want %q", c.event, c.matcher, c.condition, c.field, got, c.want)
		}
	}
}

func TestChoiceIsBoundedAndKeepsTheBlockedCall(t *testing.T) {
	var c choice
	for i := range 1000 {
		call := history.FromPayload(fmt.Sprint(i), host.Claude.Sample("PreToolUse", fmt.Sprint("mcp__s__t", i%50), "/p"))
		if call.Result = (capture.Result{Status: capture.Exited}); i == 3 {
			call.Result.ExitCode = 2
		}
		c.offer(call)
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
	f.Add(host.Claude.Sample("PreToolUse", "", "/p"))
	f.Add([]byte(" {\n \"prompt\" : \"a\\u00e9; b\" }\r\n"))
	f.Add([]byte(`{}`))
	f.Fuzz(func(t *testing.T, payload []byte) {
		before := bytes.Clone(payload)
		for _, got := range baited(payload, codepage.CP932, true) {
			if v := jsontext.Value(payload); v.IsValid() && v.Kind() == '{' && !bytes.Contains(payload, []byte("hookcap_probe")) && !jsontext.Value(got).IsValid() {
				t.Errorf("%q became %q", payload, got)
			}
		}
		if !bytes.Equal(payload, before) {
			t.Errorf("%q was changed in place", before)
		}
	})
}
