//go:build unix

package cli_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"hookcap/internal/testkit/sandbox"
)

// bugBox returns a user's machine with one of the test hooks as guard.py.
func bugBox(t *testing.T, hook string) *sandbox.Box {
	t.Helper()
	sandbox.Need(t, "python3")
	box := sandbox.New(t)
	installBugHook(t, box, hook)
	return box
}

func installBugHook(t *testing.T, box *sandbox.Box, hook string) {
	t.Helper()
	box.Write("guard.py", box.Read(sandbox.Repo(t, "testdata", "hooks", hook)))
}

func bugPayload(command string) string {
	return fmt.Sprintf(`{"session_id":"f358bb1e-ee76-4b16","transcript_path":"/home/hanako/.claude/projects/a.jsonl","cwd":"/home/hanako/payroll",`+
		`"permission_mode":"default","hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":%q,"description":"tidy up"},"tool_use_id":"toolu_01"}`+"\n", command)
}

// bulkyBugPayload buries a command in more than 100 KB that no code page breaks.
func bulkyBugPayload(command string) string {
	padding := strings.Repeat("echo \"給与の計算を実行します。 \" >> payroll.log\n", 800)
	return bugPayload(padding + command + padding)
}

const (
	crashCommand = "echo （全角）\"x\"\n"
	missCommand  = "# 掃除（一時）\nrm -rf build\n"
)

func shrunkStdin(t *testing.T, box *sandbox.Box, file string) string {
	t.Helper()
	return box.Hookcap("show", file, "--raw", "stdin").Stdout
}

func TestShrinkHundredKilobytes(t *testing.T) {
	for _, c := range []struct {
		name, command, hook, keeping, left string
		flags                              []string
	}{
		{"crash", crashCommand, "python3 guard.py", "exit 1 with JSONDecodeError under cp932", `）\"`, []string{"--codepage", "cp932"}},
		{"miss", missCommand, "python3 guard.py", "exit 0 (ok) under cp932, but exit 2 (blocked) under UTF-8", `\nrm -rf`, []string{"--codepage", "cp932"}},
		{"no code page", missCommand, "if grep -q 'rm -rf build'; then echo oops >&2; exit 1; fi", "exit 1", `"rm -rf build"`, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			box, payload := bugBox(t, "guard.py"), bulkyBugPayload(c.command)
			box.Feed(payload, "wrap", "-c", "echo >>runs; "+c.hook)
			box.Write("runs", "")
			shrunk := box.Hookcap(append([]string{"shrink", "-o", "small.log"}, c.flags...)...).Want(t, 0, "Keeping: "+c.keeping)
			runs, small := len(box.Read("runs")), shrunkStdin(t, box, "small.log")
			t.Logf("%d bytes to %d in %d runs", len(payload), len(small), runs)
			if len(payload) < 100_000 || len(small) >= 300 || runs >= 200 || !strings.Contains(small, c.left) {
				t.Errorf("left %s", small)
			}
			shrunk.Want(t, 0, fmt.Sprintf("in %d runs", runs))
			box.Hookcap("replay", "small.log", "--yes").Want(t, 0, "1 same")
		})
	}
}

// Each of these hooks also fails, with the same status, on a payload that has lost too much.
func TestShrinkKeepsTheSameFailure(t *testing.T) {
	for name, hook := range map[string]string{
		"another error":   `if grep -q boom; then echo 'ValueError: bad' >&2; else echo 'TypeError: bad' >&2; fi; exit 1`,
		"another key":     `if grep -q boom; then echo "KeyError: 'cwd'" >&2; else echo "KeyError: 'command'" >&2; fi; exit 1`,
		"another message": `in=$(cat); case $in in *boom*) echo "cannot handle $in" >&2;; *) echo 'nothing given' >&2;; esac; exit 1`,
		"another rule":    `if grep -q boom; then echo 'explosives are banned' >&2; else echo 'empty input' >&2; fi; exit 2`,
		"another answer":  `if grep -q boom; then echo '{"decision":"nope"}'; else echo '{oops}'; fi`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := sandbox.New(t)
			box.Write("payload.json", bugPayload("first boom last"))
			box.Hookcap("shrink", "payload.json", "-o", "small.log", "--", "sh", "-c", hook).Want(t, 0)
			if got, want := shrunkStdin(t, box, "small.log"), `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"boom"}}`; strings.TrimSpace(got) != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestShrinkStopsWithTheBestSoFar(t *testing.T) {
	// The twelfth run does not end by itself.
	const hook = `echo >>runs; if [ "$(wc -l <runs)" -eq 12 ]; then : >stuck; sleep 60; fi; ! grep -q boom`
	for name, flags := range map[string][]string{"--max-runs 11": {"--max-runs", "11"}, "--max-time 3s": {"--max-time", "3s"}, "interrupted": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box, payload := sandbox.New(t), bulkyBugPayload("boom")
			box.Write("payload.json", payload)
			cmd := box.Command(sandbox.Binary(t), append(append([]string{"shrink", "payload.json", "-o", "small.log"}, flags...), "--", "sh", "-c", hook)...)
			var output strings.Builder
			cmd.Stdout, cmd.Stderr = &output, &output
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			if flags == nil {
				deadline := time.Now().Add(time.Minute)
				for _, err := os.Stat(box.Project + "/stuck"); err != nil && time.Now().Before(deadline); _, err = os.Stat(box.Project + "/stuck") {
					time.Sleep(20 * time.Millisecond)
				}
				_ = cmd.Process.Signal(os.Interrupt) // Wait reports how that went
			}
			if err := cmd.Wait(); err != nil || !strings.Contains(output.String(), name+"; this is the best so far") {
				t.Fatalf("%v\n%s", err, &output)
			}
			if small := shrunkStdin(t, box, "small.log"); len(small) >= len(payload) || !strings.Contains(small, "boom") || len(box.Read("runs")) > 12 {
				t.Errorf("%d of %d bytes after %d runs", len(small), len(payload), len(box.Read("runs")))
			}
		})
	}
}

func TestShrinkRefusals(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	box.Feed(bugPayload("ls"), "wrap", "-c", "touch ran; exit 1")
	box.Hookcap("export", "--no-redact", "-o", "theirs.log").Want(t, 0)
	box.Feed("not JSON", "wrap", "-c", "exit 1")
	if err := os.Remove(box.Project + "/ran"); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		"one call, not 2":          {},
		"because it is not JSON":   {"--last", "1"},
		"nothing was run":          {"theirs.log"},
		"no failure to keep":       {"theirs.log", "--", "true"},
		"cannot be started":        {"theirs.log", "--", "./absent"},
		"could not be run under":   {"theirs.log", "--codepage", "cp932", "--", "cat"},
		"differently each time":    {"theirs.log", "--", "sh", "-c", "mkdir once"},
		"--max-runs must be at le": {"--max-runs", "0"},
	} {
		box.Hookcap(append([]string{"shrink", "-o", "small.log"}, args...)...).Want(t, 125, want)
	}
	for _, name := range []string{"ran", "small.log"} {
		if _, err := os.Stat(box.Project + "/" + name); err == nil {
			t.Errorf("%s exists", name)
		}
	}
}
