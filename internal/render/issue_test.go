package render_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/export"
	"hookcap/internal/render"
)

func call(id, text string) *capture.Call {
	stream := func(data string) capture.Stream { return capture.Stream{Data: []byte(data), Size: int64(len(data))} }
	return &capture.Call{
		ID: id, Host: "claude", Command: capture.Command{Text: text}, Hook: &capture.Definition{File: text, Matcher: text},
		Context: capture.Context{OS: text, HostVersion: text, HookcapVersion: text, CodePage: 932},
		Stdin:   stream(fmt.Sprintf(`{"hook_event_name":"PreToolUse","tool_name":%q,"tool_input":{"content":"）\"x"}}`, text)),
		Stdout:  stream(text), Stderr: stream(text + "\nJSONDecodeError: " + text),
		Result: capture.Result{Status: capture.Exited, ExitCode: 1},
	}
}

func markdown(all ...*capture.Call) string {
	var calls []*diagnose.Analysis
	for _, c := range all {
		calls = append(calls, diagnose.Analyze(c))
	}
	return string(render.Issue(export.Sample{Calls: calls, Total: len(calls)}, codepage.Page{}))
}

// outsideCode returns what CommonMark would read as Markdown: all but fenced blocks and code spans.
func outsideCode(document string) string {
	var outside strings.Builder
	ticks, fence := regexp.MustCompile("`+"), ""
	for _, line := range regexp.MustCompile(`\r\n|\r|\n`).Split(document, -1) {
		switch trimmed := strings.TrimSpace(line); {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, "`") == "" {
				fence = ""
			}
		case strings.HasPrefix(line, "```"):
			fence = ticks.FindString(line)
		default:
			runs, done := ticks.FindAllStringIndex(line, -1), 0
			for i, opener := range runs {
				for _, closer := range runs[i+1:] {
					if opener[0] >= done && closer[1]-closer[0] == opener[1]-opener[0] {
						outside.WriteString(line[done:opener[0]])
						done = closer[1]
					}
				}
			}
			outside.WriteString(line[done:] + "\n")
		}
	}
	return outside.String()
}

func TestCapturedTextStaysText(t *testing.T) {
	pieces := []string{
		"`", "``", "```", strings.Repeat("`", 300), "\n", "\r", "\n\n", " ", "|", `\`, "~~~", "\x1b[2J", "\u202e", "\xff",
		"@MARK", "[MARK](MARK)", "</details><img src=MARK>", "$(MARK)", "# MARK", "#1MARK",
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(t, "text"), "") + "MARK"
		got := markdown(call(text, text))
		outside := outsideCode(got)
		if strings.Contains(outside, "MARK") || strings.ContainsAny(got, "\x1b\r\u202e") || !strings.Contains(outside, "To reproduce it") {
			t.Fatalf("captured text acts as Markdown in\n%s", got)
		}
		if !strings.Contains(got, "\nhookcap replay report.log --codepage cp932 -- python3 hook.py\n") {
			t.Fatalf("the command holds captured text in\n%s", got)
		}
	})
}

func TestContents(t *testing.T) {
	c := call("b27e04aa00000000", "python3 guard.py")
	c.Context.OS, c.Context.HostVersion = "windows", "2.1.328"
	silent := *c
	silent.Command.Text, silent.Stderr, silent.Result.ExitCode = "./guard", capture.Stream{}, 0
	for c, wants := range map[*capture.Call][]string{
		c: {
			"`Claude Code` `2.1.328`", "System: `windows`", "Code page: `cp932`", "went ahead unchecked", "error[codepage-escape]", "EF  BC  89  5C  22",
			"hookcap replay report.log --id b27e04aa --codepage cp932 -- python3 hook.py", `"type":"start"`,
		},
		&silent: {"**The payload under cp932**", "EF  BC  89  5C  22"},
	} {
		for _, want := range wants {
			if got := markdown(c); !strings.Contains(got, want) {
				t.Errorf("%q is not in\n%s", want, got)
			}
		}
	}
}

func TestFitsInAnIssue(t *testing.T) {
	for _, filling := range []string{"long ", "\x01", "`", "\u202e"} {
		var all []*capture.Call
		for i := range 12 {
			all = append(all, call(fmt.Sprintf("%08d00000000", i), strings.Repeat(filling, 5000)))
			all[i].Stdout, all[i].Result.ExitCode = capture.Stream{}, 1-min(i, 1)
		}
		got := markdown(all...)
		if len([]rune(got)) > 65536 || !strings.Contains(got, "does not fit") || !strings.Contains(got, "### Call `00000000`") || !strings.Contains(got, "of 12 calls") {
			t.Errorf("with %q: %d characters, starting %.300s", filling, len([]rune(got)), got)
		}
	}
}
