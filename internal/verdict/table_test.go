package verdict_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"hookcap/capture"
	"hookcap/internal/agent/agents"
	"hookcap/internal/render"
	"hookcap/internal/testkit/sandbox"
	"hookcap/internal/verdict"
)

// A row is a hook's result and what a real client did with it.
type row struct {
	Event        string         `json:"event"`
	Case         string         `json:"case"`
	OnFailure    string         `json:"on_failure"`
	Exit         any            `json:"exit"` // a number, a signal's name or "timeout"
	Stdout       string         `json:"stdout"`
	StdoutBase64 string         `json:"stdout_base64"`
	Stderr       string         `json:"stderr"`
	Effect       verdict.Effect `json:"effect"`
	InputUpdated bool           `json:"input_updated"`
	TurnEnds     bool           `json:"turn_ends"`
	HostStatus   string         `json:"host_status"`
	ReachedModel []string       `json:"reached_model"`
}

func readRows(t testing.TB, folder string) []row {
	t.Helper()
	table, err := os.ReadFile(sandbox.Repo(t, "testdata", "hosts", folder, "verdicts.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	rows := sandbox.Rows[row](t, string(table))
	for i, r := range rows {
		if r.StdoutBase64 != "" {
			stdout, err := base64.StdEncoding.DecodeString(r.StdoutBase64)
			if err != nil {
				t.Fatal(err)
			}
			rows[i].Stdout = string(stdout)
		}
	}
	return rows
}

func stream(text string) capture.Stream {
	return capture.Stream{Data: []byte(text), Size: int64(len(text))}
}

// exited returns a call of a hook that ran to its end.
func exited(hostName, event, tool string, code int, stdout, stderr string) *capture.Call {
	return &capture.Call{
		Host:   hostName,
		Hook:   &capture.Definition{},
		Stdin:  stream(fmt.Sprintf(`{"hook_event_name":%q,"tool_name":%q}`, event, tool)),
		Stdout: stream(stdout),
		Stderr: stream(stderr),
		Result: capture.Result{Status: capture.Exited, ExitCode: code},
	}
}

func (r row) call(hostName, tool string) *capture.Call {
	code, _ := r.Exit.(float64)
	call := exited(hostName, r.Event, tool, int(code), r.Stdout, r.Stderr)
	call.Hook.OnFailure, call.Hook.Timeout = r.OnFailure, time.Second
	if signal, _ := r.Exit.(string); signal == "timeout" {
		call.Result = capture.Result{Status: capture.Signaled, Signal: "SIGTERM", Interrupted: "SIGTERM", Duration: time.Second}
	} else if signal != "" {
		call.Result = capture.Result{Status: capture.Signaled, Signal: signal}
	}
	return call
}

func TestTables(t *testing.T) {
	isContext := func(mark string) bool { return strings.HasPrefix(mark, "CTX") }
	for _, table := range []struct {
		folder, host, tool string
		rows               int
	}{
		{"claude-code", "claude", "Write", 904},
		{"codex", "codex", "Bash", 730},
	} {
		rows := readRows(t, table.folder)
		if len(rows) != table.rows {
			t.Errorf("%s has %d rows, want %d", table.folder, len(rows), table.rows)
		}
		for i, r := range rows {
			v := judge(r.call(table.host, table.tool))
			where := fmt.Sprintf("%s:%d %s %s, exit %v, onFailure %q: %s", table.folder, i+1, r.Event, r.Case, r.Exit, r.OnFailure, render.Sentence(v))
			if v.Effect != r.Effect || v.InputUpdated != r.InputUpdated || v.TurnEnds != r.TurnEnds {
				t.Errorf("%s\ngot %s %t %t, want %s %t %t", where, v.Effect, v.InputUpdated, v.TurnEnds, r.Effect, r.InputUpdated, r.TurnEnds)
			}
			// Rejected output is quoted to the model in an error, and an async hook's races with the request.
			if reached := slices.ContainsFunc(r.ReachedModel, isContext); v.Failure != verdict.OutputRejected &&
				r.Case != "async_first_line" && reached != strings.Contains(v.Context, "CTX") {
				t.Errorf("%s\ncontext is %q, but reached the model: %t", where, v.Context, reached)
			}
			// In print mode a question is refused, and the model is told its reason.
			for _, mark := range []string{"REASON", "ERRTXT", "STDERR", "PLAINTXT", "NOISE"} {
				if reached := slices.Contains(r.ReachedModel, mark); v.Effect != verdict.Ask && !v.Late && v.Failure != verdict.OutputRejected && reached != strings.Contains(v.ToModel, mark) {
					t.Errorf("%s\nto the model: %q, but %s reached it: %t", where, v.ToModel, mark, reached)
				}
			}
			if r.Exit != 0.0 {
				continue
			}
			// On exit 0, a client's own error can only be about the output.
			if complained := r.HostStatus == "error" || r.HostStatus == "failed"; complained != (v.Failure == verdict.OutputRejected) &&
				!strings.HasPrefix(r.Case, "updatedInput") {
				t.Errorf("%s\nfailure is %q, but the client said %q", where, v.Failure, r.HostStatus)
			}
		}
	}
}

// A capture can lose its stdin, and a hook that was wrapped by hand has no entry.
func TestLostEventInventsNoMistake(t *testing.T) {
	t.Parallel()
	for folder, hostName := range map[string]string{"claude-code": "claude", "codex": "codex"} {
		for _, r := range readRows(t, folder) {
			call := r.call(hostName, "Bash")
			whole := judge(call)
			call.Stdin = capture.Stream{}
			lost := judge(call)
			for _, p := range lost.Problems {
				if text := p.Message + "; " + p.Fix; strings.Contains(text, " ;") || strings.Contains(text, ";  ") || strings.Contains(text, `"hookEventName":""`) {
					t.Errorf("%s, %s %s: a blank for the event in %q", hostName, r.Event, r.Case, text)
				}
				if p.Kind == verdict.OtherEventField && len(whole.Problems) == 0 {
					t.Errorf("%s, %s %s: a sound answer got %q", hostName, r.Event, r.Case, p.Message)
				}
			}
		}
		call := exited(hostName, "", "Bash", 0, denial, "")
		if v := judge(call); v.Effect != verdict.Block || v.Failed() {
			t.Errorf("%s: a denial gave %+v", hostName, v)
		}
	}
}

// Their rows also say which of the hook's texts reached the model.
func TestGeminiAndCopilotTables(t *testing.T) {
	for host, count := range map[string]int{"gemini": 152, "copilot": 127} {
		rows := readRows(t, host)
		if len(rows) != count {
			t.Errorf("%s has %d rows, want %d", host, len(rows), count)
		}
		for i, r := range rows {
			if diff := r.disagreement(host); diff != "" {
				t.Errorf("%s:%d %s %s, exit %v: %s", host, i+1, r.Event, r.Case, r.Exit, diff)
			}
		}
	}
}

func (r row) disagreement(host string) string {
	a, _ := agents.Named(host)
	call := r.call(host, "")
	call.Stdin = stream(string(a.Facts().Sample(r.Event, "", "/p")))
	v := judge(call)
	var reached []string
	for _, mark := range []string{"CONTEXT", "REASON", "STDERR", "STDOUT", "STOP", "SYSTEM"} {
		if strings.Contains(v.ToModel, mark+"_MARK") != slices.ContainsFunc(r.ReachedModel, func(seen string) bool { return strings.HasPrefix(seen, mark) }) {
			reached = append(reached, mark)
		}
	}
	// A request that is replaced is no message to the model.
	if v.Effect != r.Effect || v.InputUpdated != r.InputUpdated || v.TurnEnds != r.TurnEnds || reached != nil && r.Case != "llm_request" {
		return fmt.Sprintf("%s; got %s %t %t, want %s %t %t; wrong about %q", render.Sentence(v), v.Effect, v.InputUpdated, v.TurnEnds, r.Effect, r.InputUpdated, r.TurnEnds, reached)
	}
	return ""
}
