package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hookcap/internal/host"
	"hookcap/internal/sandbox"
	"hookcap/internal/shell"
)

const hookText = "cat >/dev/null"

// capturing returns a project with one hook and capture on, and its shell prefix.
func capturing(b *testing.B) (box *sandbox.Box, prefix string) {
	b.Helper()
	box = sandbox.New(b)
	box.Env = append(box.Env, "CLAUDE_PROJECT_DIR="+box.Project)
	box.Write(".claude/settings.json", `{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"`+hookText+`"}]}]}}`)
	box.Hookcap("on").Want(b, 0)
	return box, host.Field([]byte(box.Read(".claude/settings.local.json")), "env."+host.Claude.PrefixVar)
}

func japanesePayload(size int) []byte {
	const line = `// 注文の合計を計算する（税込）\n`
	return fmt.Appendf(nil, `{"session_id":"s","hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"content":"%s"}}`+"\n", strings.Repeat(line, size/len(line)))
}

func BenchmarkCall(b *testing.B) {
	box, prefix := capturing(b)
	floor := filepath.Join(box.Home, "floor")
	build := exec.Command("go", "build", "-o", floor, "./testdata/floor")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	hook, here := []string{"/bin/sh", "-c", hookText}, sandbox.Repo(b, "internal", "bench", "testdata")
	for _, size := range []int{1 << 10, 1 << 20} {
		stdin := japanesePayload(size)
		race(b, box, fmt.Sprintf("One call with %d KiB of Japanese text", size>>10), "floor", 301,
			runner{"bare hook", hook, stdin},
			runner{"floor", slices.Concat([]string{floor}, hook), stdin},
			runner{"hookcap wrap", []string{sandbox.Binary(b), "wrap", "-c", hookText}, stdin},
			runner{"prefix shim", []string{"/bin/sh", "-c", shell.Prefixed(prefix, hookText)}, stdin},
			runner{"bash with tee", slices.Concat([]string{"/bin/bash", filepath.Join(here, "tee.sh")}, hook), stdin},
			runner{"Python wrapper", slices.Concat([]string{sandbox.Need(b, "python3"), filepath.Join(here, "wrapper.py")}, hook), stdin})
	}
	if recorded := strings.Count(box.Hookcap("list", "--last", "9", "--json").Stdout, `"status":"exited"`); recorded != 9 {
		b.Errorf("only %d of the last calls were recorded", recorded)
	}
}

func BenchmarkBashTool(b *testing.B) {
	box, prefix := capturing(b)
	command := "true && pwd -P >| " + filepath.Join(box.Home, "claude-1-cwd")
	race(b, box, "A Bash tool call", "capture off", 301,
		runner{"capture off", []string{"/bin/bash", "-c", command}, nil},
		runner{"capture on", []string{"/bin/bash", "-c", shell.Prefixed(prefix, command)}, nil})
}
