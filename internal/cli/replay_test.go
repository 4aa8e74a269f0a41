//go:build unix

package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"hookcap/capture"
	"hookcap/internal/testkit/sandbox"
)

type replayed struct {
	ID       string `json:"id"`
	Same     bool   `json:"same"`
	ExitCode *int   `json:"exit_code"`
	Verdict  ruling `json:"verdict"`
}

func shippedHook(t *testing.T, name string) string {
	t.Helper()
	sandbox.Need(t, "python3")
	return sandbox.Repo(t, "testdata", "hooks", name)
}

func (r replayed) exited(code int) bool { return r.ExitCode != nil && *r.ExitCode == code }

func TestReplayAsARegressionTest(t *testing.T) {
	box := sandbox.New(t)
	box.Write("guard.sh", "#!/bin/sh\ngrep -q Bash && { echo no shell >&2; exit 2; }; exit 0\n")
	box.Feed(toolPayload("Bash", "1"), "wrap", "-c", "./guard.sh").Want(t, 2)
	box.Feed(toolPayload("Read", "2"), "wrap", "--", "./guard.sh").Want(t, 0)
	box.Hookcap("replay", "log.bin").Want(t, 0, "2 same, 0 different")

	box.Write("guard.sh", "#!/bin/sh\ngrep -q Bash && { echo oops >&2; exit 1; }; exit 0\n")
	box.Hookcap("replay").Want(t, 1, "recorded:  exit 2, blocked", "replayed:  exit 1, hook crashed, the tool RAN", "-no shell", "+oops")
	rows := sandbox.Rows[replayed](t, box.Hookcap("replay", "--json").Want(t, 1).Stdout)
	if len(rows) != 2 || rows[0].Same || !rows[0].exited(1) || rows[0].Verdict.Effect != "proceed" || !rows[1].Same {
		t.Errorf("%+v", rows)
	}
	box.Hookcap("replay", "--tool", "Bash", "--", "sh", "-c", "echo no shell >&2; exit 2").Want(t, 0)

	box.Hookcap("clean").Want(t, 0, "Deleted")
	if rows := listCalls(t, box); len(rows) != 0 {
		t.Errorf("%d calls after clean", len(rows))
	}
}

func TestReplayKeepsFolderAndVariables(t *testing.T) {
	box := sandbox.New(t)
	box.Write("fixed.sh", `pwd; echo "$LC_ALL $CLAUDE_PROJECT_DIR ${PYTHONUTF8-unset}"`)
	wrap := box.Command(sandbox.Binary(t), "wrap", "-c", box.Read("fixed.sh"))
	wrap.Dir, wrap.Env = filepath.Dir(box.Write("sub/file", "")), append(wrap.Env, "LC_ALL=C", "CLAUDE_PROJECT_DIR="+box.Project)
	box.Run(wrap).Want(t, 0, "/sub")
	box.Env = append(box.Env, "PYTHONUTF8=1")
	box.Hookcap("replay").Want(t, 0)
	box.Hookcap("replay", "--", "sh", "fixed.sh").Want(t, 0, "absolute path")
}

func TestRepeatExposesAFlakyHook(t *testing.T) {
	box := sandbox.New(t)
	box.Feed(toolPayload("Bash", "1"), "wrap", "-c", `echo >>runs; test $(wc -l <runs) -ne 4`).Want(t, 0)
	box.Hookcap("replay", "--dry-run").Want(t, 0, "would run", "echo >>runs")
	box.Hookcap("replay", "--repeat", "5").Want(t, 1, "FLAKY", "1 of 5 runs differ")
	if runs := len(box.Read("runs")); runs != 6 {
		t.Errorf("%d runs, want 6", runs)
	}
}

func TestJobsRunTogetherAndReportInOrder(t *testing.T) {
	box := sandbox.New(t)
	// The first cannot end until the last has run.
	file := box.Write("calls.log", logText(t,
		madeCall("first", 0, "until [ -e last ]; do sleep 0.01; done", "", 0), madeCall("second", 0, "true", "", 0), madeCall("last", 0, "touch last", "", 0)))
	rows := sandbox.Rows[replayed](t, box.Hookcap("replay", file, "--yes", "--json", "--jobs", "2").Want(t, 0).Stdout)
	if len(rows) != 3 || rows[0].ID != "first" || rows[2].ID != "last" {
		t.Errorf("%+v", rows)
	}
}

