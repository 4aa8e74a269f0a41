//go:build linux

package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"hookcap/internal/diagnose"
	"hookcap/internal/render"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/sandbox"
)

func doctorFindings(t *testing.T, box *sandbox.Box, args ...string) []render.FindingRow {
	t.Helper()
	return sandbox.Rows[render.FindingRow](t, box.Hookcap(append([]string{"doctor", "--json"}, args...)...).Want(t, 1).Stdout)
}

// doctorSettings returns settings with a PreToolUse group for each pair of a matcher and an entry's fields.
func doctorSettings(pairs ...string) string {
	var groups []string
	for i := 0; i < len(pairs); i += 2 {
		groups = append(groups, fmt.Sprintf(`{"matcher": %q, "hooks": [{"type": "command", %s}]}`, pairs[i], pairs[i+1]))
	}
	return "{\"hooks\": {\"PreToolUse\": [\n" + strings.Join(groups, ",\n") + "\n]}}"
}

func TestDoctorCuresTheLockoutOfTheRealClient(t *testing.T) {
	t.Parallel()
	client, box := agenttest.Claude(t), sandbox.New(t)
	sandbox.Need(t, "python3")
	box.Write(".claude/hooks/guard.py", "import sys\nsys.stdin.buffer.read()\n")
	box.Write("src/main.go", "")
	box.Write(".claude/settings.json", doctorSettings("Bash", `"command": "python3 .claude/hooks/guard.py"`))
	box.Hookcap("on").Want(t, 0)
	worksAfterCd := func() bool {
		steps := []agenttest.Step{agenttest.Shell("cd src"), agenttest.Shell("echo still-$((40+2))")}
		return strings.Contains(client.Run(t, box, agenttest.Session{Steps: steps}).Tools[1].Text, "still-42")
	}
	if worksAfterCd() {
		t.Fatal("the tool was not locked out")
	}
	found := doctorFindings(t, box)
	if len(found) != 1 || found[0].Rule != "relative-path" || found[0].Call == "" || found[0].Line != 2 || !strings.Contains(found[0].Message, "blocked by accident") {
		t.Fatalf("findings: %+v", found)
	}
	box.Write(".claude/settings.json", doctorSettings("Bash", found[0].Entry))
	if !worksAfterCd() {
		t.Errorf("%s did not cure it", found[0].Entry)
	}
	box.Hookcap("doctor").Want(t, 0, "this is history")
}

func TestDoctorCountsRepeats(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	ruleCase{Command: "echo denied >&2; exit 1", Runs: 3}.build(t, box)
	if found := doctorFindings(t, box); len(found) != 1 || found[0].Count != 3 {
		t.Errorf("findings: %+v", found)
	}
	if found := doctorFindings(t, box, "--last", "2"); len(found) != 1 || found[0].Count != 2 {
		t.Errorf("findings of the last two: %+v", found)
	}
	box.Hookcap("doctor", "--id", "zz").Want(t, 125)
}

func TestDoctorOpensNothingThatAStrangerNames(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	ruleCase{Script: "#!/bin/sh\nsecret=$(jqq . 2>/dev/null)\nexit 0", Runs: 1}.build(t, box)
	box.Hookcap("doctor").Want(t, 1, "secret=")
	box.Hookcap("export", "--no-redact", "-o", "theirs.jsonl").Want(t, 0)
	box.Hookcap("doctor", "theirs.jsonl").Want(t, 0, "Nothing found in 1 captured call")
}

func TestDoctorReadsALooseFile(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	box.Write("theirs/hooks.json", doctorSettings("Bash", `"command": "absent \"${CLAUDE_PLUGIN_ROOT}/h.sh\""`))
	box.Hookcap("doctor", "theirs/hooks.json").Want(t, 0, "Nothing found in 1 configured hook")
	box.Write("plugin/.claude-plugin/plugin.json", "{}")
	box.Write("plugin/hooks/hooks.json", doctorSettings("Bash", `"command": "sh \"${CLAUDE_PLUGIN_ROOT}/h.sh\""`))
	box.Hookcap("doctor", "plugin/hooks/hooks.json").Want(t, 1, "script-missing")
	box.Write("settings.json", "{\n  \"hooks\": {]\n}")
	if found := doctorFindings(t, box, "settings.json"); len(found) != 1 || found[0].Line != 2 || found[0].Column != 13 {
		t.Errorf("findings: %+v", found)
	}
}

func TestDoctorFindsAPluginsCopyOfAHook(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	for _, name := range []string{"guard.sh", "plugin/guard.sh"} {
		box.Write(name, "#!/bin/sh\nexit 0\n")
	}
	box.Write("plugin/hooks/hooks.json", doctorSettings("Bash", `"command": "\"${CLAUDE_PLUGIN_ROOT}/guard.sh\""`))
	box.Write(".claude/settings.json", doctorSettings("Bash|Edit", `"command": "\"$CLAUDE_PROJECT_DIR\"/guard.sh"`))
	box.Write(filepath.Join(box.Home, ".claude", "plugins", "installed_plugins.json"),
		fmt.Sprintf(`{"version": 2, "plugins": {"guard@market": [{"scope": "user", "installPath": %q}]}}`, filepath.Join(box.Project, "plugin")))
	box.Hookcap("doctor").Want(t, 0, "Nothing found")
	box.Write(".claude/settings.local.json", `{"enabledPlugins": {"guard@market": true}}`)
	box.Hookcap("doctor").Want(t, 1, "duplicate-hook", "(plugin)", "settings.json:2 (project)")
}

