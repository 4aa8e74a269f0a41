//go:build unix

package cli_test

import (
	"strings"
	"testing"

	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/sandbox"
)

// The hooks need the variables that the agent makes for each conversation. The second also shows that the first one's export does not reach it.
func TestReplayGivesTheVariablesOfASession(t *testing.T) {
	client, box := agenttest.Claude(t), sandbox.New(t)
	box.Write(".claude/settings.json", `{"hooks":{
		"SessionStart":[{"hooks":[{"type":"command","command":"echo export STAGE=frozen >>\"$CLAUDE_ENV_FILE\""}]}],
		"PreToolUse":[{"hooks":[{"type":"command","command":"echo \"${STAGE-unset} ${CLAUDE_ENV_FILE-unset} ${CLAUDE_CODE_SESSION_ID:?}\""}]}]}}`)
	box.Hookcap("on").Want(t, 0)
	if result := client.Run(t, box, agenttest.Session{Steps: []agenttest.Step{agenttest.Shell("echo $STAGE")}}); !strings.Contains(result.Tools[0].Text, "frozen") {
		t.Fatalf("the shell tool lacks the variable: %+v", result.Tools)
	}
	box.Hookcap("off").Want(t, 0)
	box.Hookcap("show", "--event", "PreToolUse").Want(t, 0, "unset unset ")
	box.Hookcap("replay").Want(t, 0, "2 same")
	box.Hookcap("why").Want(t, 0, "Nothing found in 2 traced calls", "env.sh")
	box.Hookcap("fire", "--event", "SessionStart").Want(t, 0, "exit 0, ok")
}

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
