//go:build linux

package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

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
	if found := doctorFindings(t, box); len(found) != 2 || found[0].Rule != "script-encoding" ||
		found[1].Rule != "script-unread" || !strings.Contains(found[1].Message, "huge.sh") {
		t.Errorf("findings: %+v", found)
	}
}

func TestDoctorJoinsWhatFixMendsOneByOne(t *testing.T) {
	t.Parallel()
	sandbox.Need(t, "python3")
	box := sandbox.New(t)
	names := []string{"Bash.py", "Read.py", "Write.py"} // each has its own tool, so a proof runs only one
	var pairs []string
	for _, name := range names {
		box.Write(name, "import json, sys\njson.load(sys.stdin)\n")
		pairs = append(pairs, strings.TrimSuffix(name, ".py"), `"command": "python3 \"$CLAUDE_PROJECT_DIR/`+name+`\""`)
	}
	box.Write(".claude/settings.json", doctorSettings(pairs...))
	found := sandbox.Rows[render.FindingRow](t, box.Hookcap("doctor", "--json").Want(t, 0).Stdout)
	if len(found) != 1 || found[0].Rule != "codepage-stdin" || found[0].Count != 3 || len(found[0].Also) != 2 {
		t.Errorf("findings: %+v", found)
	}
	box.Hookcap("doctor", "--fix", "--yes").Want(t, 0, names...)
	if left := box.Hookcap("doctor", "--json").Want(t, 0).Stdout; left != "" {
		t.Errorf("after --fix: %s", left)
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
