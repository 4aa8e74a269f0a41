//go:build linux

package verdict_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookcap/internal/agent/claude"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/verdict"
)

func TestLiveClaude(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		event  string
		trials []trial
		play   func(*rig)
	}{
		{"PreToolUse", slices.Concat(everyEvent(), oddSyntax(), oddPreToolUse()), playPreToolUse},
		{"PermissionRequest", slices.Concat(everyEvent(), oddPermissionRequest()), playPermissionRequest},
		{"PostToolUse", everyEvent(), playAfterTool},
		{"PostToolUseFailure", everyEvent(), playAfterTool},
		{"PostToolBatch", everyEvent(), playPostToolBatch},
		{"UserPromptSubmit", everyEvent(), playPrompt},
		{"UserPromptExpansion", everyEvent(), playPrompt},
		{"Stop", append(everyEvent(), trial{{stdout: halt}, {exit: 2}}), playStop},
		{"SubagentStop", everyEvent(), playSubagentStop},
		{"SubagentStart", append(printing("$C", block, halt, specific(`"additionalContext":"$C"`)), trial{{exit: 2}}), playSubagentStart},
		{"WorktreeCreate", append(printing("", "made", "noise\nmade\n", block), trial{{stdout: "made", exit: 1}}, trial{{exit: 2}}), playWorktreeCreate},
		{"PreModelSwitch", slices.Concat(everyEvent(), printing(specific(`"permissionDecision":"deny"`))), playPreModelSwitch},
		{"TaskCreated", everyEvent(), playTask},
		{"TaskCompleted", everyEvent(), playTask},
		{"PreCompact", everyEvent(), playPreCompact},
	} {
		t.Run(c.event, func(t *testing.T) {
			t.Parallel()
			c.play(newRig(t, claude.Agent, agenttest.Claude(t), c.event, c.trials))
		})
	}
}

func TestLiveOldClaude(t *testing.T) {
	t.Parallel()
	// This release waits for a background child, which would only make the test slow.
	r := newRig(t, claude.Agent, agenttest.ClaudeOld(t), "PreToolUse", withoutHeld(slices.Concat(everyEvent(), oddPreToolUse())))
	r.version = "2.1.200"
	playPreToolUse(r)
}

func (r *rig) write(folder string, i int) agenttest.Step {
	return agenttest.Tool("Write", object{"file_path": r.path(folder, i), "content": "x"})
}

func (r *rig) updated(i int) bool { return os.Remove(r.path("free", i)+"updated") == nil }

// playPreToolUse makes a call that needs no permission, and where a trial may grant it, one that does.
func playPreToolUse(r *rig) {
	var steps []agenttest.Step
	for i := range r.trials {
		steps = append(steps, r.write("free", i))
	}
	for i, replies := range r.trials {
		if text := fmt.Sprint(replies); strings.Contains(text, "allow") || strings.Contains(text, "approve") {
			steps = append(steps, r.write("guarded", i))
		}
	}
	got := r.run(agenttest.Session{Steps: steps, Allow: []string{"Edit(./free/**)"}}, r.halts())
	r.compare(got, func(i int) seen {
		free := got.Tools[i]
		did := seen{verdict.Proceed, r.updated(i), ended(free)}
		switch {
		case free.IsError && strings.Contains(free.Text, "ASKING") && !strings.Contains(free.Text, "hook error"):
			did.effect = verdict.Ask
		case free.IsError:
			did.effect = verdict.Block
		case r.exists("guarded", i):
			did.effect = verdict.Allow
		}
		return did
	})
}

func playPermissionRequest(r *rig) {
	var steps []agenttest.Step
	for i := range r.trials {
		steps = append(steps, r.write("guarded", i))
	}
	got := r.run(agenttest.Session{Steps: steps, Allow: []string{}}, r.halts())
	r.compare(got, func(i int) seen {
		tool := got.Tools[i]
		did := seen{verdict.Allow, r.updated(i), ended(tool)}
		if tool.IsError {
			did.effect = blockedIf(!strings.Contains(tool.Text, "haven't granted"))
		}
		return did
	})
}

func playAfterTool(r *rig) {
	var steps []agenttest.Step
	for i := range r.trials {
		r.box.Write(r.path("PostToolUse", i), "x") // reading from the other event's folder fails
		steps = append(steps, agenttest.Tool("Read", object{"file_path": r.path(r.event, i)}))
	}
	got := r.run(agenttest.Session{Steps: steps}, r.halts())
	r.compare(got, func(i int) seen {
		tool := got.Tools[i]
		return seen{effect: blockedIf(strings.Contains(tool.Text+tool.Beside, "blocking error")), turnEnds: ended(tool)}
	})
}

func playPostToolBatch(r *rig) {
	var steps []agenttest.Step
	for i := range r.trials {
		steps = append(steps, r.write("free", i))
	}
	got := r.run(agenttest.Session{Steps: steps}, len(r.trials)+1)
	r.compare(got, func(i int) seen { return seen{effect: blockedIf(ended(got.Tools[i]))} })
}

