package agents_test

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/agent/claude"
	"hookcap/internal/agent/codex"
	"hookcap/internal/agent/copilot"
	"hookcap/internal/agent/gemini"
	"hookcap/internal/testkit/sandbox"
)

func TestMatcherTables(t *testing.T) {
	for a, count := range map[agent.Agent]int{claude.Agent: 105, gemini.Agent: 207, copilot.Agent: 102} {
		table, err := os.ReadFile(filepath.Join(hostData(t, a), "matchers.jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		rows := sandbox.Rows[struct {
			Event   string `json:"event"`
			Matcher string `json:"matcher"`
			Tool    string `json:"tool"`
			Value   string `json:"value"`
			Matches bool   `json:"matches"`
		}](t, string(table))
		if len(rows) != count {
			t.Errorf("%d rows, want %d", len(rows), count)
		}
		for _, row := range rows {
			if got, why := a.Matcher(cmp.Or(row.Event, "PreToolUse"), row.Matcher).Answer(row.Tool + row.Value); (got == agent.Yes) != row.Matches {
				t.Errorf("%s: %+v gives %v (%s)", a.Facts().Name, row, got, why)
			}
		}
	}
}

func TestMatcherExplains(t *testing.T) {
	claude, codex := claude.Agent, codex.Agent
	for _, c := range []struct {
		host                 agent.Agent
		event, text, subject string
		kind                 agent.MatcherKind
		matches              bool
		why                  string
	}{
		{claude, "PreToolUse", "bash", "Bash", agent.MatchList, false, "letter case"},
		{claude, "PreToolUse", "mcp__srv", "mcp__srv__get", agent.MatchList, false, "mcp__srv__.*"},
		{claude, "PreToolUse", "Read Write", "Read", agent.MatchList, false, "not with spaces"},
		{claude, "PreToolUse", "Bash(git push*)", "Bash", agent.MatchRegexp, false, "never the arguments"},
		{claude, "PreToolUse", "*.py", "Write", agent.MatchInvalid, false, "matches nothing"},
		{claude, "Stop", "(", "", agent.MatchIgnored, true, "Stop ignores"},
		{claude, "FileChanged", ".env|.envrc", "/p/.env", agent.MatchRegexp, true, "matches"},
		{claude, "FileChanged", "Makefile", `C:\p\Makefile`, agent.MatchList, true, "matches"},
		{claude, "SessionStart", "startup, resume", "compact", agent.MatchList, false, "exact names"},
		{codex, "PreToolUse", "Bash,Edit", "Bash", agent.MatchRegexp, false, "with | alone"},
		{codex, "PreToolUse", "Write", "apply_patch", agent.MatchList, true, "matches"},
		{codex, "PreToolUse", "(?!Edit).*", "Bash", agent.MatchInvalid, false, "not a valid"},
	} {
		m := c.host.Matcher(c.event, c.text)
		if matches, why := m.Answer(c.subject); m.Kind != c.kind || (matches == agent.Yes) != c.matches || !strings.Contains(why, c.why) {
			t.Errorf("%s %s %q on %q: %s, %v, %s", c.host.Facts().Name, c.event, c.text, c.subject, m.Kind, matches, why)
		}
	}
}

func TestBacktrackingIsCutOff(t *testing.T) {
	_, err := claude.Agent.Matcher("PreToolUse", `^(\w+\w*)+!`).Match(strings.Repeat("a", 80))
	if !errors.Is(err, agent.ErrTooSlow) {
		t.Errorf("got %v, want ErrTooSlow", err)
	}
}

func TestIfWithoutAPayload(t *testing.T) {
	for _, c := range []struct {
		condition, event, tool string
		want                   agent.Answer
	}{
		{"", "Stop", "", agent.Yes},
		{"Bash", "Stop", "", agent.No},
		{"Bash(*)", "PreToolUse", "Bash", agent.Yes},
		{"Bash(git *)", "PreToolUse", "Bash", agent.Maybe},
		{"Bash(git *)", "PreToolUse", "Write", agent.No},
		{"Task", "PostToolUse", "Agent", agent.Yes},
	} {
		if got, why := agent.If(claude.Agent, c.condition, c.event, c.tool, nil, "/p"); got != c.want {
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
		for _, h := range agents.All() {
			m := h.Matcher("PreToolUse", text)
			if matches, why := m.Answer(subject); why == "" || matches == agent.Yes && m.Kind == agent.MatchInvalid || matches != agent.Yes && slices.Contains(m.Names, subject) {
				t.Errorf("%s: %s matcher gave %v, %q", h.Facts().Name, m.Kind, matches, why)
			}
		}
		for _, tool := range []string{"Bash", "Write"} {
			payload := `{"tool_input":{"command":"` + subject + `","file_path":"/p/` + subject + `"}}`
			if _, why := agent.If(claude.Agent, text, "PreToolUse", tool, []byte(payload), "/p"); why == "" {
				t.Error("no reason")
			}
		}
	})
}
