package winetest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hookcap/internal/render"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/sandbox"
)

const writeGuard = `import json, sys
event = json.load(sys.stdin)
path = event["tool_input"]["file_path"]
if path.endswith(".env"):
    print("書き込み禁止: " + path, file=sys.stderr)
    sys.exit(2)
`

// The real Claude Code runs a guard that code page 932 breaks, and hookcap leads to the cure.
func TestStoryOfAGuardThatBreaksUnderCP932(t *testing.T) {
	sandbox.Need(t, "python3")
	for _, c := range []struct {
		name, user, content string
		evidence            []string
	}{
		{"in the text", "", `TITLE="設定（本番）"`, []string{"tool_input.content", "BC  89  5C  22", "the string ends early"}},
		// The last byte of 郎 takes the backslash after the home's name, which every payload holds.
		{"in the home", "山田 太郎", "A=1", []string{"transcript_path", "83  8E  5C  5C", "on every call"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := agenttest.Windows(t, agenttest.Setup{Japanese: true, User: c.user})
			m.Write(".claude/hooks/guard.py", writeGuard)
			settings := strings.ReplaceAll(preToolUse(`python "$CLAUDE_PROJECT_DIR/.claude/hooks/guard.py"`), "\n", "\r\n")
			const local = "{\r\n\t\"env\": {\"挨拶\": \"こんにちは\"}\r\n}"
			m.Write(".claude/settings.json", settings)
			m.Write(".claude/settings.local.json", local)
			hookcap := func(code int, args string, texts ...string) string {
				t.Helper()
				got := m.Hookcap(strings.Fields(args)...).Want(t, code, texts...)
				t.Logf("$ hookcap %s\n%s%s", args, got.Stdout, got.Stderr)
				return got.Stdout
			}
			write := func(name string) agenttest.Step {
				return agenttest.Tool("Write", agenttest.Input{"file_path": m.Path(name), "content": c.content})
			}
			var fixed string
			got := m.Claude().Run(t, m.Box, agenttest.Session{Timeout: 3 * m.Limit, Steps: []agenttest.Step{
				write("bare.env"),
				agenttest.Do(func() {
					if hookcap(0, "on", "Capture is on"); m.Read(".claude/settings.json") != settings {
						t.Error("on has edited the tracked settings")
					}
				}),
				write("captured.env"),
				agenttest.Do(func() {
					hookcap(0, "list", "Write", "guard.py", "hook crashed, the tool RAN")
					hookcap(0, "show", append(c.evidence, "error[codepage-escape]", "as cp932", "decoded from cp932", `表示 プロジェクト`)...)
					hookcap(0, "export --last 1 -o report.log")
					found := sandbox.Rows[render.FindingRow](t, m.Hookcap("doctor", "--json").Want(t, 1, c.evidence...).Stdout)[0]
					reading, rest, _ := strings.Cut(found.Fix, "\nand before printing: ")
					writing, _, _ := strings.Cut(rest, "\n")
					fixed = strings.Replace(writeGuard, "json.load(sys.stdin)", reading+"\n"+writing, 1)
					m.Write(".claude/hooks/guard.py", fixed)
					hookcap(1, "replay --last 1", "exit 2, blocked")
				}),
				write("fixed.env"), write("allowed.txt"),
				agenttest.Do(func() {
					hookcap(0, "list", "blocked")
					hookcap(0, "off")
				}),
				write("after.env"),
			}})
			got.Want(t, 0, agenttest.LastWords)
			for name, want := range map[string]bool{"bare.env": true, "captured.env": true, "fixed.env": false, "allowed.txt": true, "after.env": false} {
				if _, err := os.Stat(filepath.Join(m.Project, name)); (err == nil) != want {
					t.Errorf("%s should be written: %t, but %v", name, want, err)
				}
			}
			if reason := "書き込み禁止: " + m.Path("fixed.env"); !got.Reached(reason) {
				t.Errorf("the model got %+v, want %q", got.Tools, reason)
			}
			if m.Read(".claude/settings.json") != settings || m.Read(".claude/settings.local.json") != local {
				t.Errorf("after off, the local settings are %q", m.Read(".claude/settings.local.json"))
			}

			linux, report := sandbox.New(t), m.Read("report.log")
			for _, private := range []string{"山田", "太郎", "本番"} {
				if strings.Contains(report, private) {
					t.Errorf("the export holds %s", private)
				}
			}
			linux.Write("report.log", report)
			linux.Write("guard.py", writeGuard)
			linux.Write("fixed.py", fixed)
			linux.Hookcap("doctor", "report.log").Want(t, 1, "codepage-escape", c.evidence[0], c.evidence[2])
			linux.Hookcap("replay", "report.log", "--", "python3", "guard.py").Want(t, 0, "same", "replayed under cp932", "exit 1, hook crashed")
			linux.Hookcap("replay", "report.log", "--", "python3", "fixed.py").Want(t, 1, "replayed:  exit 2, blocked")
		})
	}
}
