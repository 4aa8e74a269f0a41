// Package demo plays the whole loop in a scratch folder. Every step runs the real
// hookcap as a user would; only the agent is played, by this package.
package demo

import (
	"context"
	"fmt"
	"os"

	"hookcap/internal/history"
	"hookcap/internal/render/term"
)

const (
	// The comment ends in a character whose last byte cp932 pairs with the
	// backslash of the \n that follows it in JSON.
	japaneseCommand = "# 掃除（一時）\nrm -rf build"

	pythonGuard = `import json, re, sys
event = json.load(sys.stdin)
if re.search(r"\brm\s+-rf", event["tool_input"]["command"]):
    print("rm -rf is not allowed", file=sys.stderr)
    sys.exit(2)
`
)

// Run plays the demo. It fails if any step does not turn out as told.
func Run(ctx context.Context, out *term.Printer) error {
	s, err := newStage(ctx, out)
	if err != nil {
		return fmt.Errorf("setting up the demo: %w", err)
	}
	defer os.RemoveAll(s.root)

	s.tell("A scratch project has one hook: a guard that refuses rm -rf. Swap hookcap in.")
	s.hookcap(0, "on")

	s.tell("The demo stands in for the agent, and runs the hook for three tool calls.")
	s.toolCall("Bash", "command", "go test ./...", 0)
	s.toolCall("Write", "content", "notes", 1)
	s.toolCall("Bash", "command", japaneseCommand, 2)

	s.tell("Swap it out. The settings are as they were, and the calls are in the log.")
	s.hookcap(0, "off")
	s.checkRestored()
	s.hookcap(0, "list")

	s.tell("Nobody saw the guard crash on Write. Replay runs each call again, byte for byte.")
	s.hookcap(0, "replay")

	id := history.ShortID(s.lastID())
	s.tell("The last call has Japanese in it. This is what Python on Japanese Windows would read.")
	s.hookcap(0, "show", "--id", id, "--codepage", "cp932")

	s.tell("All of this is also on a page, which stays for you to open in a browser.")
	s.page()

	if python := s.findPython(); python == "" {
		s.tell("With Python 3.7 to 3.14 on PATH, the demo goes on to break and fix a real guard.")
	} else {
		s.tell("A Python guard that calls json.load(sys.stdin) blocks it here, and misses it there.")
		s.write("guard.py", pythonGuard)
		s.hookcap(1, "replay", "--id", id, "--codepage", "cp932", "--", python, "guard.py")

		s.tell("Make that guard the hook. After the agent does a cd, it refuses even a harmless call.")
		s.configure(python, "guard.py")
		s.quietly("clean")
		s.quietly("on")
		s.cd("src")
		s.toolCall("Bash", "command", "go test ./...", 2)
		s.cd(".")
		s.quietly("off")
		s.hookcap(0, "list")

		s.tell("Mend both faults. Each fix is proved by running the hook before and after.")
		s.hookcap(0, "doctor", "--fix", "--yes")

		s.tell("Try a call with no agent, keep it as a test, and check it as on Japanese Windows.")
		s.hookcap(0, "fire", `echo "（一時）"; rm -rf build`, "--save", "refuses a wide delete")
		s.hookcap(0, "test", "--codepage", "cp932")
	}
	s.tell("The scratch folder is now deleted. In a project of your own, start with: hookcap on")
	return s.err
}
