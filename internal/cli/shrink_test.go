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

func bugPayload(command string) string {
	return fmt.Sprintf(`{"session_id":"f358bb1e-ee76-4b16","transcript_path":"/home/hanako/.claude/projects/a.jsonl","cwd":"/home/hanako/payroll",`+
		`"permission_mode":"default","hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":%q,"description":"tidy up"},"tool_use_id":"toolu_01"}`+"\n", command)
}

// bulkyBugPayload buries a command in more than 100 KB that no code page breaks.
func bulkyBugPayload(command string) string {
	padding := strings.Repeat("echo \"給与の計算を実行します。 \" >> payroll.log\n", 800)
	return bugPayload(padding + command + padding)
}

func shrunkStdin(t *testing.T, box *sandbox.Box, file string) string {
	t.Helper()
	return box.Hookcap("show", file, "--raw", "stdin").Stdout
}

func TestShrinkStopsWithTheBestSoFar(t *testing.T) {
	t.Parallel()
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
