package diagnose

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/claude"
	"hookcap/internal/diagnose/rules"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/diagnose/trace"
	"hookcap/internal/export/mask"
	"hookcap/internal/finding"
	"hookcap/internal/history"
	"hookcap/internal/settings"
	"hookcap/internal/verdict"
)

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
		{"bash -c 'perl h.pl'", `Can't open perl script "h.pl": No such file or directory`, 2, "relative-path"},
		{"/p/run", "sh: 0: cannot open h.sh: No such file\n", 2, "relative-path"},
		{"/p/run", "error: Failed to spawn: `h.py`\n  Caused by: No such file or directory (os error 2)\n", 2, "relative-path"},
		{"/p/run", "/usr/bin/python3: can't open file '/p/h.py': [Errno 2] No such file or directory\n", 2, "script-missing"},
		{"/p/h.sh", "/p/h.sh: line 2: syntax error near unexpected token `then'\n/p/h.sh: line 2: `if then'\n", 2, "wrong-shell"},
		{"perl /p/h.pl", "Can't locate No/Such.pm in @INC at /p/h.pl line 1.\nBEGIN failed--compilation aborted at /p/h.pl line 1.\n", 2, "accidental-block"},
		{"/p/h", "grep: unrecognized option '--x'\nUsage: grep [OPTION]...\nTry 'grep --help' for more information.\n", 2, "accidental-block"},
		{"/p/h", "grep: Unmatched ( or \\(\n", 2, "accidental-block"},
		{"/p/h", "jq: error: Could not open file /nope: No such file or directory\n", 2, "accidental-block"},
		{"/p/h", "panic: oops\n\ngoroutine 1 [running]:\n", 2, "accidental-block"},
		{"/p/h", `{"hookSpecificOutput":{"permissionDecision":"deny"}}`, 0, "output-shape"},
		{"python3 h.py", "Blocked by h.py: ticket not found", 1, "exit-1-refusal"},
		// Deliberate blocks that only sound like faults.
		{"python3 h.py", "h.py: blocked, as the ticket was not found", 2, ""},
		{"python3 h.py", "[h.py] config.yml does not exist", 2, ""},
		{"./h.sh", "h.sh: permission denied by policy", 2, ""},
		{"/p/h", "sed: permission denied by policy", 2, ""},
		{"/p/h", "Fix the tests:\npython3: can't open file '/p/t.py': [Errno 2] No such file or directory", 2, ""},
		{"/p/h", "BEGIN failed--compilation aborted at lib/New.pm line 1.", 2, ""},
		{"bash h.sh", "tests failed:\nrun.sh: line 3: foo: command not found", 2, ""},
	} {
		call := failedCall(c.command, c.stderr, c.status)
		for _, call := range []*capture.Call{call, mask.New().Call(call)} {
			var got []string
			for _, f := range Analyze(call).Findings() {
				got = append(got, f.Rule)
			}
			if strings.Join(got, " ") != c.want || Analyze(call).Accident() != (c.status == 2 && c.want != "") {
				t.Errorf("%s with %q: got %v and accident %t, want %q", call.Command, call.Stderr.Data, got, Analyze(call).Accident(), c.want)
			}
		}
	}
}

func TestNoShapeIsJudgedWithoutAnEvent(t *testing.T) {
	call := failedCall("guard", "", 0)
	call.Stdin, call.Stdout.Data = capture.Stream{}, []byte(`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}`)
	call.Stdout.Size = int64(len(call.Stdout.Data))
	if found := Analyze(call).Findings(); found != nil {
		t.Errorf("%+v", found)
	}
}

func BenchmarkAccident(b *testing.B) {
	for name, stderr := range map[string]string{
		"refusal": "Blocked: rm -rf is not allowed in this project\n",
		"lockout": "python3: can't open file '/p/src/.claude/hooks/h.py': [Errno 2] No such file or directory\n",
	} {
		call := failedCall("python3 .claude/hooks/h.py", stderr, 2)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Analyze(call).Accident()
			}
		})
	}
}

func TestExamIsBounded(t *testing.T) {
	e := newExam("")
	for i := range MaxFindings + 7 {
		e.addCall(Analyze(failedCall(fmt.Sprint("guard ", i), "", 1)), false)
	}
	if got := len(e.findings()); got != MaxFindings || e.Omitted != 7 {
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
		entry := `"command": ` + settings.Quote(command)
		switch variant / 3 % 3 {
		case 1:
			call.Command.Args[0], call.Context.OS, call.Context.CodePage = "pwsh", "windows", 932
			entry += `, "shell": "powershell"`
		case 2:
			call.Command = capture.Command{Args: strings.Fields(command)}
			args, _ := json.Marshal(strings.Fields(stderr))
			entry += `, "args": ` + string(args)
		}
		file := settings.Parse(claude.Agent.Interpret, "settings.json", settings.Project, []byte(`{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", `+entry+`}]}]}}`))
		e := newExam("")
		e.addCall(Analyze(call), false)
		e.addLoose(agent.Config{Agent: claude.Agent, Config: &settings.Config{Files: []*settings.File{file}, Hooks: file.Hooks}})
		for _, found := range e.findings() {
			if found.Consequence+found.Cause == "" || found.Fix == "" {
				t.Errorf("incomplete: %+v", found)
			}
			if found.Edit != nil && !json.Valid(settings.Apply(file.Raw, found.Edit.Splices...)) {
				t.Errorf("the edit breaks the file: %+v", found.Edit)
			}
		}
	})
}

