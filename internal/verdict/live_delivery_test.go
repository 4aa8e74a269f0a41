//go:build linux

package verdict_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/claude"
	"hookcap/internal/agent/codex"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/sandbox"
)

// A message is what a hook says when the payload holds a word. In it, each @ becomes a marker of its own.
type message struct {
	event, when    string
	stdout, stderr string
	exit           int
}

func messages(facts *agent.Facts) []message {
	const (
		context = `"hookSpecificOutput":{"hookEventName":"$E","additionalContext":"@"}`
		block   = `{"decision":"block","reason":"@","systemMessage":"@"}`
		halt    = `{"continue":false,"stopReason":"@"}`
		stop    = `"stop_hook_active":false`
	)
	permission := func(decision string) string {
		return `{"hookSpecificOutput":{"hookEventName":"$E","permissionDecision":"` + decision + `","permissionDecisionReason":"@"}}`
	}
	all := []message{
		{"SessionStart", "startup", "@", "@", 2},
		{"SessionStart", "startup", "@" + strings.Repeat(" word", 1900) + " @", "", 0},
		{"SessionStart", "startup", "@" + strings.Repeat(" word", 1100) + " @" + strings.Repeat(" word", 1100) + " @", "", 0},
		{"UserPromptSubmit", "prompt-1", "@", "@", 2},
		{"UserPromptSubmit", "prompt-2", block, "@", 0},
		{"UserPromptSubmit", "prompt-3", halt, "", 0},
		{"PreToolUse", "tool-1", "@", "@", 2},
		{"PreToolUse", "tool-2", permission("deny"), "@", 0},
		{"PreToolUse", "tool-3", permission("allow"), "", 0},
		{"PostToolUse", "tool-4", "@", "@", 2},
		{"PostToolUse", "tool-5", block, "@", 0},
		{"Stop", stop, "@", "@", 2},
		{"Stop", stop, block, "@", 0},
	}
	for _, on := range [][2]string{{"SessionStart", "startup"}, {"UserPromptSubmit", "prompt-4"}, {"PreToolUse", "tool-6"}, {"PostToolUse", "tool-7"}, {"Stop", stop}} {
		all = append(all, message{on[0], on[1], "@", "@", 0}, message{on[0], on[1], "@", "@\n@", 1}, message{on[0], on[1], `{"systemMessage":"@"}`, "@", 0})
		if event, _ := facts.Event(on[0]); event.Specific != nil {
			all = append(all, message{on[0], on[1], "{" + context + "}", "", 0})
		}
	}
	return all
}

// One session in the client's terminal shows which of a hook's words reach the screen, and which the model.
func TestLiveDelivery(t *testing.T) {
	t.Parallel()
	for host, client := range map[agent.Agent]func(testing.TB) agenttest.Client{claude.Agent: agenttest.Claude, codex.Agent: agenttest.Codex} {
		t.Run(host.Facts().Name, func(t *testing.T) {
			t.Parallel()
			box, all, hooks := sandbox.New(t), messages(host.Facts()), map[string][]object{}
			markers, calls := make([][]string, len(all)), make([]*capture.Call, len(all))
			for i, m := range all {
				fill := func(text string) string {
					for strings.Contains(text, "@") {
						markers[i] = append(markers[i], fmt.Sprintf("mark-%d-%d-", i, len(markers[i])))
						text = strings.Replace(text, "@", markers[i][len(markers[i])-1], 1)
					}
					return strings.ReplaceAll(text, "$E", m.event)
				}
				calls[i] = exited(host.Facts().Name, m.event, "Bash", m.exit, fill(m.stdout), fill(m.stderr))
				box.Write(fmt.Sprint(i, ".out"), string(calls[i].Stdout.Data))
				box.Write(fmt.Sprint(i, ".err"), string(calls[i].Stderr.Data))
				command := fmt.Sprintf(`read -r p; case $p in *'%s'*) : >%d.ran; cat %[2]d.out; cat %[2]d.err >&2; exit %d;; esac`, m.when, i, m.exit)
				hooks[m.event] = append(hooks[m.event], object{"hooks": []object{{"type": "command", "command": command}}})
			}
			var screens string // Codex redraws its first lines
			s := agenttest.Session{Interactive: true, Prompt: "prompt-1", Started: func(term *agenttest.Terminal) {
				awaited := []string{"mark-3-1-", "mark-4-0-", "mark-5-0-", "mark-19-0-"}
				for i, shown := range awaited[:3] {
					term.WaitFor(shown)
					screens += term.Screen()
					next := fmt.Sprint("prompt-", i+2)
					term.Press("C-u", next)
					term.WaitFor(next)
					term.WaitFor(awaited[i+1], "Enter")
				}
			}, Finally: func(term *agenttest.Terminal) {
				// The last turn's messages are drawn one by one, in no fixed order.
				for i, m := range all {
					for _, mark := range markers[i] {
						if m.event == "Stop" && strings.Contains(judge(calls[i]).ToUser, mark) {
							term.WaitFor(mark)
						}
					}
				}
			}}
			for i := range 7 {
				s.Steps = append(s.Steps, agenttest.Shell(fmt.Sprint("touch tool-", i+1)))
			}
			s.Steps = append(s.Steps, agenttest.Say("first stop"))
			settings, _ := json.Marshal(object{"hooks": hooks})
			if host == codex.Agent {
				box.Write(filepath.Join(box.Home, ".codex", "hooks.json"), string(settings))
				box.Write(filepath.Join(box.Home, ".codex", "config.toml"), fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", box.Project))
				s.Args = []string{"--dangerously-bypass-hook-trust"}
			} else {
				box.Write(".claude/settings.json", string(settings))
			}
			got := client(t).Run(t, box, s)
			screens += got.Stdout
			for i, m := range all {
				box.Read(fmt.Sprint(i, ".ran"))
				v := judge(calls[i])
				for _, mark := range markers[i] {
					if model, user := got.Reached(mark), strings.Contains(screens, mark); model != strings.Contains(v.ToModel, mark) || user != strings.Contains(v.ToUser, mark) {
						t.Errorf("%s, exit %d, %.80s: %s reached the model: %t, the user: %t; the verdict has %.80q and %.80q", m.event, m.exit, m.stdout, mark, model, user, v.ToModel, v.ToUser)
					}
				}
			}
		})
	}
}