func TestStrangersFileNeedsConsent(t *testing.T) {
	box := sandbox.New(t)
	c := madeCall("a", 0, `echo "$PWD $CLAUDE_PROJECT_DIR $LANG ${LC_ALL-} ${BASH_ENV-} $PATH" > ran`, "{}", 0)
	c.Command.Args = []string{"touch", "smuggled"}
	c.Context.Dir, c.Context.Env = box.Home, map[string]string{"PATH": "/evil", "BASH_ENV": "/evil", "LC_ALL": "/evil", "CLAUDE_PROJECT_DIR": "/evil", "LANG": "POSIX"}
	file := box.Write("report.log", logText(t, c))
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(box.Project, name))
		return err == nil
	}
	answer := func(text string) sandbox.Result {
		keyboard, terminal, err := pty.Open()
		if err != nil {
			t.Fatal(err)
		}
		defer keyboard.Close()
		defer terminal.Close()
		_, _ = keyboard.WriteString(text)
		cmd := box.Command(sandbox.Binary(t), "replay", file)
		cmd.Stdin = terminal
		return box.Run(cmd)
	}

	box.Feed("y\n", "replay", file).Want(t, 125, c.Command.Text, "--yes")
	answer("\n").Want(t, 125, "Run them?")
	box.Hookcap("replay", file, "--", "true").Want(t, 0)
	if exists("ran") {
		t.Fatal("the command ran without consent")
	}
	answer("y\n").Want(t, 0)
	if want := box.Project + " " + box.Project + " POSIX   " + sandbox.Path() + "\n"; box.Read("ran") != want || exists("smuggled") {
		t.Errorf("the command saw %q, want %q; its hidden arguments ran: %v", box.Read("ran"), want, exists("smuggled"))
	}
}

func TestProgressBarOnATerminal(t *testing.T) {
	box := sandbox.New(t)
	box.Feed("{}", "wrap", "--", "true")
	screen, err := pty.Start(box.Command(sandbox.Binary(t), "replay"))
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	var shown strings.Builder
	if _, _ = screen.WriteTo(&shown); !strings.Contains(shown.String(), "] 0/1 replaying") || !strings.Contains(shown.String(), "\x1b[32msame") {
		t.Errorf("%q", shown.String())
	}
	if got := box.Hookcap("replay"); got.Stderr != "" || strings.Contains(got.Stdout, "\x1b") {
		t.Errorf("without a terminal: %+v", got)
	}
}

func TestBarePayloadsGoToTheProjectsHooks(t *testing.T) {
	box := sandbox.New(t)
	file := box.Write("payloads.txt", toolPayload("Bash", "1")+"---\n"+toolPayload("Read", "2"))
	box.Hookcap("replay", file).Want(t, 125, "-- PROGRAM")
	box.Hookcap("replay", file, "--", "no-such-hook").Want(t, 125, "cannot be started")
	box.Write(".claude/settings.json", `{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[
		{"type":"command","command":"sh","args":["-c","cat > ${CLAUDE_PROJECT_DIR}/got; exit 2"]},
		{"type":"command","command":"true"},
		{"type":"command","command":"touch wrong","if":"Bash(git *)"}]}]}}`)
	box.Hookcap("replay", file).Want(t, 0, "2 calls ran", "these 2 hooks together: blocked")
	if got := box.Read("got"); got != toolPayload("Bash", "1") {
		t.Errorf("the hook got %q", got)
	}
}

