package verdict_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"hookcap/capture"
	"hookcap/internal/agent/agents"
	"hookcap/internal/agent/claude"
	"hookcap/internal/agent/codex"
	"hookcap/internal/render"
	"hookcap/internal/verdict"
)

const denial = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"no"}}`

func TestProblems(t *testing.T) {
	inner := func(members string) string {
		return `{"hookSpecificOutput":{"hookEventName":"PreToolUse",` + members + `}}`
	}
	for _, c := range []struct {
		host, event, stdout string
		exit                int
		kind                verdict.Kind
		harmful             bool
		words               string // in the message or the fix
	}{
		{"claude", "PreToolUse", "Welcome {you}\n" + denial, 0, verdict.NoiseBefore, true, "Welcome"},
		{"claude", "PreToolUse", denial + "\nbye", 0, verdict.NoiseAfter, true, "bye"},
		{"claude", "PreToolUse", "{}\n" + denial, 0, verdict.TwoDocuments, true, "more than one"},
		{"claude", "PreToolUse", `{"decision":"block"`, 0, verdict.InvalidJSON, true, "ends before"},
		{"claude", "PreToolUse", `{'decision':'block'}`, 0, verdict.InvalidJSON, true, "at byte 1"},
		{"claude", "PreToolUse", "[" + denial + "]", 0, verdict.NotObject, true, "by itself"},
		{"claude", "PreToolUse", `"{\"decision\":\"block\"}"`, 0, verdict.NotObject, true, "encoded once"},
		{"claude", "PreToolUse", "\xff\xfe{\x00}\x00", 0, verdict.UTF16, true, "UTF-8"},
		{"claude", "Stop", "{\"systemMessage\":\"\x93\xfa\"}", 0, verdict.InvalidUTF8, false, "garbled"},
		{"claude", "PreToolUse", `{"hookSpecificOutput":{"permissionDecision":"deny"}}`, 0, verdict.MissingEventName, true, `"hookEventName":"PreToolUse"`},
		{"claude", "PostToolUse", denial, 0, verdict.WrongEventName, true, `"hookEventName":"PostToolUse"`},
		{"claude", "PreToolUse", `{"permissionDecision":"deny"}`, 0, verdict.MisplacedField, true, inner(`"permissionDecision":"deny"`)},
		{"claude", "PreToolUse", `{"hook_specific_output":{}}`, 0, verdict.MisplacedField, true, "reads hookSpecificOutput"},
		{"claude", "PreToolUse", inner(`"systemMessage":"hi"`), 0, verdict.MisplacedField, true, `{"systemMessage":"hi"}`},
		{"claude", "Stop", `{"permissionDecision":"deny"}`, 0, verdict.OtherEventField, true, "it is for PreToolUse"},
		{"claude", "SessionStart", `{"decision":"block"}`, 0, verdict.OtherEventField, true, "cannot block"},
		{"claude", "SessionEnd", `{"hookSpecificOutput":{"hookEventName":"SessionEnd"}}`, 0, verdict.OtherEventField, true, "takes no"},
		{"claude", "PreToolUse", `{"took_ms":12}`, 0, verdict.UnknownField, false, "took_ms (12)"},
		{"claude", "PreToolUse", `{"continue":true,"continue":true}`, 0, verdict.DuplicateField, false, "only the last"},
		{"claude", "PreToolUse", `{"continue":"no"}`, 0, verdict.WrongType, true, "true or false"},
		{"claude", "PreToolUse", `{"decision":"deny"}`, 0, verdict.WrongValue, true, `"block"`},
		{"claude", "PermissionRequest", `{"hookSpecificOutput":{"hookEventName":"PermissionRequest"}}`, 0, verdict.MissingField, true, "decision"},
		{"claude", "PreToolUse", inner(`"updatedInput":{"timeout":5}`), 0, verdict.BadUpdatedInput, true, "command"},
		{"claude", "PermissionRequest", "", 2, verdict.Exit2Ignored, true, `"behavior":"deny"`},
		{"claude", "WorktreeCreate", "", 0, verdict.NoPath, true, "path"},
		{"claude", "Someday", `{"hookSpecificOutput":{"hookEventName":"Someday","x":1}}`, 0, verdict.UnknownEvent, false, "Someday"},
		{"codex", "PreToolUse", "\ufeff" + denial, 0, verdict.BOM, true, "without a BOM"},
		{"codex", "PreToolUse", `{"took_ms":12}`, 0, verdict.UnknownField, true, "voids"},
		{"codex", "PreToolUse", inner(`"permissionDecision":"ask"`), 0, verdict.Unsupported, true, `"ask"`},
		{"codex", "PreToolUse", `{"decision":"block"}`, 0, verdict.MissingReason, true, "reason"},
		{"codex", "PreToolUse", "", 2, verdict.MissingReason, true, "stderr"},
		{"codex", "PreToolUse", denial, 1, verdict.IgnoredOutput, true, "exit 0"},
		{"codex", "Stop", "all done", 0, verdict.PlainText, true, "all done"},
	} {
		v := judge(exited(c.host, c.event, "Bash", c.exit, c.stdout, ""))
		if len(v.Problems) != 1 {
			t.Errorf("%s %s %q: %+v", c.host, c.event, c.stdout, v.Problems)
			continue
		}
		if p := v.Problems[0]; p.Kind != c.kind || p.Harmful != c.harmful || v.Failed() != c.harmful || !strings.Contains(p.Message+p.Fix, c.words) {
			t.Errorf("%s %s %q: failed %t, %+v", c.host, c.event, c.stdout, v.Failed(), p)
		}
	}
}

func TestOrdinaryOutputIsNoProblem(t *testing.T) {
	for _, c := range []struct{ event, stdout string }{
		{"PreToolUse", "checked 3 files {ok}\n"},
		{"PreToolUse", "\ufeff" + denial + "\r\n"},
		{"PostToolUse", "{\"file\":\"a\"}\n{\"file\":\"b\"}\n"},
		{"PostToolUse", `{"continue":true,"suppressOutput":true}`},
		{"SessionStart", "The config is {\"port\": 80}\n"},
		{"SessionStart", `To block, print {"decision":"block"} from a Stop hook.`},
		{"WorktreeCreate", "/p/tree\n"},
	} {
		if v := judge(exited("claude", c.event, "Bash", 0, c.stdout, "")); v.Failed() || v.Problems != nil {
			t.Errorf("%s %q: %s %+v", c.event, c.stdout, render.Sentence(v), v.Problems)
		}
	}
}

func TestEndings(t *testing.T) {
	stopped := func(after time.Duration) capture.Result {
		return capture.Result{Status: capture.Exited, Interrupted: "SIGTERM", Duration: after}
	}
	for _, c := range []struct {
		change           func(*capture.Call)
		outcome, summary string
		failure          verdict.Failure
	}{
		{func(*capture.Call) {}, "ok", "The Bash call went ahead: the hook raised no objection.", ""},
		{func(c *capture.Call) { c.Result.ExitCode = 2 }, "blocked", "The Bash call was blocked: the hook exited 2.", ""},
		{func(c *capture.Call) { c.Result.ExitCode = 1 }, "hook crashed, the tool RAN",
			"The Bash call went ahead unchecked: the hook failed with exit status 1.", verdict.Crashed},
		{func(c *capture.Call) { c.Result.ExitCode, c.Hook.OnFailure = 1, "block" }, "hook crashed, blocked", `and has "onFailure"`, verdict.Crashed},
		{func(c *capture.Call) {
			c.Result.ExitCode, c.Hook.OnFailure, c.Context.HostVersion = 1, "block", "2.1.294"
		},
			"hook crashed, the tool RAN", "unchecked", verdict.Crashed},
		{func(c *capture.Call) { c.Result = capture.Result{Status: capture.Signaled, Signal: "SIGSEGV"} }, "hook killed, the tool RAN", "SIGSEGV", verdict.Killed},
		{func(c *capture.Call) { c.Result = capture.Result{Status: capture.NotStarted, Error: "no such file"} },
			"not started, the tool RAN", "no such file", verdict.NotStarted},
		{func(c *capture.Call) { c.Result, c.Stdout = stopped(4990*time.Millisecond), stream(denial) }, "timed out, the tool RAN", "after 5s", verdict.TimedOut},
		{func(c *capture.Call) { c.Result = stopped(time.Second) }, "cancelled", "before its timeout", ""},
		{func(c *capture.Call) { c.Result, c.Hook = stopped(time.Second), nil }, "timed out, the tool RAN", "as at a timeout", verdict.TimedOut},
		{func(c *capture.Call) { c.Result.Status = capture.Unfinished }, "timed out, the tool RAN", "never finished", verdict.TimedOut},
		{func(c *capture.Call) {
			c.Result.Status, c.Time, c.Hook.Timeout = capture.Unfinished, time.Now(), time.Hour
		}, "unfinished", "still running", ""},
		{func(c *capture.Call) { c.Result.Status, c.Time, c.Hook = capture.Unfinished, time.Now(), nil }, "unfinished", "still running", verdict.Unfinished},
		{func(c *capture.Call) { c.Hook.Async, c.Result.ExitCode = true, 2 }, "async, exit 2", "went ahead", ""},
		{func(c *capture.Call) { c.Hook.Async, c.Stdout = true, stream(denial) }, "output lost, the tool RAN", "too late", verdict.OutputLost},
		{func(c *capture.Call) { c.Stdout = capture.Stream{Data: []byte(denial[:70]), Size: 1 << 30} }, "output cut", "not known", ""},
		{func(c *capture.Call) { c.Stdin, c.Hook.Event, c.Result.ExitCode = stream("{"), "Stop", 2 }, "stop blocked", "kept working", ""},
		{func(c *capture.Call) {
			c.Stdin, c.Result.ExitCode = stream(`{"hook_event_name":"ConfigChange","source":"policy_settings"}`), 2
		}, "ok", "no effect on policy_settings", ""},
	} {
		call := exited("claude", "PreToolUse", "Bash", 0, "", "")
		call.Hook.Timeout = 5 * time.Second
		c.change(call)
		if v := judge(call); v.Outcome() != c.outcome || !strings.Contains(render.Sentence(v), c.summary) || v.Failure != c.failure {
			t.Errorf("got %q, %q, %q; want %q, %q, %q", v.Outcome(), render.Sentence(v), v.Failure, c.outcome, c.summary, c.failure)
		}
	}
}

func TestBasis(t *testing.T) {
	for _, c := range []struct{ event, version, want string }{
		{"Stop", "", "predicted for Claude Code 2.1.358"},
		{"Stop", "2.1.328", "predicted for Claude Code 2.1.328, by rules measured on 2.1.358"},
		{"Stop", "2.2.0", "predicted for Claude Code 2.2.0, which is newer than any release that this hookcap was checked against"},
		{"TeammateIdle", "", "predicted for Claude Code 2.1.358, from its documentation alone"},
	} {
		call := exited("claude", c.event, "", 0, "", "")
		call.Context.HostVersion = c.version
		if got := judge(call).Basis.String(); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestCombine(t *testing.T) {
	quiet, crash := exited("claude", "PreToolUse", "Bash", 0, "", ""), exited("claude", "PreToolUse", "Bash", 1, "", "")
	deny := exited("claude", "PreToolUse", "Bash", 0, denial, "")
	for want, calls := range map[string][]*capture.Call{
		"The Bash call went ahead: none of the 2 hooks objected.":                           {quiet, quiet},
		"The Bash call went ahead unchecked: one of the 2 hooks failed with exit status 1.": {quiet, crash},
		`The Bash call was blocked: one of the 3 hooks answered "deny".`:                    {crash, deny, quiet},
	} {
		for range 2 {
			if got := render.Sentence(combine(calls...)); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			slices.Reverse(calls)
		}
	}
}

func FuzzOf(f *testing.F) {
	for _, r := range readRows(f, "claude-code") {
		if r.Event == "PreToolUse" && r.OnFailure == "block" && r.Exit == 0.0 {
			f.Add(r.Stdout, uint8(0), uint8(0))
		}
	}
	f.Add(`{"decision":"block","reason":"why"}`, uint8(0), uint8(41))
	f.Fuzz(func(t *testing.T, stdout string, event, ending uint8) {
		for _, h := range agents.All() {
			e := h.Facts().Events[int(event)%len(h.Facts().Events)]
			call := exited(h.Facts().Name, e.Name, "Bash", int(ending%3), stdout, "why")
			hasAsync := h == claude.Agent || h == codex.Agent // the other agents' entries are never read as async
			call.Stdout.Held, call.Hook.Async = ending&16 != 0, ending&32 != 0 && hasAsync
			v := judge(call)
			if _, err := json.Marshal(render.NewVerdictRow(v)); err != nil || v.Outcome() == "" || len(render.Sentence(v)) > 2000 || len(v.Problems) > 32 {
				t.Errorf("%s %s: %v: %+v", h.Facts().Name, e.Name, err, v)
			}
			if v.Effect != verdict.Proceed && (e.Gate == verdict.GateNone || call.Hook.Async) || v.Effect == verdict.Block && v.InputUpdated {
				t.Errorf("%s %s cannot do this: %+v", h.Facts().Name, e.Name, v)
			}
		}
	})
}

func BenchmarkOf(b *testing.B) {
	for _, c := range []struct{ name, stdout string }{
		{"empty", ""},
		{"deny", denial},
		{"1MB-of-braces", `x"decision"` + strings.Repeat(`{"a":`, 200_000)},
		{"1MB-of-objects", `x"decision"` + strings.Repeat(`{}`, 500_000)},
		{"1MB-of-lines", strings.Repeat("{\"a\":1}\n", 125_000)},
	} {
		call := exited("claude", "", "", 0, c.stdout, "")
		call.Stdin = stream(string(claude.Agent.Facts().Sample("PreToolUse", "Write", "/home/dev/project")))
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				judge(call)
			}
		})
	}
}

func TestWindowsWithoutGitBash(t *testing.T) {
	for _, c := range []struct {
		host, event, text, shellField string
		want                          verdict.Effect
	}{
		{"claude", "PreToolUse", "guard", "", verdict.Block},
		{"claude", "PreToolUse", "guard", "powershell", verdict.Proceed},
		{"claude", "PreToolUse", "", "", verdict.Proceed}, // exec form
		{"claude", "UserPromptSubmit", "guard", "", verdict.Proceed},
		{"codex", "PreToolUse", "guard", "", verdict.Proceed},
	} {
		call := exited(c.host, c.event, "Bash", 1, "", "")
		call.Context.OS, call.Hook = "windows", &capture.Definition{Shell: c.shellField}
		call.Command = capture.Command{Text: c.text, Args: []string{`C:\PowerShell\pwsh.exe`}}
		if v := judge(call); v.Effect != c.want || (v.Basis.MeasuredOn == "") != (c.want == verdict.Block) {
			t.Errorf("%+v: %+v", c, v)
		}
	}
}

func judge(call *capture.Call) verdict.Verdict { return agents.Of(call).Judge(call) }

func combine(calls ...*capture.Call) verdict.Verdict {
	var verdicts []verdict.Verdict
	for _, call := range calls {
		verdicts = append(verdicts, judge(call))
	}
	return verdict.Combine(verdicts...)
}
