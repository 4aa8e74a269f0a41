//go:build linux

package cli_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/sandbox"
)

// One real session is captured, and then each command is used on it.
func TestEveryCommandWithGeminiAndCopilot(t *testing.T) {
	const guard = `import json, os, sys
raw = sys.stdin.buffer.read()
open(os.path.expanduser("~/seen"), "wb").write(raw)
event = json.loads(raw)
try:
    if "refuse" in event["%s"]["command"] and os.environ["STRICT"]:
        print("not that", file=sys.stderr)
        sys.exit(2)
except KeyError:
    pass
`
	for _, c := range []struct {
		host, file, settings, input string
		start                       func(testing.TB) agenttest.Client
	}{
		{"gemini", ".gemini/settings.json", `{"hooks": {"BeforeTool": [{"matcher": "shell", "hooks": [{"type": "command", "env": {"STRICT": "1"},
			"command": "python3 $GEMINI_PROJECT_DIR/guard.py"}]}]}}`, "tool_input", agenttest.Gemini},
		{"copilot", ".github/hooks/guard.json", `{"version": 1, "hooks": {"preToolUse": [{"matcher": "bash", "env": {"STRICT": "1"}, "cwd": ".github",
			"bash": "python3 ../guard.py"}]}}`, "toolArgs", agenttest.Copilot},
	} {
		t.Run(c.host, func(t *testing.T) {
			t.Parallel()
			client, b := c.start(t), sandbox.New(t)
			b.Write(c.file, c.settings)
			b.Write("guard.py", fmt.Sprintf(guard, c.input))
			const command = `echo refuse "日本語" <&> secret-word`
			session := client.Run(t, b, agenttest.Session{Via: []string{sandbox.Binary(t), "run"}, Steps: []agenttest.Step{agenttest.Shell("echo fine"), agenttest.Shell(command)}})
			sent := gjson.Parse(b.Read(filepath.Join(b.Home, "seen")))

			b.Hookcap("list", "--actions").Want(t, 0, "echo fine", "blocked")
			b.Hookcap("show").Want(t, 0, "was blocked", c.file, c.host)
			b.Hookcap("replay").Want(t, 0, "2 same")
			faults := 0
			if !session.Reached("not that") {
				faults = 1
				b.Hookcap("doctor").Want(t, 1, "the reason went to stderr", "permissionDecisionReason", "1 warning")
			} else {
				b.Hookcap("doctor").Want(t, 0)
			}
			b.Hookcap("why", "--last", "1").Want(t, faults, "guard.py:8")
			if probed := b.Hookcap("probe", "--yes"); probed.Code > 1 || !strings.Contains(probed.Stdout, "guard.py") {
				t.Errorf("probe gave %+v", probed)
			}
			b.Hookcap("shrink", "--last", "1", "-o", "small.log").Want(t, 0)
			b.Hookcap("show", "small.log").Want(t, 0, "refuse", "was blocked")
			b.Hookcap("export", "--last", "1", "--keep", "refuse", "--verify", "-o", "report.bin").Want(t, 0, "Verified")
			if report := b.Read("report.bin"); strings.Contains(report, "secret-word") {
				t.Errorf("the export has the command: %s", report)
			}

			fired := gjson.Parse(b.Hookcap("fire", command, "--json", "--save", "refuses").Want(t, 0).Stdout)
			if told := fired.Get("to_model").Str; fired.Get("effect").Str != "block" || (told != "") != session.Reached("not that") {
				t.Errorf("fire gives %s, and the model got %+v", fired.Raw, session.Tools)
			}
			if made := gjson.Parse(fired.Get("payload").Str); made.Get("@keys").Raw != sent.Get("@keys").Raw || made.Get(c.input+".command").Raw != sent.Get(c.input+".command").Raw {
				t.Errorf("fire made\n%s\nand the client sent\n%s", made.Raw, sent.Raw)
			}
			b.Hookcap("test").Want(t, 0, "1 passed")
		})
	}
}
