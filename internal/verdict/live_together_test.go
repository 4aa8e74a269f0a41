//go:build linux

package verdict_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookcap/internal/files"
	"hookcap/internal/settings"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/configs"
	"hookcap/internal/testkit/sandbox"
)

// TestLiveHooksTogether holds what list --actions and fire make of an event's hooks against what the client did.
func TestLiveHooksTogether(t *testing.T) {
	say := func(text string) string { return "printf %s '" + text + "'" }
	blockA, blockB := say(`{"decision":"block","reason":"MARK_A"}`), say(`{"decision":"block","reason":"MARK_B"}`)
	contextA, contextB := say(`{"additionalContext":"MARK_A"}`), say(`{"additionalContext":"MARK_B"}`)
	allow, deny, permit := say(`{"decision":"allow"}`), say(`{"behavior":"deny","message":"MARK_A"}`), say(`{"behavior":"allow"}`)
	for i, c := range []struct {
		host, event string
		hooks       []string
	}{
		{"copilot", "permissionRequest", []string{deny, permit}},
		{"copilot", "permissionRequest", []string{"exit 2", permit}},
		{"copilot", "permissionRequest", []string{deny, say("{}")}},
		{"copilot", "permissionRequest", []string{"echo checked", permit}},
		{"copilot", "userPromptSubmitted", []string{blockA, allow}},
		{"copilot", "userPromptSubmitted", []string{say(`{"decision":"block"}`)}},
		{"copilot", "userPromptSubmitted", []string{contextA, contextB}},
		{"copilot", "agentStop", []string{blockA, allow}},
		{"copilot", "agentStop", []string{blockA, blockB}},
		{"copilot", "preToolUse", []string{say(`{"permissionDecision":"deny","permissionDecisionReason":"\ud83d"}`)}},
		{"copilot", "PreToolUse", []string{say(`{"permissionDecision":"deny","hookSpecificOutput":{"permissionDecision":5}}`)}},
		{"copilot", "postToolUse", []string{contextA, blockB, contextA}},
		{"copilot", "postToolUse", []string{say(`{"modifiedResult":{"resultType":"success","textResultForLlm":"x"}}`), say(`{"decision":"block","reason":""}`)}},
		{"copilot", "postToolUse", []string{say(`{"additionalContext":"MARK_A` + strings.Repeat("x", 10<<10) + `MARK_B"}`)}},
		{"gemini", "BeforeModel", []string{blockA, "echo logged"}},
		{"gemini", "BeforeModel", []string{allow, blockA, say("{}")}},
		{"gemini", "BeforeModel", []string{say(`{"continue":false}`), say(`{"continue":true}`)}},
		{"gemini", "BeforeTool", []string{say("\u0085" + `{"decision":"deny"}`)}},
		{"gemini", "BeforeTool", []string{say(`{"continue":false}`), blockB}},
		{"gemini", "AfterTool", []string{say(`{"hookSpecificOutput":{"additionalContext":"MARK_A"}}`), blockB}},
	} {
		t.Run(fmt.Sprint(c.host, "/", c.event, "/", i), func(t *testing.T) {
			t.Parallel()
			box, client, file := sandbox.New(t), agenttest.Copilot, ".github/hooks/h.json"
			if c.host == "gemini" {
				client, file = agenttest.Gemini, ".gemini/settings.json"
			}
			var entries []string
			for n, hook := range c.hooks { // each answers only its first call
				entries = append(entries, `{"type": "command", "command": `+settings.Quote(fmt.Sprintf("mkdir once/%d 2>/dev/null || exit 0; %s", n, hook))+"}")
			}
			box.Write(file, fmt.Sprintf(`{"hooks": {%q: [{"hooks": [%s]}]}}`, c.event, strings.Join(entries, ",\n")))
			box.Write("once/.keep", "")
			got := client(t).Run(t, box, agenttest.Session{Steps: []agenttest.Step{agenttest.Shell(`touch ran; echo "result-$((40+2))"`)}, Via: []string{sandbox.Binary(t), "run"}})
			objected := !files.Exists(box.Project, "ran") || !got.Reached("result-42")
			if c.event == "agentStop" {
				objected = len(got.Requests) > 2
			}
			listed := gjson.Get(box.Hookcap("list", "--actions", "--json").Stdout, "verdict")
			configs.Must(t, os.RemoveAll(filepath.Join(box.Project, "once")))
			box.Write("once/.keep", "")
			for command, v := range map[string]gjson.Result{"list": listed, "fire": gjson.Parse(box.Hookcap("fire", "--host", c.host, "--event", c.event, "--json").Stdout)} {
				if !v.Get("effect").Exists() || objected != (v.Get("effect").Str == "block" || v.Get("turn_ends").Bool()) {
					t.Errorf("the client heeded an objection: %t; %s says %.300s", objected, command, v.Raw)
				}
				for _, mark := range []string{"MARK_A", "MARK_B"} {
					if got.Reached(mark) != strings.Contains(v.Get("to_model").Str, mark) {
						t.Errorf("%s reached the model: %t; %s says %.300q", mark, got.Reached(mark), command, v.Get("to_model").Str)
					}
				}
			}
		})
	}
}
