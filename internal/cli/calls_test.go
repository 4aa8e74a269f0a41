package cli_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
	"hookcap/internal/testkit/sandbox"
	"hookcap/logs"
)

// listed is the contract of list --json.
type listed struct {
	ID       string    `json:"id"`
	Time     time.Time `json:"time"`
	Host     string    `json:"host"`
	Event    string    `json:"event"`
	Tool     string    `json:"tool"`
	Command  string    `json:"command"`
	Cwd      string    `json:"cwd"`
	Status   string    `json:"status"`
	ExitCode *int      `json:"exit_code"`
	Duration float64   `json:"duration_ms"`
	Verdict  ruling    `json:"verdict"`
	Combined *ruling   `json:"combined"`
}

type ruling struct {
	Effect       string `json:"effect"`
	InputUpdated bool   `json:"input_updated"`
	TurnEnds     bool   `json:"turn_ends"`
	Summary      string `json:"summary"`
}

func listCalls(t *testing.T, box *sandbox.Box, args ...string) []listed {
	t.Helper()
	return sandbox.Rows[listed](t, box.Hookcap(append([]string{"list", "--json"}, args...)...).Want(t, 0).Stdout)
}

func listedIDs(rows []listed) string {
	var ids []string
	for _, row := range rows {
		ids = append(ids, row.ID)
	}
	return strings.Join(ids, " ")
}

func toolPayload(tool, use string) string {
	return fmt.Sprintf(`{"hook_event_name":"PreToolUse","tool_name":%q,"tool_input":{"command":"ls"},"tool_use_id":%q}`+"\n", tool, use)
}

func streamOf(text string) capture.Stream {
	return capture.Stream{Data: []byte(text), Size: int64(len(text)), Kind: capture.Pipe}
}

func madeCall(id string, age time.Duration, command, stdin string, code int) *capture.Call {
	return &capture.Call{
		ID: id, Time: time.Now().Add(-age), Host: "claude", Context: capture.Context{OS: runtime.GOOS, Dir: "/project"},
		Command: capture.Command{Text: command, Args: []string{"/bin/sh", "-c", command}}, Stdin: streamOf(stdin),
		Result: capture.Result{Status: capture.Exited, ExitCode: code, Duration: 10 * time.Millisecond, StdinClosed: true},
	}
}

func logText(t *testing.T, made ...*capture.Call) string {
	t.Helper()
	var log strings.Builder
	for _, c := range made {
		if err := capture.NewWriter(&log).WriteCall(c); err != nil {
			t.Fatal(err)
		}
	}
	return log.String()
}

func fourCalls(t *testing.T) string {
	t.Helper()
	return logText(t,
		madeCall("aa1", 3*time.Hour, "guard.py", toolPayload("Bash", "1"), 2),
		madeCall("aa2", 3*time.Hour, "audit.sh", toolPayload("Bash", "1"), 1),
		madeCall("b", time.Hour, "guard.py", toolPayload("Write", "2"), 1),
		madeCall("b2", time.Minute, "notify.sh", `{"hook_event_name":"Stop"}`, 0))
}

func TestSummary(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	var made []*capture.Call
	for n := range 100 {
		c := madeCall(fmt.Sprint(n), 0, "guard.py", toolPayload("Bash", fmt.Sprint(n)), []int{0, 0, 0, 1, 2}[n%5])
		c.Result.Duration = time.Duration(100-n) * time.Millisecond
		made = append(made, c)
	}
	file := box.Write("calls.log", logText(t, made...))
	box.Hookcap("list", "--summary", "--json", file).Want(t, 0, `"calls":100,"blocked":20,"failed":20,"p50_ms":50,"p95_ms":95`)
	if out := box.Hookcap("list", "--summary", file).Want(t, 0, "95ms").Stdout; !strings.ContainsAny(out, "█#") {
		t.Errorf("no bar in\n%s", out)
	}
}

