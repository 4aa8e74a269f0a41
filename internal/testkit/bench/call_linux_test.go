package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookcap/internal/agent/claude"
	"hookcap/internal/testkit/sandbox"
)

const hookText = "cat >/dev/null"

// capturing returns a project with one hook and capture on, the binary, and the shell prefix.
func capturing(b *testing.B) (box *sandbox.Box, hookcap, prefix string) {
	b.Helper()
	box = sandbox.New(b)
	box.Env = append(box.Env, "CLAUDE_PROJECT_DIR="+box.Project)
	box.Write(".claude/settings.json", `{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"`+hookText+`"}]}]}}`)
	hookcap = install(b, box, sandbox.Binary(b))
	box.Run(box.Command(hookcap, "on")).Want(b, 0)
	return box, hookcap, gjson.Get(box.Read(".claude/settings.local.json"), "env."+"CLAUDE_CODE_SHELL_PREFIX").Str
}

// install copies a program as unpacking an archive does. The linker's own output
// is cached in small pages, and starts measurably slower.
func install(b *testing.B, box *sandbox.Box, program string) string {
	b.Helper()
	path := box.Write(filepath.Join(box.Home, "bin", filepath.Base(program)), box.Read(program))
	if err := os.Chmod(path, 0o700); err != nil {
		b.Fatal(err)
	}
	return path
}

func japanesePayload(size int) []byte {
	const line = `// 注文の合計を計算する（税込）\n`
	return fmt.Appendf(nil, `{"session_id":"s","hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"content":"%s"}}`+"\n", strings.Repeat(line, size/len(line)))
}

func BenchmarkCall(b *testing.B) {
	box, hookcap, prefix := capturing(b)
	floor := filepath.Join(box.Home, "floor")
	build := exec.Command("go", "build", "-o", floor, "./testdata/floor")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	floor = install(b, box, floor)
	hook, here := []string{"/bin/sh", "-c", hookText}, sandbox.Repo(b, "internal", "testkit", "bench", "testdata")
	for _, size := range []int{1 << 10, 1 << 20} {
		stdin := japanesePayload(size)
		race(b, box, fmt.Sprintf("One call with %d KiB of Japanese text", size>>10), "floor", 301,
			runner{"bare hook", hook, stdin},
			runner{"floor", slices.Concat([]string{floor}, hook), stdin},
			runner{"hookcap wrap", []string{hookcap, "wrap", "-c", hookText}, stdin},
			runner{"prefix shim", []string{"/bin/sh", "-c", claude.Agent.Prefixed(prefix, hookText)}, stdin},
			runner{"bash with tee", slices.Concat([]string{"/bin/bash", filepath.Join(here, "tee.sh")}, hook), stdin},
			runner{"Python wrapper", slices.Concat([]string{sandbox.Need(b, "python3"), filepath.Join(here, "wrapper.py")}, hook), stdin})
	}
	if recorded := strings.Count(box.Hookcap("list", "--last", "9", "--json").Stdout, `"status":"exited"`); recorded != 9 {
		b.Errorf("only %d of the last calls were recorded", recorded)
	}
}

func BenchmarkBashTool(b *testing.B) {
	box, _, prefix := capturing(b)
	command := "true && pwd -P >| " + filepath.Join(box.Home, "claude-1-cwd")
	race(b, box, "A Bash tool call", "capture off", 301,
		runner{"capture off", []string{"/bin/bash", "-c", command}, nil},
		runner{"capture on", []string{"/bin/bash", "-c", claude.Agent.Prefixed(prefix, command)}, nil})
}