func playPrompt(r *rig) {
	r.box.Write(".claude/commands/try.md", "Try $ARGUMENTS")
	var prompts []string
	for i := range r.trials {
		prompts = append(prompts, "/try "+marker(i))
	}
	got := r.run(agenttest.Session{Prompts: prompts}, 1)
	r.compare(got, func(i int) seen {
		// A prompt that was sent is the last one in some request.
		return seen{effect: blockedIf(!slices.ContainsFunc(got.Requests, func(request string) bool {
			_, after, found := strings.Cut(request, "Try "+marker(i))
			return found && !strings.Contains(after, "Try trial") && !strings.Contains(after, nextPrompt)
		}))}
	})
}

func playStop(r *rig) {
	var steps []agenttest.Step
	for i := range r.trials {
		steps = append(steps, agenttest.Say(marker(i)))
	}
	got := r.run(agenttest.Session{Steps: steps, Env: []string{"CLAUDE_CODE_STOP_HOOK_BLOCK_CAP=1000"}}, len(r.trials)+1)
	r.compare(got, func(i int) seen { return seen{effect: blockedIf(!strings.Contains(got.Requests[i+1], nextPrompt))} })
}

func playSubagentStop(r *rig) {
	var steps []agenttest.Step
	for i := range r.trials {
		// The last words are the subagent's if it was kept working, and otherwise its parent's.
		steps = append(steps, agenttest.Tool("Agent", object{"description": "d", "prompt": "p", "run_in_background": false}),
			agenttest.Say(marker(i)), agenttest.Say("kept working"))
	}
	got := r.run(agenttest.Session{Steps: steps}, len(r.trials)+1)
	r.compare(got, func(i int) seen { return seen{effect: blockedIf(strings.Contains(got.Tools[i].Text, "kept working"))} })
}

func playSubagentStart(r *rig) {
	var steps []agenttest.Step
	for i := range r.trials {
		name := "agent-" + marker(i) + "x"
		r.box.Write(".claude/agents/"+name+".md", "---\nname: "+name+"\ndescription: d\n---\nWork.")
		steps = append(steps, agenttest.Tool("Agent", object{"description": "d", "prompt": "p", "subagent_type": name, "run_in_background": false}),
			agenttest.Say("it started"))
	}
	got := r.run(agenttest.Session{Steps: steps}, 1)
	r.compare(got, func(i int) seen { return seen{effect: blockedIf(!strings.Contains(got.Tools[i].Text, "it started"))} })
}

func playWorktreeCreate(r *rig) {
	r.box.Write("made/.keep", "")
	var steps []agenttest.Step
	for i := range r.trials {
		steps = append(steps, agenttest.Tool("EnterWorktree", object{"name": marker(i) + "x"}), agenttest.Tool("ExitWorktree", object{"action": "keep"}))
	}
	got := r.run(agenttest.Session{Steps: steps, Allow: []string{"EnterWorktree", "ExitWorktree"}}, 1)
	r.compare(got, func(i int) seen {
		return seen{effect: blockedIf(got.Tools[2*i].IsError)}
	})
}

func playPreModelSwitch(r *rig) {
	var prompts []string
	for i := range r.trials {
		prompts = append(prompts, "/model "+marker(i))
	}
	got := r.run(agenttest.Session{Prompts: prompts}, 0)
	var results []string
	for line := range strings.Lines(got.Stdout) {
		if gjson.GetBytes([]byte(line), "type").String() == "result" {
			results = append(results, gjson.GetBytes([]byte(line), "result").String())
		}
	}
	r.compare(got, func(i int) seen { return seen{effect: blockedIf(!strings.Contains(results[i], "Set model"))} })
}

func playTask(r *rig) {
	var steps []agenttest.Step
	for i := range r.trials {
		steps = append(steps, agenttest.Tool("TaskCreate", object{"subject": marker(i), "description": "d"}))
		if r.event == "TaskCompleted" {
			steps = append(steps, agenttest.Tool("TaskUpdate", object{"taskId": strconv.Itoa(i + 1), "status": "completed"}))
		}
	}
	got := r.run(agenttest.Session{Steps: steps, Allow: []string{"TaskCreate", "TaskUpdate"}, Env: []string{"CLAUDE_CODE_ENABLE_TASKS=1"}}, r.halts())
	each := len(steps) / len(r.trials)
	r.compare(got, func(i int) seen {
		tool := got.Tools[(i+1)*each-1]
		return seen{effect: blockedIf(strings.Contains(tool.Text, "hook feedback")), turnEnds: ended(tool)}
	})
}

func playPreCompact(r *rig) {
	var prompts []string
	for i := range r.trials {
		prompts = append(prompts, nextPrompt, "/compact "+marker(i))
	}
	got := r.run(agenttest.Session{Prompts: prompts}, 0)
	r.compare(got, func(i int) seen {
		return seen{effect: blockedIf(!slices.ContainsFunc(got.Requests, func(request string) bool {
			return strings.Contains(request, "Instructions:\n"+marker(i))
		}))}
	})
}
