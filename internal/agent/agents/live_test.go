//go:build linux

package agents_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"hookcap/internal/agent"
	"hookcap/internal/agent/claude"
	"hookcap/internal/agent/codex"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/sandbox"
)

type object = map[string]any

type toolCall struct {
	name  string // as hooks see it
	input object
	step  agenttest.Step
}

// A selector is the matcher and the condition of one hook.
type selector struct{ matcher, condition string }

// compareSelectors checks, for each call, which hooks the real client runs.
func compareSelectors(t *testing.T, box *sandbox.Box, h agent.Agent, client agenttest.Client, file string, args []string, selectors []selector, calls []toolCall) {
	t.Helper()
	groups := []object{{"hooks": []object{{"type": "command", "command": "echo no tool is to run >&2; exit 2"}}}}
	for i, s := range selectors {
		handler := object{"type": "command", "command": fmt.Sprintf("echo %d >>ran", i)}
		if s.condition != "" {
			handler["if"] = s.condition
		}
		groups = append(groups, object{"matcher": s.matcher, "hooks": []object{handler}})
	}
	settings, _ := json.Marshal(object{"hooks": object{"PreToolUse": groups}})
	box.Write(file, string(settings))

	var steps []agenttest.Step
	checked, undecided := 0, 0
	for _, call := range calls {
		steps = append(steps, agenttest.Do(func() { box.Write("ran", "") }), call.step, agenttest.Do(func() {
			ran := strings.Fields(box.Read("ran"))
			payload, _ := json.Marshal(object{"tool_input": call.input})
			for i, s := range selectors {
				selected, why := h.Matcher("PreToolUse", s.matcher).Answer(call.name)
				matches := selected == agent.Yes
				answer, whyIf := agent.If(h, s.condition, "PreToolUse", call.name, payload, box.Project)
				if checked++; answer == agent.Maybe {
					undecided++
				} else if did := slices.Contains(ran, fmt.Sprint(i)); did != (matches && answer == agent.Yes) {
					t.Errorf("%+v on %s %v: ran %t, but %s, and %s", s, call.name, call.input, did, why, whyIf)
				}
			}
		}))
	}
	client.Run(t, box, agenttest.Session{Steps: steps, Args: args}).Want(t, 0)
	t.Logf("%d pairs, %d undecided", checked, undecided)
	if checked != len(calls)*len(selectors) || undecided > checked/10 {
		t.Error("too few were compared")
	}
}

func oddMatchers() (selectors []selector) {
	for _, matcher := range []string{
		`(?<=Wr)ite`, `\p{L}+`, `\ABash`, `Bash\Z`, `Bash\z`, `(?i:bash)`, `(?i)bash`, `(?<n>Bash)`, `(?P<n>Bash)`, `Bas[^]`, `[]|Bash`,
		`(?>Bash)`, `Bash{`, `(?#c)Bash`, `\Bash`, `B\ash`, `[[:upper:]]ash`, `^Task$`, `Tas.`, " ", " *", "|", "Bash|", "Bash\t",
		"Edit", "^Edit$", "Write", "Bash,Edit", "Bash | Edit", "bash", "Bas", "Bash]", `\x42ash`, `Bash\1`, `[(?i)B]ash`, "*", "**", "Bash(git *)",
	} {
		selectors = append(selectors, selector{matcher: matcher})
	}
	return selectors
}

func claudeCall(name string, input object) toolCall {
	return toolCall{name, input, agenttest.Tool(name, input)}
}

func TestLiveClaudeMatchers(t *testing.T) {
	box := sandbox.New(t)
	compareSelectors(t, box, claude.Agent, agenttest.Claude(t), ".claude/settings.json", nil, oddMatchers(), []toolCall{
		claudeCall("Bash", object{"command": "true"}),
		claudeCall("Write", object{"file_path": filepath.Join(box.Project, "a"), "content": ""}),
		claudeCall("Agent", object{"description": "d", "prompt": "p"}),
	})
}

func TestLiveCodexMatchers(t *testing.T) {
	box := sandbox.New(t)
	compareSelectors(t, box, codex.Agent, agenttest.Codex(t), filepath.Join(box.Home, ".codex", "hooks.json"),
		[]string{"--dangerously-bypass-hook-trust", "-c", `model="gpt-5.5"`}, oddMatchers(), []toolCall{
			{name: "Bash", step: agenttest.Shell("true")},
			{name: "apply_patch", step: agenttest.Tool("apply_patch", object{"input": "*** Begin Patch\n*** Add File: a\n+a\n*** End Patch"})},
		})
}

func TestLiveConditions(t *testing.T) {
	box := sandbox.New(t)
	if err := os.MkdirAll(filepath.Join(box.Project, "src", "deep"), 0o755); err != nil {
		t.Fatal(err)
	}
	var selectors []selector
	for _, condition := range []string{
		"Bash", "bash", "Bash(*)", "Bash()", "Bash(git *)", "Bash(git:*)", "Bash(git*)", "Bash(git)", "Bash(git push)", "Bash(git push *)",
		"Bash(* push)", "Bash(git *)|Bash(rm *)", "Bash|Write", "Bash(git *", "git *", "*", " Bash ", "Write", "Edit", "W*", "Task",
		"Write(*.ts)", "Edit(*.ts)", "Write(src/**)", "Write(src/*.ts)", "Write(/src/**)", "Write(./a.ts)", "Write(**/deep/*)", "Write(deep/**)",
		"Write(deep)", "Write(src)", "Write(*.{ts,md})", "Write(" + box.Project + "/a.ts)", "Write(/" + box.Project + "/a.ts)",
	} {
		selectors = append(selectors, selector{condition: condition})
	}
	calls := []toolCall{claudeCall("Agent", object{"description": "d", "prompt": "p"})}
	for _, command := range []string{
		"git push", "git", "gitk", "git push origin", "A=1 git push", "ls && git push", "ls | git   push", "echo $(git push)", "echo $(date)",
		"echo git push", "timeout 5 git push", "/usr/bin/git push", `git "push"`, "for x in a; do git push; done", `sh -c 'git push'`, "git push >out",
	} {
		calls = append(calls, claudeCall("Bash", object{"command": command}))
	}
	for _, file := range []string{"a.ts", "src/a.ts", "src/deep/c.md"} {
		calls = append(calls, claudeCall("Write", object{"file_path": filepath.Join(box.Project, file), "content": ""}))
	}
	compareSelectors(t, box, claude.Agent, agenttest.Claude(t), ".claude/settings.json", nil, selectors, calls)
}
