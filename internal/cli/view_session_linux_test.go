package cli_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/browser"
	"hookcap/internal/testkit/sandbox"
)

// TestViewOfARealSession also takes the screenshot in the README, with -update.
func TestViewOfARealSession(t *testing.T) {
	client, b := agenttest.Claude(t), sandbox.New(t)
	sandbox.Need(t, "python3")
	entry := func(commands ...string) string {
		return `[{"hooks":[{"type":"command","command":"` + strings.Join(commands, `"},{"type":"command","command":"`) + `"}]}]`
	}
	b.Write(".claude/settings.json", `{"hooks":{"UserPromptSubmit":`+entry("sh $CLAUDE_PROJECT_DIR/context.sh")+
		`,"PreToolUse":`+entry("python3 $CLAUDE_PROJECT_DIR/guard.py", "sh $CLAUDE_PROJECT_DIR/secrets.sh")+`}}`)
	b.Write("context.sh", "cat >/dev/null; echo 'The branch is main.'\n")
	b.Write("secrets.sh", "if grep -q '[.]env'; then echo 'Secrets stay out of the conversation.' >&2; exit 2; fi\n")
	b.Write("guard.py", `import json, sys
event = json.loads(sys.stdin.buffer.read().decode("utf-8"))
if event["tool_name"] != "Read" and "rm -rf" in event["tool_input"]["command"]:
    print("rm -rf is not allowed", file=sys.stderr)
    sys.exit(2)
`)
	plugin := filepath.Join(b.Home, "audit")
	b.Write(plugin+"/.claude-plugin/plugin.json", `{"name":"audit"}`)
	b.Write(plugin+"/hooks/hooks.json", `{"hooks":{"PreToolUse":`+entry("sh ${CLAUDE_PLUGIN_ROOT}/log.sh")+`}}`)
	b.Write(plugin+"/log.sh", "cat >/dev/null; sleep 0.2\n")
	client.Run(t, b, agenttest.Session{
		Via: []string{sandbox.Binary(t), "run"}, Args: []string{"--plugin-dir", plugin}, Prompt: "Add tax to the cart's total",
		Steps: []agenttest.Step{
			agenttest.Shell("ls src"),
			agenttest.Tool("Read", agenttest.Input{"file_path": b.Write("src/cart.py", "total = 0\n")}),
			agenttest.Shell("grep -rn 税込 src"),
			agenttest.Tool("Write", agenttest.Input{"file_path": filepath.Join(b.Project, "src/tax.py"), "content": "RATE = 0.10  # 消費税\n"}),
			agenttest.Shell("cat .env"),
			agenttest.Shell("python3 src/tax.py"),
			agenttest.Shell("rm -rf build"),
			agenttest.Shell("wc -l src/tax.py"),
		},
	}).Want(t, 0)

	type action struct {
		Subject string `json:"subject"`
		Verdict struct {
			Outcome string `json:"outcome"`
		} `json:"verdict"`
		Hooks []struct {
			Plugin string `json:"plugin"`
		} `json:"hooks"`
	}
	var got []string
	for _, a := range sandbox.Rows[action](t, b.Hookcap("list", "--actions", "--json").Want(t, 0).Stdout) {
		plugins := ""
		for _, hook := range a.Hooks {
			plugins += hook.Plugin
		}
		got = append(got, fmt.Sprintf("%s: %s, %d %s", strings.TrimPrefix(a.Subject, b.Project), a.Verdict.Outcome, len(a.Hooks), plugins))
	}
	if diff := cmp.Diff([]string{
		"Add tax to the cart's total: added context, 1 ", "ls src: ok, 3 audit", "/src/cart.py: ok, 3 audit", "grep -rn 税込 src: ok, 3 audit",
		"/src/tax.py: hook crashed, the tool RAN, 3 audit", "cat .env: blocked, 3 audit", "python3 src/tax.py: ok, 3 audit",
		"rm -rf build: blocked, 3 audit", "wc -l src/tax.py: ok, 3 audit",
	}, got); diff != "" {
		t.Fatalf("actions (-want +got):\n%s", diff)
	}

	b.Hookcap("view", "-o", "page.html").Want(t, 0)
	tab := browser.Start(t)
	tab.Open("file://" + filepath.Join(b.Project, "page.html"))
	wantShown(t, tab, "#detail", "src/tax.py", "went ahead unchecked", "KeyError: 'command'", "audit:log.sh")
	tab.Click(".row", "rm -rf build")
	wantShown(t, tab, "#action .verdict", "to model", "rm -rf is not allowed")
	if *update {
		tab.Resize(1280, 640)
		tab.Screenshot(sandbox.Repo(t, "docs", "view.png"))
	}
}