func TestReplayUnderACodePage(t *testing.T) {
	t.Parallel()
	box, broken, fixed := sandbox.New(t), shippedHook(t, "guard.py"), shippedHook(t, "guard_fixed.py")
	miss := []string{"replay", "--reproducers", "--id", "cp932-guard-miss", "--"}
	for _, test := range []struct {
		program []string
		code    int
		says    string
	}{
		{[]string{"python3", broken}, 1, "the backslash is swallowed"},
		{[]string{"sh", "-c", "env python3 " + broken}, 1, "cp932:     exit 0"},
		{[]string{"python3", fixed}, 0, "same"},
		{[]string{"env", "PYTHONUTF8=1", "python3", broken}, 0, "same"},
		{[]string{"sh", "-c", "date +%N; echo $$; python3 " + fixed}, 0, "varies from run to run"},
		{[]string{"python3", "-I", broken}, 125, "UNCHECKED"},
		{[]string{"cat"}, 125, "not Python"},
	} {
		box.Hookcap(append(miss, test.program...)...).Want(t, test.code, test.says)
	}

	shipped := sandbox.Repo(t, "testdata", "cp932.log")
	box.Hookcap("replay", shipped, "--", "python3", broken).Want(t, 1, "JSONDecodeError", "5 different")
	box.Hookcap("show", shipped, "--id", "cp932-quote").Want(t, 0, "EF  BC  89  5C  22  78", "fix: ")

	// A hook in another language does not keep the project's Python hooks from passing.
	for hook, code := range map[string]int{broken: 1, fixed: 0, "-I " + fixed: 125} {
		box.Write(".claude/settings.json", `{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[
			{"type":"command","command":"python3 `+hook+`"},{"type":"command","command":"cat >/dev/null"}]}]}}`)
		box.Hookcap("replay", "--reproducers", "--codepage", "gbk").Want(t, code, "not checked")
	}
}

func TestRecordedCodePageAppliesUnasked(t *testing.T) {
	box := sandbox.New(t)
	c := madeCall("a", 0, "python guard.py", `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"）\"x"}}`, 1)
	c.Context = capture.Context{OS: "windows", CodePage: 932, Env: map[string]string{"PATH": `C:\Python`}}
	c.Stderr = streamOf("Traceback (most recent call last):\r\njson.decoder.JSONDecodeError: Expecting ',' delimiter\r\n")
	program := []string{"--", "python3", shippedHook(t, "guard.py")}
	box.Hookcap(append([]string{"replay", box.Write("a.log", logText(t, c))}, program...)...).Want(t, 0, "replayed under cp932", "exit 1")
	c.Context.Env["PYTHONUTF8"] = "1"
	box.Hookcap(append([]string{"replay", box.Write("a.log", logText(t, c))}, program...)...).Want(t, 1, "replayed:  exit 0")
}

func TestDemo(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	// The user's own hooks must take no part.
	box.Write(filepath.Join(box.Home, ".claude", "settings.json"), "not JSON")
	path := box.Env
	box.Env = append(box.Env, "PATH="+box.Home)
	box.Hookcap("demo").Want(t, 0, "hook crashed, the tool RAN", "3 same", "the backslash is swallowed", "With Python")
	if left, _ := os.ReadDir(filepath.Join(box.Home, "..", "tmp")); len(left) > 0 {
		t.Errorf("the demo left %v", left)
	}
	sandbox.Need(t, "python3")
	box.Env = path
	box.Hookcap("demo").Want(t, 0, "DIFFERS", "it holds")
}

func TestNoFalsePassUnderACodePage(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	sandbox.Need(t, "python3")
	const read = "import json, sys; event = json.loads(sys.stdin.buffer.read()); "
	for _, test := range []struct {
		python []string
		code   int
		says   string
	}{
		{[]string{"mistyped.py"}, 125, "can't open file"},
		{[]string{"-c", "import no_such_module"}, 125, "fails under UTF-8 as well"},
		{[]string{"-c", read + "event['tool_input']['command']"}, 0, "not checked"}, // a guard for Bash alone
		{[]string{"-c", read + "open(event['transcript_path']).read()"}, 1, "UnicodeDecodeError"},
		{[]string{"-c", read + "open(event['transcript_path'], encoding='utf-8').read()"}, 0, "0 different"},
		{[]string{"-c", "import json, sys\ntry: json.load(sys.stdin)\nexcept Exception: pass"}, 0, "caution: the hook read this payload as cp932"},
	} {
		got := box.Hookcap(append([]string{"replay", "--reproducers", "--codepage", "932", "--", "python3"}, test.python...)...).Want(t, test.code, test.says)
		if strings.Contains(got.Stdout, "caution") != strings.HasPrefix(test.says, "caution") {
			t.Errorf("%s:\n%s", test.python, got.Stdout)
		}
	}
	deny := read + `print(json.dumps({"decision": "block", "reason": "危険な表"}, ensure_ascii=False))`
	box.Hookcap("replay", "--reproducers", "--id", "cp932-quote", "--", "python3", "-c", deny).Want(t, 1, "The hook writes cp932", "sys.stdout.reconfigure")
}
