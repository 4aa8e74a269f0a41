//go:build linux

package verdict_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"hookcap/internal/agent/agents"
	"hookcap/internal/settings"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/sandbox"
	"hookcap/internal/verdict"
)

// An attempt is a hook's result on one tool call. In it, # becomes the call's number.
type attempt struct {
	exit           int
	stdout, stderr string
}

// attempts mixes the statuses with answers in every agent's words. None of them ends the turn, or asks.
func attempts(host string) (all []attempt) {
	for _, stdout := range []string{
		"", "PLAIN#", `""`, `"42"`, `{"decision":"deny","reason":"REASON#"}`, `{"decision":"block","reason":"REASON#","hookSpecificOutput":null}`,
		`{"decision":"deny","reason":"REASON#","hookSpecificOutput":true}`, `{"decision":"block"}`, `{"decision":"allow","decision":"block","reason":"REASON#"}`,
		`{"permissionDecision":"deny","permissionDecisionReason":"REASON#","additionalContext":"CONTEXT#"}`,
		`{"permissionDecision":"allow","additionalContext":"CONTEXT#"}`, `{"permissionDecision":5,"additionalContext":"CONTEXT#"}`,
		`{"decision":"block","reason":"REASON#","additionalContext":"CONTEXT#"}`,
		`{"permissionDecision":"deny","hookSpecificOutput":{"additionalContext":"CONTEXT#"}}`,
		`{"hookSpecificOutput":{"permissionDecision":"deny"},"permissionDecisionReason":"REASON#"}`,
		`{"hookSpecificOutput":{"permissionDecision":"deny","permissionDecisionReason":"REASON#"}}`, `{"modifiedArgs":null}`, `{"modifiedArgs":"x"}`,
		`{"permissionDecision":"deny"}` + "\n" + `{"type":"progress","message":"x"}`,
		`{"modifiedArgs":{"description":"x"}}`, `{"modifiedArgs":5}`, `{"hookSpecificOutput":{"tool_input":{"command":5}}}`,
		`{"permissionDecision":"deny","permissionDecisionReason":"REASON#"}` + "\n" + `{"type":"progress"}`,
	} {
		if host == "gemini" && (strings.Contains(stdout, "permissionDecision") || strings.Contains(stdout, "modifiedArgs")) {
			continue // it is slow, and its table has such rows
		}
		all = append(all, attempt{0, stdout, ""}, attempt{2, stdout, "STDERR#"})
	}
	return append(all, attempt{3, "", "STDERR#"}, attempt{1, `{"decision":"block","reason":"REASON#"}`, ""}, attempt{2, "", `"STDERR#"`})
}

// TestLiveGeminiAndCopilot holds the rules against results that the tables do not have, one session an event.
func TestLiveGeminiAndCopilot(t *testing.T) {
	const grouped = `{"hooks": {%q: [{"hooks": [{"type": "command", "command": %s}]}]}}`
	for _, c := range []struct {
		host, event, file string
		start             func(testing.TB) agenttest.Client
	}{
		{"gemini", "BeforeTool", ".gemini/settings.json", agenttest.Gemini}, {"gemini", "AfterTool", ".gemini/settings.json", agenttest.Gemini},
		{"copilot", "preToolUse", ".github/hooks/h.json", agenttest.Copilot}, {"copilot", "PreToolUse", ".github/hooks/h.json", agenttest.Copilot},
		{"copilot", "postToolUse", ".github/hooks/h.json", agenttest.Copilot},
	} {
		t.Run(c.host+"/"+c.event, func(t *testing.T) {
			t.Parallel()
			box, all := sandbox.New(t), attempts(c.host)
			box.Write(c.file, fmt.Sprintf(grouped, c.event, settings.Quote(`n=$(grep -o 'ran-[0-9]*' | head -1); . ./results/"$n"`)))
			var steps []agenttest.Step
			for i, a := range all {
				numbered := strings.NewReplacer("#", fmt.Sprintf("_%d_", i))
				all[i] = attempt{a.exit, numbered.Replace(a.stdout), numbered.Replace(a.stderr)}
				box.Write(fmt.Sprintf("results/ran-%d", i), fmt.Sprintf("printf %%s '%s'; printf %%s '%s' >&2; exit %d", all[i].stdout, all[i].stderr, a.exit))
				steps = append(steps, agenttest.Shell(fmt.Sprintf(`touch ran-%d; echo "result-$((%[1]d+1000))"`, i)))
			}
			got := c.start(t).Run(t, box, agenttest.Session{Steps: steps, Timeout: 5 * time.Minute})
			if len(got.Tools) != len(all) {
				t.Fatalf("the client made %d calls of %d:\n%s", len(got.Tools), len(all), got.Stderr)
			}
			host, _ := agents.Named(c.host)
			for i, a := range all {
				call := exited(c.host, c.event, "", a.exit, a.stdout, a.stderr)
				call.Stdin = stream(string(host.Facts().Sample(c.event, "", box.Project)))
				v := judge(call)
				_, missing := os.Stat(box.Project + "/ran-" + strconv.Itoa(i))
				// After the tool, a block hides its result.
				if blocked := missing != nil || !got.Reached(fmt.Sprint("result-", i+1000)); blocked != (v.Effect == verdict.Block) {
					t.Errorf("%+v: the verdict is %s, but the model got %q", a, v.Effect, got.Tools[i].Text)
				}
				for _, mark := range []string{"PLAIN", "REASON", "CONTEXT", "STDERR"} {
					if mark += fmt.Sprintf("_%d_", i); got.Reached(mark) != strings.Contains(v.ToModel, mark) {
						t.Errorf("%+v: the verdict gives the model %q, but it got %q and %q", a, v.ToModel, got.Tools[i].Text, got.Tools[i].Beside)
					}
				}
			}
		})
	}
}