func TestDoctorSaysWhyAHookDoesNotFire(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	box.Write(filepath.Join(box.Home, ".claude", "settings.json"), `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo dropped", "timeout": "5"}]}]}}`)
	box.Write(".claude/settings.json", doctorSettings(
		"Bash", `"command": "echo twin"`, "Bash|Edit", `"command": "echo twin"`, "Edit", `"command": "echo edit"`,
		"", `"command": "echo push", "if": "Bash(git push*)"`, "", `"command": "echo read", "if": "Read"`))
	box.Write(".codex/hooks.json", doctorSettings("Bash", `"command": "echo codex"`))
	want := [][2]string{
		{"no", "its file is ignored"}, {"no", "an identical hook"}, {"yes", "matches Bash"}, {"no", "exact names"},
		{"maybe", "git push"}, {"no", `"if"`}, {"no", "is not trusted"},
	}
	rows := sandbox.Rows[diagnose.Firing](t, box.Hookcap("doctor", "--event", "PreToolUse", "--tool", "Bash", "--json").Want(t, 1).Stdout)
	for i, w := range want {
		if string(rows[i].Fires) != w[0] || !strings.Contains(rows[i].Why, w[1]) {
			t.Errorf("hook %d: %+v, want %q", i, rows[i], w)
		}
	}
	box.Write(".claude/settings.local.json", `{"disableAllHooks": true}`)
	box.Hookcap("doctor", "--tool", "Bash").Want(t, 1, "does not fire: echo twin", "hooks are disabled by disableAllHooks")
	box.Hookcap("doctor", "--event", "PreTolUse").Want(t, 125, "did you mean PreToolUse")
}

func TestDoctorOutlastsManySlowMatchers(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	var pairs []string
	for i := range 2000 { // waiting for each would take longer than a test may
		pairs = append(pairs, fmt.Sprintf("^(a+)+%d$", i), fmt.Sprintf(`"command": "echo %d"`, i))
	}
	box.Write(".claude/settings.json", doctorSettings(pairs...))
	box.Hookcap("doctor", "--tool", strings.Repeat("a", 60)).Want(t, 1, "matcher-slow", "backtracks for too long", "not tried")
}

func TestDoctorSurvivesOddScripts(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	if err := syscall.Mkfifo(filepath.Join(box.Project, "fifo.sh"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(box.Write("huge.sh", "#!/bin/sh\n"), 64<<30); err != nil {
		t.Fatal(err)
	}
	box.Write("binary.sh", "\x7fELF\x00\x00$CLAUDE_TOOL_INPUT")
	box.Write("deep.sh", strings.Repeat("$(", 30000))
	box.Write("utf16.sh", "\xff\xfel\x00s\x00\n\x00")
	var pairs []string
	for _, name := range []string{"fifo", "huge", "binary", "deep", "utf16"} {
		pairs = append(pairs, "Bash", `"command": "bash \"$CLAUDE_PROJECT_DIR/`+name+`.sh\""`)
	}
	box.Write(".claude/settings.json", doctorSettings(append(pairs, "Bash", `"command": "sh /dev/zero"`)...))
	if found := doctorFindings(t, box); len(found) != 1 || found[0].Rule != "script-encoding" {
		t.Errorf("findings: %+v", found)
	}
}

func TestDoctorEscapesWhatItQuotes(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	box.Write(".claude/settings.json", doctorSettings("Bash", `"command": "sh './\u001b]0;x\u0007\u202e.sh'"`))
	if out := box.Hookcap("doctor", "--tool", "Bash").Want(t, 1, "relative-path").Stdout; strings.ContainsAny(out, "\x1b\a\u202e") {
		t.Errorf("control characters in %q", out)
	}
}

// BenchmarkDoctor times the whole command on ten hooks with scripts of 200 lines, and 500 captured calls.
func BenchmarkDoctor(b *testing.B) {
	box := sandbox.New(b)
	var pairs, commands []string
	for i := range 10 {
		script := "#!/bin/sh\ninput=$(cat)\n" + strings.Repeat("case $input in *x*) echo \"$input\" | grep -q y ;; esac\n", 200) + "exit 0\n"
		commands = append(commands, box.Write(fmt.Sprintf("hook%d.sh", i), script))
		pairs = append(pairs, "Bash|Edit", fmt.Sprintf(`"command": %q`, commands[i]))
	}
	box.Write(".claude/settings.json", doctorSettings(pairs...))
	for i := range 500 {
		box.Feed(fmt.Sprintf(`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls %d"}}`, i), "wrap", "-c", commands[i%10])
	}
	for b.Loop() {
		box.Hookcap("doctor").Want(b, 0, "10 configured hooks and 500 captured calls")
	}
}