// Each line of the source is a shell's step in a trace, and also a program, a value, an error and a step of another language.
func FuzzTraceRules(f *testing.F) {
	f.Add("x=$(jq -r .tool_input.cmd)\ngrep -q 'a|b' x\n[[ a =~ \"^b\" ]]\ncase $x in\ncd /p\ngit -C /p diff\nexit 2", "No such file", uint8(1))
	f.Add("command -v jq\n[ a = b* ]\npython3 h.py | tail\n[ $? -ne 0 ]\nlocal y=1\necho x >>log", "JSONDecodeError", uint8(14))
	f.Add("\tx=1\nexec python3 h.py\n[ a ] || exit 2", "", uint8(30))
	f.Fuzz(func(t *testing.T, source, text string, variant uint8) {
		a, records := Analyze(failedCall(source, "", int(variant%3))), ""
		for n, line := range strings.Split(source[:min(len(source), 1000)], "\n") {
			name, _, _ := strings.Cut(line, " ")
			for _, kind := range []string{"sh", "standin", "value", "error", "missing", "step", "program", "exit"}[:1+variant/6%8] {
				process, about, said := 1, name, text
				if kind == "sh" { // an indented line runs in a subshell
					process, about, said = 1+strings.Count(name, "\t"), "1 ehx", strings.TrimSpace(line)
				}
				records += fmt.Sprintf("\x1e%s\x1f%d\x1f\x1f%d\x1f\x1f%s\x1f%d\x1f%s\n", kind, process, n+1, about, variant/3%2, said)
			}
		}
		run := trace.Run{Payload: a.Stdin.Data, Command: script.Command{Text: source}, Own: func(string) bool { return false }}
		run.Setting = script.Setting{Disk: &script.Disk{}, Dir: "/p/src", Vars: func(string) (string, bool) { return "", false }}
		rerun := &Rerun{Recorded: a, Analysis: a, Trace: run.Read([]byte(records)), Again: func(rules.Change) verdict.Verdict { return a.Verdict }}
		inquiry := Inquiry{selection: Selection{Source: &history.Source{}}, exam: newExam("")}
		for _, found := range inquiry.Findings([]*Rerun{rerun}) {
			if found.Consequence+found.Cause == "" || found.Fix == "" {
				t.Errorf("incomplete: %+v", found)
			}
		}
	})
}

// A row shows a hook's verdict beside that of its whole group, so the two must agree on a failure.
func TestAGroupFailsWhenItsDecidingHookDoes(t *testing.T) {
	healthy := Analyze(failedCall("true", "", 0))
	for _, call := range []*capture.Call{
		failedCall("python3 h.py", "python3: can't open file '/p/src/h.py': [Errno 2] No such file or directory\n", 2),
		failedCall("guard", "oops", 1),
		failedCall("guard", "Blocked", 2),
	} {
		a := Analyze(call)
		if want := string(call.Stderr.Data) != "Blocked"; a.Verdict.Failed() != want || Combine([]*Analysis{healthy, a}).Failed() != want {
			t.Errorf("%s: the hook failed: %t; its group: %+v", call.Stderr.Data, a.Verdict.Failed(), Combine([]*Analysis{healthy, a}))
		}
	}
}

func TestAnEditCuresItsFinding(t *testing.T) {
	for rule, hooks := range map[string]string{
		"relative-path":    `"PreToolUse": [{"hooks": [{"type": "command", "command": "python3 h.py"}]}], "Stop": [{"hooks": [{"type": "command", "command": "python3 h.py"}]}]`,
		"unset-variable":   `"Stop": [{"hooks": [{"type": "command", "command": "python3", "args": ["$CLAUDE_PROJECT_DIR/h.py"]}]}]`,
		"matcher-mismatch": `"PreToolUse": [{"matcher": "bash", "hooks": [{"type": "command", "command": "a"}, {"type": "command", "command": "b"}]}]`,
		"timeout-units":    `"Stop": [{"hooks": [{"type": "command", "command": "a", "timeout": 5000}]}]`,
		"unknown-event":    `"PreTool": [{"hooks": [{"type": "command", "command": "a"}]}]`,
	} {
		examine := func(raw []byte) []finding.Finding {
			file := settings.Parse(claude.Agent.Interpret, "settings.json", settings.Project, raw)
			return CheckSettings(agent.Config{Agent: claude.Agent, Config: &settings.Config{Files: []*settings.File{file}, Hooks: file.Hooks}})
		}
		raw := []byte(`{"hooks": {` + hooks + `}}`)
		found := examine(raw)
		if len(found) != 1 || found[0].Rule != rule || found[0].Edit == nil {
			t.Errorf("want one %s finding with an edit, got %+v", rule, found)
		} else if raw = settings.Apply(raw, found[0].Edit.Splices...); examine(raw) != nil {
			t.Errorf("%s still has %+v", raw, examine(raw))
		}
	}
}
