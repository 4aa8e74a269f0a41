package setups

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/sandbox"
)

// answering returns entries that each note their payload under an event's name, and then run a command.
func answering(event string, commands ...string) string {
	var entries []string
	for i, command := range commands {
		entries = append(entries, fmt.Sprintf(`{"type": "command", "command": %q}`, fmt.Sprintf("echo %d >/dev/null; cat >>%s; echo >>%[2]s; %s", i, event, command)))
	}
	return strings.Join(entries, ",")
}

func TestFireRelaysPayloadsAsTheAgentDoes(t *testing.T) {
	specific := func(members string) string { return `echo '{"hookSpecificOutput": {` + members + `}}'` }
	sequential := func(event string, commands ...string) string {
		return fmt.Sprintf(`%q: [{"sequential": true, "hooks": [%s]}]`, event, answering(event, commands...))
	}
	// A look is a field of an event's payloads, and what the last hook must find there.
	type look struct{ event, text, field, last string }
	for _, c := range []struct {
		host, file, hooks string
		start             func(testing.TB) agenttest.Client
		looks             []look
	}{{
		host: "gemini", start: agenttest.Gemini, file: ".gemini/settings.json",
		hooks: sequential("BeforeAgent", specific(`"additionalContext": "more"`), ":") + "," + sequential("BeforeTool",
			specific(`"tool_input": {"command": "echo one"}`), specific(`"tool_input": {"command": "echo failed"}`)+"; exit 1",
			specific(`"tool_input": {"dir_path": "."}`), `echo '{"decision": "deny"}'`, ":"),
		looks: []look{{"BeforeAgent", "go", "prompt", "go\n\nmore"}, {"BeforeTool", "echo zero", "tool_input.[command,dir_path]", `["echo one","."]`}},
	}, {
		host: "copilot", start: agenttest.Copilot, file: "../home/.copilot/hooks/turns.json",
		hooks: `"preToolUse": [` + answering("preToolUse", `echo '{"modifiedArgs": {"command": "echo one"}}'`, ":") +
			`], "PreToolUse": [` + answering("preToolUse", specific(`"updatedInput": {"command": "echo two"}`), ":") +
			`], "postToolUse": [` + answering("postToolUse", `echo '{"modifiedResult": {"resultType": "success", "textResultForLlm": "new"}}'`) +
			`], "PostToolUse": [` + answering("postToolUse", ":") + "]",
		looks: []look{{"preToolUse", "echo zero", "[toolArgs.command,tool_input.command]", `["echo two"]`}, {"postToolUse", "echo two", "tool_result.text_result_for_llm", "new"}},
	}} {
		t.Run(c.host, func(t *testing.T) {
			t.Parallel()
			box := sandbox.New(t)
			box.Write(c.file, `{"version": 1, "hooks": {`+c.hooks+"}}")
			seen := func(l look) (values []string) {
				for payload := range strings.SplitSeq(strings.TrimSpace(box.Read(l.event)), "\n") {
					if payload != "" {
						values = append(values, gjson.Get(payload, l.field).String())
					}
				}
				if err := os.Remove(filepath.Join(box.Project, l.event)); err != nil {
					t.Fatal(err)
				}
				return values
			}
			c.start(t).Run(t, box, agenttest.Session{Steps: []agenttest.Step{agenttest.Shell("echo zero")}})
			for _, l := range c.looks {
				want := seen(l)
				box.Hookcap("fire", l.text, "--host", c.host, "--event", l.event)
				if diff := cmp.Diff(want, seen(l)); diff != "" || want[len(want)-1] != l.last {
					t.Errorf("%s: the agent's hooks saw %q, and fire's differ so:\n%s", l.event, want, diff)
				}
			}
		})
	}
}