func TestLastCallsOfALongLog(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	log := &logs.Writer{Path: filepath.Join(box.Project, "log.bin"), MaxSize: 1}
	for n := range 40 {
		c := madeCall(fmt.Sprint("n", n), 0, "guard.py", toolPayload("Bash", fmt.Sprint(n))+strings.Repeat(" ", 100_000), max(0, 1-n))
		if err := capture.NewWriter(log).WriteCall(c); err != nil {
			t.Fatal(err)
		}
	}
	for filter, want := range map[string]string{"--last 1": "n39", "--last 4": "n36 n37 n38 n39", "--failed --last 2": "n0"} {
		if got := listedIDs(listCalls(t, box, append([]string{log.Path}, strings.Fields(filter)...)...)); got != want {
			t.Errorf("%s: got %q, want %q", filter, got, want)
		}
	}
}

func TestFilesThatAreNotCaptures(t *testing.T) {
	t.Parallel()
	box, log := sandbox.New(t), fourCalls(t)
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(log)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for content, want := range map[string]string{
		string(wide): "PowerShell",
		strings.ReplaceAll(log, `"v":1`, `"v":2`): "upgrade hookcap",
		"# Notes\n\nSome text.\n":                 "not a capture",
		`{"name":"a-package"}`:                    "not a capture",
		"{\n  \"v\": 1,\n  \"id\": \"a\"\n}\n":    "jq -c",
		"PK\x03\x04":                              "unpack",
		log[:40]:                                  "damaged",
	} {
		for _, command := range []string{"list", "show", "replay"} {
			box.Hookcap(command, box.Write("report.log", content)).Want(t, 125, want, "report.log")
		}
	}
	box.Hookcap("list", "absent.log").Want(t, 125, "no such file")
	box.Hookcap("list", ".claude").Want(t, 125, "is a folder")
}

func TestDamagedFileStillOpens(t *testing.T) {
	t.Parallel()
	box, log := sandbox.New(t), fourCalls(t)
	for warning, content := range map[string]string{
		"":                   "\ufeff" + strings.ReplaceAll(log, "\n", "\r\n"),
		"limit of 8 MiB":     strings.Repeat("x", 9<<20) + "\n" + log,
		"skipped line 1":     strings.Repeat("[", 1<<20) + "\n" + log,
		"more damaged lines": strings.Repeat("junk\n", 99) + log,
	} {
		got := box.Hookcap("list", "--json", box.Write("report.log", content)).Want(t, 0, warning)
		if ids := listedIDs(sandbox.Rows[listed](t, got.Stdout)); ids != "aa1 aa2 b b2" || warning == "" && got.Stderr != "" {
			t.Errorf("%q: listed %q and said %q", warning, ids, got.Stderr)
		}
	}
	lines := strings.SplitAfter(log, "\n")
	for i := range 3 {
		file := box.Write("report.log", strings.Join(lines[:i], "")+strings.Join(lines[i+1:], ""))
		box.Hookcap("show", "--id", "aa1", file).Want(t, 0, []string{"first line is missing", "the capture holds 0 bytes", "unfinished"}[i])
		box.Hookcap("list", file).Want(t, 0, []string{"lines are missing from 1 call", "lines are missing from 1 call", "timed out"}[i])
	}
	mute := madeCall("a", 0, "guard.py", toolPayload("Bash", "1"), 0)
	mute.Stdout.Size = 90
	box.Hookcap("list", box.Write("report.log", logText(t, mute))).Want(t, 0, "lines missing")
	if ids := listedIDs(sandbox.Rows[listed](t, box.Feed(log, "list", "--json", "--last", "1", "-").Stdout)); ids != "b2" {
		t.Errorf("from stdin: %q", ids)
	}
}

