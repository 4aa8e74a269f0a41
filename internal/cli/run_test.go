//go:build unix

package cli_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"hookcap/internal/testkit/sandbox"
)

// runHooks returns a file with a PreToolUse group for each command.
func runHooks(commands ...string) string {
	groups := make([]string, len(commands))
	for i, command := range commands {
		groups[i] = fmt.Sprintf(`{"hooks":[{"type":"command","command":%q}]}`, command)
	}
	return `{"hooks":{"PreToolUse":[` + strings.Join(groups, ",\n") + `]}}`
}

func TestRunEndsByTheAgentsSignal(t *testing.T) {
	t.Parallel()
	b := sandbox.New(t)
	cmd := b.Command(sandbox.Binary(t), "run", "--host", "codex", b.Write("launcher", "#!/bin/sh\nkill -TERM $$\n"))
	b.Run(cmd)
	if signal := cmd.ProcessState.Sys().(syscall.WaitStatus).Signal(); signal != syscall.SIGTERM {
		t.Errorf("ended by %v, want SIGTERM", signal)
	}
}
