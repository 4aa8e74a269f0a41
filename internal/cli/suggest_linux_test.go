package cli_test

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"

	"hookcap/internal/shell"
	"hookcap/internal/testkit/sandbox"
)

var suggestion = regexp.MustCompile(`\nTo [^:]+: hookcap (.*)\r\n$`)

// TestSuggestionsWork follows the next step that a command ends with at a terminal.
func TestSuggestionsWork(t *testing.T) {
	box := sandbox.New(t)
	box.Write(".claude/settings.json", `{"hooks": {"PreToolUse": [
		{"matcher": "write", "hooks": [{"type": "command", "command": "true"}]},
		{"matcher": "Bash", "hooks": [{"type": "command", "command": "exit 7"}]}]}}`)
	const payload = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls"}}`
	box.Feed(payload, "wrap", "-c", "exit 7").Want(t, 7)
	box.Feed(payload, "wrap", "-c", "true").Want(t, 0)

	atTerminal := func(args ...string) string {
		cmd := box.Command(sandbox.Binary(t), args...)
		terminal, err := pty.Start(cmd)
		if err != nil {
			t.Fatal(err)
		}
		defer terminal.Close()
		_, _ = io.WriteString(terminal, "n\n") // for a question; an error shows in the output
		output, _ := io.ReadAll(terminal)      // a terminal ends with EIO
		_ = cmd.Wait()                         // findings make it 1
		return string(output)
	}
	for _, c := range []struct{ line, leadsTo string }{
		{"list", "exit status 7"},
		{"list --actions", "exit status 7"},
		{"list --last 1", "raised no objection"},
		{"export -o 'my report.log'", "redacted"},
		{"list 'my report.log'", "redacted"},
		{"fire ls", "matcher-mismatch"},
		{"doctor", `"matcher": "Write"`},
	} {
		args := shell.Words(c.line)
		output := atTerminal(args...)
		if next := suggestion.FindStringSubmatch(output); next == nil {
			t.Errorf("%s ends with no next step:\n%s", c.line, output)
		} else if got := atTerminal(shell.Words(next[1])...); !strings.Contains(got, c.leadsTo) {
			t.Errorf("%s suggests %s, which lacks %q:\n%s", c.line, next[1], c.leadsTo, got)
		}
		if piped := box.Hookcap(args...).Stdout; strings.Contains(piped, "\nTo ") {
			t.Errorf("%s suggests a step to a pipe:\n%s", c.line, piped)
		}
	}
	if output := atTerminal("list", "--json"); suggestion.MatchString(output) {
		t.Errorf("a next step spoils JSON:\n%s", output)
	}
}
