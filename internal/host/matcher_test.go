package host_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"hookcap/internal/host"
	"hookcap/internal/testkit/sandbox"
)

func TestMatcherTable(t *testing.T) {
	table, err := os.ReadFile(sandbox.Repo(t, "testdata", "hosts", "claude-code", "matchers.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	rows := sandbox.Rows[struct {
		Matcher string `json:"matcher"`
		Tool    string `json:"tool"`
		Matches bool   `json:"matches"`
	}](t, string(table))
	if len(rows) != 105 {
		t.Errorf("%d rows, want 105", len(rows))
	}
	for _, row := range rows {
		if got, why := host.Claude.Matcher("PreToolUse", row.Matcher).Explain(row.Tool); got != row.Matches {
			t.Errorf("%q on %s: %t (%s), want %t", row.Matcher, row.Tool, got, why, row.Matches)
		}
	}
}

func TestMatcherExplains(t *testing.T) {
	claude, codex := &host.Claude, &host.Codex
	for _, c := range []struct {
		host                 *host.Host
		event, text, subject string
		kind                 host.MatcherKind
		matches              bool
		why                  string
	}{
		{claude, "PreToolUse", "bash", "Bash", host.MatchList, false, "letter case"},
		{claude, "PreToolUse", "mcp__srv", "mcp__srv__get", host.MatchList, false, "mcp__srv__.*"},
		{claude, "PreToolUse", "Read Write", "Read", host.MatchList, false, "not with spaces"},
		{claude, "PreToolUse", "Bash(git push*)", "Bash", host.MatchRegexp, false, "never the arguments"},
		{claude, "PreToolUse", "*.py", "Write", host.MatchInvalid, false, "matches nothing"},
		{claude, "Stop", "(", "", host.MatchIgnored, true, "Stop ignores"},
		{claude, "FileChanged", ".env|.envrc", "/p/.env", host.MatchRegexp, true, "matches"},
		{claude, "FileChanged", "Makefile", `C:\p\Makefile`, host.MatchList, true, "matches"},
		{claude, "SessionStart", "startup, resume", "compact", host.MatchList, false, "exact names"},
		{codex, "PreToolUse", "Bash,Edit", "Bash", host.MatchRegexp, false, "with | alone"},
		{codex, "PreToolUse", "Write", "apply_patch", host.MatchList, true, "matches"},
		{codex, "PreToolUse", "(?!Edit).*", "Bash", host.MatchInvalid, false, "not a valid"},
	} {
		m := c.host.Matcher(c.event, c.text)
		if matches, why := m.Explain(c.subject); m.Kind != c.kind || matches != c.matches || !strings.Contains(why, c.why) {
			t.Errorf("%s %s %q on %q: %s, %t, %s", c.host.Name, c.event, c.text, c.subject, m.Kind, matches, why)
		}
	}
}

func TestBacktrackingIsCutOff(t *testing.T) {
	_, err := host.Claude.Matcher("PreToolUse", `^(\w+\w*)+!`).Match(strings.Repeat("a", 80))
	if !errors.Is(err, host.ErrTooSlow) {
		t.Errorf("got %v, want ErrTooSlow", err)
	}
}

func TestIfWithoutAPayload(t *testing.T) {
	for _, c := range []struct {
		condition, event, tool string
		want                   host.Answer
	}{
		{"", "Stop", "", host.Yes},
		{"Bash", "Stop", "", host.No},
		{"Bash(*)", "PreToolUse", "Bash", host.Yes},
		{"Bash(git *)", "PreToolUse", "Bash", host.Maybe},
		{"Bash(git *)", "PreToolUse", "Write", host.No},
		{"Task", "PostToolUse", "Agent", host.Yes},
	} {
		if got, why := host.Claude.If(c.condition, c.event, c.tool, nil, "/p"); got != c.want {
			t.Errorf("%q on %s %s: %s (%s), want %s", c.condition, c.event, c.tool, got, why, c.want)
		}
	}
}

func FuzzMatcher(f *testing.F) {
	f.Add("Read|Write", "Read")
	f.Add(`(?i:a)[\]]\`, "a")
	f.Add("Bash(git *)", `A=1 git "push" $(x)`)
	f.Add("Write(/src/**/[a)", "src/a")
	f.Fuzz(func(t *testing.T, text, subject string) {
		for _, h := range host.All() {
			m := h.Matcher("PreToolUse", text)
			if matches, why := m.Explain(subject); why == "" || matches && m.Kind == host.MatchInvalid || !matches && slices.Contains(m.Names, subject) {
				t.Errorf("%s: %s matcher gave %t, %q", h.Name, m.Kind, matches, why)
			}
		}
		for _, tool := range []string{"Bash", "Write"} {
			payload := `{"tool_input":{"command":"` + subject + `","file_path":"/p/` + subject + `"}}`
			if _, why := host.Claude.If(text, "PreToolUse", tool, []byte(payload), "/p"); why == "" {
				t.Error("no reason")
			}
		}
	})
}
