package cursor_test

import (
	"strings"
	"testing"

	"hookcap/capture"
	"hookcap/internal/agent/cursor"
)

// The expected outcomes are from Cursor's documentation.
func TestVerdicts(t *testing.T) {
	const deny, shell = `{"permission":"deny","agent_message":"why"}`, "beforeShellExecution"
	for _, c := range []struct {
		event  string
		closed bool
		exit   int
		stdout string
		want   string
	}{
		{shell, false, 0, deny, "blocked"},
		{shell, false, 0, "\ufeff" + deny + "\r\n", "blocked"},
		{shell, false, 0, `{"permission":"ask"}`, "asked"},
		{shell, false, 0, `{"permission":"allow"}`, "allowed"},
		{shell, false, 0, `{}`, "ok"},
		{shell, false, 0, "", "ok"},
		{shell, true, 0, "", "output rejected, blocked"},
		{shell, false, 2, "", "blocked"},
		{shell, false, 1, deny, "hook crashed, the tool RAN"},
		{shell, true, 1, "", "hook crashed, blocked"},
		{shell, false, 0, "checking\n" + `{"permission":"allow"}`, "output rejected, blocked"},
		{shell, false, 0, `{"permission":"approve"}`, "output rejected, blocked"},
		{shell, false, 0, `{"decision":"block"}`, "output lost, the tool RAN"},
		{"preToolUse", false, 0, `{"permission":"ask"}`, "output lost, the tool RAN"},
		{"preToolUse", false, 0, `{"permission":"allow","updated_input":{"command":"ls"}}`, "allowed, input changed"},
		{"preToolUse", false, 0, `{"hookSpecificOutput":{"permissionDecision":"deny"}}`, "blocked"},
		{"beforeReadFile", false, 0, `{"permission":"ask"}`, "output rejected, blocked"},
		{"beforeSubmitPrompt", false, 0, `{"continue":false}`, "blocked"},
		{"beforeSubmitPrompt", false, 0, "text", "ok"},
		{"stop", false, 0, `{"followup_message":"go on"}`, "stop blocked"},
		{"sessionStart", false, 0, `{"additional_context":"x"}`, "added context"},
		{"afterFileEdit", false, 2, "", "exit 2 ignored"},
	} {
		call := &capture.Call{
			Hook: &capture.Definition{}, Stdin: capture.Stream{Data: append([]byte("\ufeff\ufeff"), cursor.Agent.Facts().Sample(c.event, "", "/p")...)},
			Stdout: capture.Stream{Data: []byte(c.stdout)}, Result: capture.Result{Status: capture.Exited, ExitCode: c.exit},
		}
		if c.closed {
			call.Hook.OnFailure = "block"
		}
		if v := cursor.Agent.Judge(call); v.Outcome() != c.want+" (assumed)" || !strings.HasSuffix(v.Basis.String(), "documentation alone") {
			t.Errorf("%+v: %s, %s", c, v.Outcome(), v.Basis)
		}
	}
}
