package bench

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"hookcap/capture"
	"hookcap/internal/agent/claude"
	"hookcap/internal/phrase"
	"hookcap/internal/testkit/browser"
	"hookcap/internal/testkit/sandbox"
	"hookcap/logs"
)

// realisticLog writes a rotated log of tool calls: payloads of 0.5 to 8 KB with
// Japanese in them, 40 variables, and now and then a block, a crash or a kill.
func realisticLog(b *testing.B, box *sandbox.Box, count int) (path string) {
	b.Helper()
	log := &logs.Writer{Path: filepath.Join(box.Home, fmt.Sprint(count), "log.bin"), MaxFiles: 1000}
	batches := bufio.NewWriterSize(log, 1<<20)
	const command = `python3 "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.py`
	context := capture.Context{Dir: "/home/dev/project", Project: "/home/dev/project", OS: runtime.GOOS, HostVersion: claude.Agent.Facts().Version, Env: map[string]string{
		"PATH": "/home/dev/.local/bin:/usr/local/bin:/usr/bin:/bin", "LANG": "ja_JP.UTF-8", "SHELL": "/bin/bash", "CLAUDECODE": "1",
		"CLAUDE_PROJECT_DIR": "/home/dev/project", "CLAUDE_CODE_ENTRYPOINT": "cli", "AI_AGENT": "claude-code_2-1-328_harness",
	}}
	for i := range 33 {
		context.EnvNames = append(context.EnvNames, fmt.Sprint("SOME_VARIABLE_", i))
	}
	tools, start := claude.Agent.Facts().SampleTools(), time.Now().Add(-time.Duration(count)*2*time.Second)
	for n := range count {
		event := []string{"PreToolUse", "PostToolUse"}[n%2]
		sample := string(claude.Agent.Facts().Sample(event, tools[n/2%len(tools)], context.Project))
		text := strings.Repeat(`const total = sum(items, \"price\"); // 合計（税込）\n`, []int{0, 0, 1, 2, 4, 10, 20, 130}[n/2%8])
		c := &capture.Call{
			ID: fmt.Sprintf("%016x", uint64(n+1)*0x9e3779b97f4a7c15), Time: start.Add(time.Duration(n) * 2 * time.Second), Host: claude.Agent.Facts().Name,
			Command: capture.Command{Text: command, Args: []string{"/bin/sh", "-c", command}}, Context: context,
			Hook:   &capture.Definition{File: "/home/dev/project/.claude/settings.json", Line: 9, Scope: "project", Event: event},
			Result: capture.Result{Status: capture.Exited, Duration: 31 * time.Millisecond, StdinClosed: true},
		}
		c.Stdin.Data = []byte(strings.Replace(sample, `"tool_input":{`, fmt.Sprintf(`"tool_input":{"text":"%d %s",`, n, text), 1))
		switch {
		case n%5000 == 7:
			c.Result = capture.Result{Status: capture.Unfinished}
		case n%100 == 0:
			c.Result.ExitCode, c.Stderr.Data = 1, []byte("Traceback (most recent call last):\n  File \"guard.py\", line 6\nKeyError: 'command'\n")
		case n%20 == 0:
			c.Stdout.Data = []byte(`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"not allowed"}}`)
		}
		var lines strings.Builder
		w := capture.NewWriter(&lines)
		if c.Result.Status == capture.Unfinished {
			w.Start(c)
			_ = w.Flush()
		} else {
			_ = w.WriteCall(c)
		}
		if batches.Available() < lines.Len() {
			_ = batches.Flush()
		}
		_, _ = batches.WriteString(lines.String())
	}
	if err := batches.Flush(); err != nil {
		b.Fatal(err)
	}
	return log.Path
}

