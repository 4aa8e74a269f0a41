package cli_test

import (
	"bufio"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"

	"hookcap/internal/shell"
	"hookcap/internal/testkit/sandbox"
)

var (
	suggestion = regexp.MustCompile(`\nTo [^:]+: hookcap (.*)\r\n$`)
	shortID    = regexp.MustCompile(`--id [0-9a-f]{8}\b`)
)

// atTerminal runs hookcap for a user who says no to a question, and stops what would go on for ever.
func atTerminal(t *testing.T, box *sandbox.Box, line string) (output string, status int) {
	t.Helper()
	cmd := box.Command(sandbox.Binary(t), shell.Words(line)...)
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	var shown strings.Builder
	screen := bufio.NewReader(terminal)
	for b, err := screen.ReadByte(); err == nil; b, err = screen.ReadByte() { // a terminal ends with EIO
		shown.WriteByte(b)
		for cue, keys := range map[string]string{"[y/N] ": "n\n", "Ctrl-C stops\r\n": "\x03"} {
			if strings.HasSuffix(shown.String(), cue) {
				_, _ = io.WriteString(terminal, keys) // an error shows in the output
			}
		}
	}
	_ = cmd.Wait() // the status says it
	return shown.String(), cmd.ProcessState.ExitCode()
}

// suggestionBox has a guard that crashes on "crash", and the calls "crash" and "ls".
func suggestionBox(t *testing.T) *sandbox.Box {
	box := sandbox.New(t)
	box.Env = append(box.Env, "BROWSER=true")
	guard := box.Write("guard.sh", "#!/bin/sh\ncase $(cat) in *crash*) exit 7 ;; *'rm -rf'*) echo no >&2; exit 2 ;; esac\n")
	box.Write(".claude/settings.json", doctorSettings("Bash", `"command": "`+guard+`"`))
	box.Write("miscased/settings.json", doctorSettings("write", `"command": "true"`))
	box.Write("broken/settings.json", doctorSettings("Bash", `"command": "true", "timeout": "soon"`))
	box.Write("hookcap.yaml", "- {name: block on rm -rf saved, input: {command: rm -rf saved}, expect: block}\n")
	for _, command := range []string{"crash", "ls"} {
		box.Feed(`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"`+command+`"}}`, "wrap", "-c", guard)
	}
	return box
}

// TestSuggestionsWork follows the next step that a command ends with at a terminal.
func TestSuggestionsWork(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ before, line, next, leadsTo string }{
		{"", "status", "list", "crash"},
		{"", "clean", "on", "Capture is on"},
		{"on", "clean", "list --follow", "following"},
		{"on", "clean --all", "status --all", "capture is on"},
		{"", "list", "show --id ID", "exit status 7"},
		{"", "list --actions", "show --id ID", "exit status 7"},
		{"", "list --last 1", "show --id ID", "raised no objection"},
		{"", "list --summary --failed", "view --failed", "Wrote 1 call"},
		{"", "show --failed", "replay --id ID", "1 same"},
		{"", "view --failed -o report.html", "export --failed -o masked-report.html", "Wrote 1 call"},
		{"", "export -o 'my report.log'", "show 'my report.log'", "redacted"},
		{"export -o 'my report.log'", "list 'my report.log'", "show 'my report.log' --id ID", "redacted"},
		{"", "replay", "why --id ID", "exit 7"},
		{"", "replay --last 1 -- sh -c 'exit 3'", "why --id ID -- sh -c 'exit 3'", "exit 3"},
		{"", "replay --grep '\"ls' --exact", `probe --grep '"ls'`, "dozens of times"},
		{"", "replay -yn --last 1 --exact --failed=false", "replay --exact --last 1", "1 same"},
		{"", "why --last 1 --timeout 5s", "probe --last 1 --timeout 5s", "dozens of times"},
		{"", "probe -y --trap cwd --last 1", "doctor", "captured call"},
		{"", "fire crash", "doctor", "captured call"},
		{"", "fire 'rm -rf x'", "fire 'rm -rf x' --host claude --save 'block on rm -rf x'", "saved in"},
		{"", "fire 'ls\nrm -rf x'", `fire --host claude --set 'tool_input.command="ls\nrm -rf x"' --save 'block on ls\nrm -rf x'`, "would be blocked"},
		{"", "fire 'rm -rf saved'", "test", "1 passed"},
		{"", "fire x --tool Read", "doctor", "captured call"},
		{"", "test", "probe", "dozens of times"},
		{"", "doctor --failed", "replay --id ID", "1 same"},
		{"", "doctor broken/settings.json", "doctor broken/settings.json", "settings-shape"},
		{"", "doctor miscased/settings.json --host claude", "doctor miscased/settings.json --host claude --fix", `"matcher": "Write"`},
		{"", "doctor miscased/settings.json --fix --dry-run", "doctor miscased/settings.json --fix", "Make these edits"},
	} {
		t.Run(c.line, func(t *testing.T) {
			t.Parallel()
			box := suggestionBox(t)
			if c.before != "" {
				box.Hookcap(shell.Words(c.before)...).Want(t, 0)
			}
			output, _ := atTerminal(t, box, c.line)
			next := suggestion.FindStringSubmatch(output)
			if next == nil || shortID.ReplaceAllString(next[1], "--id ID") != c.next {
				t.Fatalf("it does not end with hookcap %s:\n%s", c.next, output)
			}
			if got, _ := atTerminal(t, box, next[1]); !strings.Contains(got, c.leadsTo) {
				t.Errorf("%s lacks %q:\n%s", next[1], c.leadsTo, got)
			}
			if piped := box.Hookcap(shell.Words(c.line)...).Stdout; strings.Contains(piped, "\nTo ") {
				t.Errorf("it suggests a step to a pipe:\n%s", piped)
			}
		})
	}
}

func TestNoSuggestionSpoilsData(t *testing.T) {
	t.Parallel()
	box := suggestionBox(t)
	for _, line := range []string{"list --json", "show --raw stdin", "view -o -", "export -o -", "test --format junit", "replay --last 1 -- sh -c 'true\ntrue'"} {
		if output, status := atTerminal(t, box, line); status != 0 || suggestion.MatchString(output) {
			t.Errorf("%s exits %d, after:\n%s", line, status, output[max(0, len(output)-500):])
		}
	}
}
