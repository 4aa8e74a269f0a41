//go:build unix

package cli_test

import (
	"strings"
	"testing"

	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/sandbox"
)

// The guard needs a variable from the settings, and relents once the transcript holds a word.
func TestReplayOfARealSession(t *testing.T) {
	client, sender, recipient := agenttest.Claude(t), sandbox.New(t), sandbox.New(t)
	for _, box := range []*sandbox.Box{sender, recipient} {
		box.Write("api/main.go", "")
		box.Write(".claude/settings.json", `{"env":{"MODE":"strict"},"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"\"$CLAUDE_PROJECT_DIR\"/guard.sh"}]}]}}`)
		box.Write("guard.sh", `#!/bin/sh
payload=$(cat)
transcript=$(printf '%s' "$payload" | sed 's/.*"transcript_path":"\([^"]*\)".*/\1/')
if [ "$MODE" = strict ] && [ -f main.go ] && ! grep -qs relent "$transcript"; then
	case $payload in *"touch $CLAUDE_PROJECT_DIR/"*) echo not in this project >&2; exit 2 ;; esac
fi
`)
	}
	sender.Hookcap("on").Want(t, 0)
	result := client.Run(t, sender, agenttest.Session{Steps: []agenttest.Step{
		agenttest.Shell("cd api"), agenttest.Shell("touch " + sender.Project + "/forbidden"), agenttest.Shell("echo relent"),
	}})
	if !strings.Contains(result.Tools[1].Text, "not in this project") {
		t.Fatalf("the guard did not block: %+v", result.Tools)
	}
	sender.Hookcap("off").Want(t, 0)
	sender.Hookcap("replay").Want(t, 0, "exit 2, blocked", "3 same")

	report := recipient.Home + "/report.log"
	sender.Hookcap("export", "-o", report, "--verify").Want(t, 1, "--keep touch")
	sender.Hookcap("export", "-o", report, "--verify", "--keep", "touch").Want(t, 0, "Verified")
	recipient.Hookcap("replay", report, "--yes").Want(t, 0, "exit 2, blocked", "3 same", "rebased:")
}
