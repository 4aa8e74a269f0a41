package diagnose

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"hookcap/capture"
	"hookcap/internal/host"
	"hookcap/internal/sandbox"
	"hookcap/internal/settings"
)

func TestEachRuleHasItsFileAndFixtures(t *testing.T) {
	for _, rule := range rules {
		for _, path := range []string{strings.ReplaceAll(rule.id, "-", "_") + ".go", sandbox.Repo(t, "testdata", "rules", rule.id+".yaml")} {
			if _, err := os.Stat(path); err != nil {
				t.Error(err)
			}
		}
		if name := fmt.Sprintf("%T", rule.check); loose(name) != "diagnose."+loose(rule.id) {
			t.Errorf("%s is checked by %s", rule.id, name)
		}
	}
}

func failedCall(command, stderr string, status int) *capture.Call {
	stream := func(text string) capture.Stream { return capture.Stream{Data: []byte(text), Size: int64(len(text))} }
	return &capture.Call{
		ID: "1", Command: capture.Command{Text: command, Args: []string{"/bin/sh", "-c", command}},
		Context: capture.Context{OS: "linux", Dir: "/p/src", Project: "/p", Env: map[string]string{"CLAUDE_PROJECT_DIR": "/p"}},
		Stdin:   stream(`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"）\"x"}}`),
		Stderr:  stream(stderr),
		Result:  capture.Result{Status: capture.Exited, ExitCode: status, StdinClosed: true},
	}
}

func TestWordings(t *testing.T) {
	for _, c := range []struct {
		command, stderr string
		status          int
		want            string
	}{
		{"node h.js", "Error: Cannot find module '/p/src/h.js'\n    at x (node:a:1:2)", 1, "relative-path"},
		{"ruby h.rb", "ruby: No such file or directory -- h.rb (LoadError)", 1, "relative-path"},
		{"perl h.pl", `Can't open perl script "h.pl": No such file or directory`, 2, "relative-path"},
		{"sh h.sh", "sh: 0: cannot open h.sh: No such file", 2, "relative-path"},
		{"uv run --with x h.py", "error: Failed to spawn: `h.py`", 2, "relative-path"},
		{"bash h.sh", "bash: h.sh: そのようなファイルやディレクトリはありません", 127, "relative-path"},
		{"pwsh -File h.ps1", "The argument 'h.ps1' is not recognized as the name of a script file.", 64, "relative-path"},
		{"bash h.sh", "h.sh: line 3: jq: command not found", 127, "missing-program"},
		{"bash h.sh", "h.sh: 行 3: jq: コマンドが見つかりません", 0, "missing-program"},
		{"./h.sh", "/bin/sh: 1: ./h.sh: Permission denied", 126, "script-mode"},
		{"./h.py", "/usr/bin/env: ‘python3\\r’: No such file or directory", 127, "script-crlf"},
		{"python3 h.py", "usage: h.py x\nh.py: error: unrecognized arguments: y", 2, "accidental-block"},
		// Deliberate blocks that only sound like faults.
		{"python3 h.py", "h.py: blocked, as the ticket was not found", 2, ""},
		{"python3 h.py", "[h.py] config.yml does not exist", 2, ""},
		{"./h.sh", "h.sh: permission denied by policy", 2, ""},
		{"bash h.sh", "tests failed:\nrun.sh: line 3: foo: command not found", 2, ""},
	} {
		var got []string
		for _, f := range Call(failedCall(c.command, c.stderr, c.status)) {
			got = append(got, f.Rule)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s with %q: got %v, want %q", c.command, c.stderr, got, c.want)
		}
	}
}

func TestExamIsBounded(t *testing.T) {
	var e Exam
	for i := range MaxFindings + 7 {
		e.AddCall(failedCall(fmt.Sprint("guard ", i), "", 1), false)
	}
	if got := len(e.Findings()); got != MaxFindings || e.Omitted != 7 {
		t.Errorf("%d findings, %d omitted", got, e.Omitted)
	}
}

func FuzzRules(f *testing.F) {
	for _, command := range []string{
		`python3 $CLAUDE_PROJECT_DIR/a b/h.py`, `C:\a\b.exe "$env:X"`, `& 'a.exe' $CLAUDE_PLUGIN_ROOT; x`, "x=$(cat); jq .tool <<< `a $x`/b",
		`env A=1 timeout 5 pwsh -c "a.exe"`, `python -c 'd=json.load(sys.stdin);d["tool"]'`, `f() { exit 1; }; /a b/c.sh >/dev/stderr`,
	} {
		f.Add(command, "sh: 1: "+command+": not found", uint8(1))
	}
	f.Fuzz(func(t *testing.T, command, stderr string, variant uint8) {
		call := failedCall(command, stderr, int(variant%3))
		entry := `"command": ` + jsonText(command)
		switch variant / 3 % 3 {
		case 1:
			call.Command.Args[0], call.Context.OS, call.Context.CodePage = "pwsh", "windows", 932
			entry += `, "shell": "powershell"`
		case 2:
			call.Command = capture.Command{Args: strings.Fields(command)}
			entry += `, "args": ` + jsonText(strings.Fields(stderr))
		}
		file := settings.Parse(&host.Claude, "settings.json", settings.Project, []byte(`{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", `+entry+`}]}]}}`))
		var e Exam
		e.AddCall(call, false)
		e.AddLoose(&settings.Config{Host: &host.Claude, Files: []*settings.File{file}, Hooks: file.Hooks})
		for _, found := range e.Findings() {
			if found.Message == "" || found.Fix == "" {
				t.Errorf("incomplete: %+v", found)
			}
		}
	})
}
