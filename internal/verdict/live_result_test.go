//go:build linux

package verdict_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/sandbox"
)

// A hook answers each call of the shell tool with the new result that the call's number chooses.
func TestLiveUpdatedResult(t *testing.T) {
	t.Parallel()
	const whole = `{"stdout":"NEW","stderr":"","interrupted":false}`
	answers := []struct{ field, value, top, ending string }{
		{"updatedToolOutput", whole, "", ""},
		{"updatedToolOutput", whole, `"decision":"block","reason":"no",`, ""},
		{"updatedToolOutput", whole, "", "exit 1"},
		{"updatedToolOutput", whole, "", "exit 2"},
		{"updatedToolOutput", whole, "", "sleep 3 2>/dev/null &"},
		{"updatedToolOutput", `{"stdout":"NEW","stderr":"","interrupted":false,"more":1}`, "", ""},
		{"updatedToolOutput", `{"stdout":"NEW","stderr":""}`, "", ""},
		{"updatedToolOutput", `{"stdout":"NEW","interrupted":false}`, "", ""},
		{"updatedToolOutput", `{"stdout":"NEW","stderr":0,"interrupted":false}`, "", ""},
		{"updatedToolOutput", `"NEW"`, "", ""},
		{"updatedToolOutput", `null`, "", ""},
		{"updatedMCPToolOutput", whole, "", ""},
	}
	client, box, script := agenttest.Claude(t), sandbox.New(t), "#!/bin/sh\ncase $(cat) in\n"
	var steps []agenttest.Step
	for i, a := range answers {
		script += fmt.Sprintf(`*"old-%d-"*) echo '{%s"hookSpecificOutput":{"hookEventName":"PostToolUse",%q:%s}}'; %s ;;`+"\n", i, a.top, a.field, a.value, a.ending)
		steps = append(steps, agenttest.Shell(fmt.Sprintf("echo old-%d-", i)))
	}
	box.Write("hook.sh", script+"esac\n")
	box.Write(".claude/settings.json", `{"hooks":{"PostToolUse":[{"hooks":[{"type":"command","command":"./hook.sh"}]}]}}`)
	box.Hookcap("on").Want(t, 0)
	got := client.Run(t, box, agenttest.Session{Steps: steps}).Tools
	rows := gjson.Get(box.Hookcap("list", "--json").Want(t, 0).Stdout, "..#.verdict").Array()
	if len(rows) != len(answers) || len(got) != len(answers) {
		t.Fatalf("%d calls and %d results for %d answers", len(rows), len(got), len(answers))
	}
	for i, row := range rows {
		if replaced := !strings.Contains(got[i].Text, "old-"); row.Get("result_updated").Bool() != replaced {
			t.Errorf("%v: the model got %q, but the verdict is %s", answers[i], got[i].Text, row)
		}
	}
	report := box.Home + "/report.log"
	box.Hookcap("export", "-o", report).Want(t, 0)
	box.Hookcap("list", report).Want(t, 0, "result changed")
}
