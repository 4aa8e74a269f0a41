package verdict_test

import (
	"strings"
	"testing"
	"time"

	"hookcap/capture"
	"hookcap/internal/render"
	"hookcap/internal/verdict"
)

func TestAssumptionsAreShown(t *testing.T) {
	for _, c := range []struct {
		host, event, version string
		entry                *capture.Definition
		want                 string
	}{
		{"claude", "PreToolUse", "2.1.358", &capture.Definition{}, "hook crashed, the tool RAN"},
		{"claude", "PreToolUse", "2.1.358", nil, "hook crashed, the tool RAN (assumed)"},
		{"claude", "PreToolUse", "2.1.200", nil, "hook crashed, the tool RAN"}, // it has no onFailure
		{"claude", "PreToolUse", "", nil, "hook crashed, the tool RAN"},        // made by hand
		{"claude", "PreToolUse", "2.1.358", &capture.Definition{UnknownFields: "runAs"}, "hook crashed, the tool RAN (assumed)"},
		{"claude", "PreTeleport", "2.1.358", &capture.Definition{}, "hook crashed (assumed)"},
		{"codex", "PreToolUse", "0.177.3", &capture.Definition{OnFailure: "block"}, "hook crashed, blocked"},
		{"codex", "PreToolUse", "0.172.0", &capture.Definition{OnFailure: "block"}, "hook crashed, blocked (assumed)"},
		{"codex", "PreToolUse", "0.169.0", &capture.Definition{OnFailure: "block"}, "hook crashed, the tool RAN"},
	} {
		call := exited(c.host, c.event, "Bash", 1, "", "")
		call.Context.HostVersion, call.Hook = c.version, c.entry
		v := judge(call)
		if got := v.Outcome(); got != c.want || strings.Contains(render.Sentence(v), "This assumes that") != strings.Contains(c.want, "assumed") {
			t.Errorf("%+v: %q; %s", c, got, render.Sentence(v))
		}
	}
}

// Earlier releases of hookcap could record the hook's end before the agent's signal.
func TestASignalAtTheLimitIsATimeout(t *testing.T) {
	for took, want := range map[time.Duration]verdict.Failure{990 * time.Millisecond: verdict.TimedOut, 300 * time.Millisecond: verdict.Killed} {
		call := exited("claude", "PreToolUse", "Bash", 0, "", "")
		call.Hook.Timeout, call.Result = time.Second, capture.Result{Status: capture.Signaled, Signal: "SIGTERM", Duration: took}
		if got := judge(call).Failure; got != want {
			t.Errorf("after %v: %s, want %s", took, got, want)
		}
	}
}

func TestMessageDisplayHasTenSeconds(t *testing.T) {
	call := exited("claude", "MessageDisplay", "", 0, "", "")
	call.Result = capture.Result{Status: capture.Signaled, Signal: "SIGTERM", Interrupted: "SIGTERM", Duration: 10 * time.Second}
	if got := judge(call).Failure; got != verdict.TimedOut {
		t.Errorf("got %q", got)
	}
}
