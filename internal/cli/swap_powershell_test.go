//go:build unix

package cli_test

import (
	"path/filepath"
	"strings"
	"testing"

	"hookcap/internal/agenttest"
	"hookcap/internal/sandbox"
)

// Releases differ in whether a program's exit 2 gets through PowerShell.
func TestSwapKeepsPowerShellVerdicts(t *testing.T) {
	swapEachClient(t, func(t *testing.T, client agenttest.Client) {
		sandbox.Need(t, "pwsh")
		box := sandbox.New(t)
		box.Write("guard.sh", "#!/bin/sh\ngrep -q forbid || exit 0\necho refused >&2\nexit 2\n")
		box.Write(swapLocal, swapHooks(`{"type":"command","shell":"powershell","command":"& \"${CLAUDE_PROJECT_DIR}/guard.sh\""}`))
		session := agenttest.Session{Steps: []agenttest.Step{agenttest.Shell("echo fine"), agenttest.Shell("echo forbid")}}
		bare := client.Run(t, box, session).Tools
		box.Hookcap("on").Want(t, 0, "yes (in-place)")
		for i, got := range client.Run(t, box, session).Tools {
			if got.IsError != bare[i].IsError || strings.Contains(got.Text, "refused") != strings.Contains(bare[i].Text, "refused") {
				t.Errorf("got %+v, bare %+v", got, bare[i])
			}
		}
		if calls := (swapWorld{box, t}).calls(); len(calls) != 2 || filepath.Base(calls[1].Command.Args[0]) != "pwsh" || string(calls[1].Stderr.Data) != "refused\n" {
			t.Errorf("captured %+v", calls)
		}
	})
}