func BenchmarkList(b *testing.B) {
	box, hookcap := sandbox.New(b), sandbox.Binary(b)
	small, large := realisticLog(b, box, 10_000), realisticLog(b, box, 100_000)
	parts, _ := logs.Parts(large)
	var size int64
	for _, part := range parts {
		info, _ := os.Stat(part)
		size += info.Size()
	}
	discarding := func(argv ...string) []string {
		return slices.Concat([]string{"/bin/sh", "-c", `exec "$@" >/dev/null`, "sh"}, argv)
	}
	race(b, box, fmt.Sprintf("Listing 100,000 calls, %d MB", size/1e6), "list", 5,
		runner{name: "list", argv: discarding(hookcap, "list", large)},
		runner{name: "list --json", argv: discarding(hookcap, "list", "--json", large)},
		runner{name: "list, a tenth of the calls", argv: discarding(hookcap, "list", small)},
		runner{name: "jq -c .", argv: discarding(append([]string{sandbox.Need(b, "jq"), "-c", "."}, parts...)...)})

	race(b, box, "Showing the latest call", "of 10,000", 101,
		runner{name: "of 10,000", argv: []string{hookcap, "show", small}},
		runner{name: "of 100,000", argv: []string{hookcap, "show", large}})
}

// weigh prints what each command takes for a log, and for one ten times as long.
// It asks GNU time, because a child's own ru_maxrss would start from this large process's.
func weigh(b *testing.B, status int, commands ...string) {
	b.Helper()
	box, hookcap := sandbox.New(b), sandbox.Binary(b)
	for _, count := range []int{10_000, 100_000} {
		log := realisticLog(b, box, count)
		for _, command := range commands {
			args := slices.Concat([]string{"-f", "%e s, %U s of CPU, %M KiB", hookcap}, strings.Fields(command), []string{log})
			result := box.Run(box.Command(sandbox.Need(b, "time"), args...)).Want(b, status)
			fmt.Printf("  %d calls, %s: %s\n", count, command, phrase.LastLine(result.Stderr))
		}
	}
}

func BenchmarkRead(b *testing.B) { weigh(b, 0, "list", "list --actions") }

func BenchmarkDoctor(b *testing.B) { weigh(b, 1, "doctor") }

func BenchmarkExport(b *testing.B) {
	weigh(b, 0, "export -o all.log", "export -o all.md", "replay --dry-run")
}

func BenchmarkView(b *testing.B) {
	box, hookcap, tab := sandbox.New(b), sandbox.Binary(b), browser.Start(b)
	for _, count := range []int{10_000, 100_000} {
		made := box.Run(box.Command(sandbox.Need(b, "time"), "-f", "%e s, %U s of CPU, %M KiB", hookcap, "view", realisticLog(b, box, count), "-o", "page.html")).Want(b, 0)
		var opened []float64
		for range 5 {
			tab.Open("file://" + filepath.Join(box.Project, "page.html"))
			opened = append(opened, tab.Eval(`performance.getEntriesByType("navigation")[0].loadEventEnd`).Num)
		}
		slices.Sort(opened)
		frames := tab.Eval(`(async () => {
			const list = document.getElementById("list"), frame = () => new Promise(requestAnimationFrame), gaps = [];
			for (let last = await frame(); gaps.length < 200; last += gaps.at(-1)) list.scrollTop += 300, gaps.push(await frame() - last);
			return gaps.sort((a, b) => a - b);
		})()`).Array()
		began := time.Now()
		tab.Type("/合")
		fmt.Printf("  %d calls: %s %s\n    opens in %.0f ms; a frame of scrolling takes %.0f ms, 95%% within %.0f ms; the first search takes %d ms\n", count,
			strings.TrimSpace(made.Stdout), phrase.LastLine(made.Stderr), opened[2], frames[100].Num, frames[190].Num, time.Since(began).Milliseconds())
	}
}

func BenchmarkReplay(b *testing.B) {
	const count = 200
	for _, hook := range []string{hookText, "python3 " + sandbox.Repo(b, "testdata", "hooks", "guard_fixed.py")} {
		box, hookcap := sandbox.New(b), sandbox.Binary(b)
		for n := range count {
			payload := string(japanesePayload(1<<10 + 50*n))
			box.Write(fmt.Sprint("payloads/", n), payload)
			box.Feed(payload, "wrap", "-c", hook).Want(b, 0)
		}
		race(b, box, fmt.Sprintf("Replaying %d calls of %s", count, filepath.Base(strings.Fields(hook)[0])), "shell loop", 7,
			runner{name: "shell loop", argv: []string{"/bin/bash", "-c", `for p in payloads/*; do sh -c "$1" <"$p"; done`, "bash", hook}},
			runner{name: "replay", argv: []string{hookcap, "replay"}},
			runner{name: "replay --jobs 2", argv: []string{hookcap, "replay", "--jobs", "2"}})
	}
}
