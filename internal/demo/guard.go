package demo

import (
	"fmt"
	"io"
	"strings"

	"hookcap/internal/agent/agents"
)

// GuardArg makes "hookcap demo" be the demo's hook, so that the demo needs no other program.
const GuardArg = "guard"

// Guard is that hook, and returns its exit status. Like many real ones, it
// assumes that every tool has a command.
func Guard(stdin io.Reader, stderr io.Writer) int {
	raw, _ := io.ReadAll(stdin)
	payload := agents.Default().Payload(raw)
	switch command := payload.Get(payload.Fields.Command); {
	case command == "":
		_, _ = fmt.Fprintln(stderr, "KeyError: 'command'")
		return 1
	case strings.Contains(command, "rm -rf"):
		_, _ = fmt.Fprintln(stderr, "rm -rf is not allowed")
		return 2
	}
	return 0
}