func TestCapturedTextStaysText(t *testing.T) {
	t.Parallel()
	const attack = "\x1b]0;title\x07\u009b2J\u202e\r"
	c := madeCall(attack, 0, attack+".py", `{"hook_event_name":"\u001b[2J","tool_name":"\u009b","x":"`+"\u202e\xff"+`"}`, 1)
	c.Host, c.Stdout, c.Stderr = attack, streamOf(`{"reason":"\u001b[2J","\u001b":1}`), streamOf(attack+"\xff")
	c.Context = capture.Context{Dir: attack, OS: attack, HostVersion: attack, CodePage: 932, Env: map[string]string{"LANG": attack}}
	c.Hook = &capture.Definition{File: attack, Matcher: attack, OnFailure: attack, Event: attack}
	c.Result.Interrupted, c.Result.Error = attack, attack
	box := sandbox.New(t)
	file := box.Write("report.log", logText(t, c)+`{"v":1,"id":"x","type":"end","exit_code":"`+attack+"\n")
	for _, args := range []string{"list", "list --json", "list --summary", "show", "show --json", "show --codepage 932", "replay", "replay --dry-run", "doctor"} {
		got := box.Hookcap(append(strings.Fields(args), file)...)
		if out := got.Stdout + got.Stderr; !utf8.ValidString(out) || strings.ContainsFunc(out, func(r rune) bool { return phrase.Hidden(r) && r != '\n' }) || out == "" {
			t.Errorf("%s printed %q", args, out)
		}
	}
	if raw := box.Hookcap("show", "--raw", "stderr", file).Stdout; raw != attack+"\xff" {
		t.Errorf("--raw into a pipe gave %q", raw)
	}
}

func TestShippedReproducers(t *testing.T) {
	t.Parallel()
	built, err := diagnose.Selection{Source: history.Reproducers(codepage.CP932)}.All()
	if err != nil {
		t.Fatal(err)
	}
	var log bytes.Buffer
	for _, c := range built {
		if err := capture.NewWriter(&log).WriteCall(c.Call); err != nil {
			t.Fatal(err)
		}
	}
	path, want := sandbox.Repo(t, "testdata", "cp932.log"), log.Bytes()
	if *update {
		_ = os.WriteFile(path, want, 0o644)
	}
	if shipped, _ := os.ReadFile(path); !bytes.Equal(shipped, want) {
		t.Error("testdata/cp932.log is stale; run this test with -update")
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	for line := range strings.Lines(box.Hookcap("__complete", "").Want(t, 0, "replay\t").Stdout) {
		if command, _, described := strings.Cut(line, "\t"); described && command != "help" {
			box.Hookcap(command, "--help").Want(t, 0, "Examples:", "hookcap "+command)
		}
	}
}

// The files in testdata/format1 are never rewritten: every release must open them.
func TestFormat1Export(t *testing.T) {
	t.Parallel()
	box, export := sandbox.New(t), sandbox.Repo(t, "testdata", "format1", "export.log")
	var got []string
	for _, row := range listCalls(t, box, export) {
		got = append(got, fmt.Sprint(row.Tool, " ", *row.ExitCode, " ", row.Verdict.Effect))
	}
	if want := "Bash 0 proceed, Write 1 proceed, Bash 2 block"; strings.Join(got, ", ") != want {
		t.Errorf("listed %q, want %q", got, want)
	}
	box.Hookcap("doctor", export).Want(t, 1, "hook-crash", "KeyError: 'command'")
	box.Hookcap("show", export, "--codepage", "cp932").Want(t, 0, "redacted", "the backslash is swallowed")
}

func TestKilledCallDoesNotHideLaterOnes(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	log, _, _ := strings.Cut(logText(t, madeCall("killed", time.Minute, "guard.py", "", 0)), "\n")
	for n := range 5 {
		c := madeCall(fmt.Sprint("n", n), 0, "guard.py", toolPayload("Bash", fmt.Sprint(n)), 0)
		c.Stdout = streamOf(strings.Repeat("x", 5<<20))
		log += "\n" + logText(t, c)
	}
	file := box.Write("calls.log", log)
	if last, all := listedIDs(listCalls(t, box, file, "--last", "1")), listedIDs(listCalls(t, box, file, "--last", "9")); last != "n4" || all != "killed n0 n1 n2 n3 n4" {
		t.Errorf("the last is %q, of %q", last, all)
	}
}
