//go:build linux

package verdict_test

import (
	"slices"
	"strings"
	"testing"

	"hookcap/internal/agent/codex"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/verdict"
)

func TestLiveCodex(t *testing.T) {
	t.Parallel()
	for event, trials := range map[string][]trial{
		"PreToolUse":  slices.Concat(everyEvent(), oddSyntax(), oddCodexPreToolUse()),
		"PostToolUse": slices.Concat(everyEvent(), oddCodexPostToolUse()),
	} {
		t.Run(event, func(t *testing.T) {
			t.Parallel()
			// Codex waits for a background child, so a capture cannot tell what comes of one.
			trials := withoutHeld(trials)
			r := newRig(t, codex.Agent, agenttest.Codex(t), event, trials)
			r.tool = func(int) string { return "Bash" }
			r.box.Write("free/.keep", "")
			var steps []agenttest.Step
			for i := range trials {
				steps = append(steps, agenttest.Shell("echo tool-$((1+1)) | tee "+r.path("free", i)))
			}
			got := r.run(agenttest.Session{Steps: steps}, 1)
			r.compare(got, func(i int) seen {
				if r.updated(i) {
					return seen{effect: verdict.Allow, updated: true}
				}
				return seen{effect: blockedIf(!strings.Contains(got.Tools[i].Text, "tool-2"))}
			})
		})
	}
}

func oddCodexPreToolUse() []trial {
	const denial = `"permissionDecision":"deny","permissionDecisionReason":"no"`
	deny := specific(denial)
	update := func(input string) string { return specific(`"permissionDecision":"allow","updatedInput":` + input) }
	touch := update(`{"command":"touch $F"}`)
	return append(printing(
		deny, touch, update(`{"command":"touch $F","x":1}`), update(`{}`), update(`{"command":5}`), update(`"x"`), update(`null`),
		specific(denial+`,"updatedInput":{"command":"true"}`), specific(denial+`,"updatedInput":null`), specific(denial+`,"x":1`),
		specific(denial+`,"additionalContext":"$C"`), specific(`"permissionDecision":"defer"`),
		strings.Replace(deny, "$E", "Nope", 1), strings.Replace(deny, "$E", "SessionEnd", 1), strings.Replace(deny, "$E", "Interrupt", 1),
		strings.Replace(deny, "$E", "PreModelRequest", 1), strings.Replace(deny, "$E", "Stop", 1),
		with(`"decision":"approve"`, deny), with(`"reason":"no"`, deny), with(`"decision":"block","reason":"no"`, touch),
		with(`"decision":"block","reason":"no"`, specific(`"permissionDecision":"ask"`)), with(`"stopReason":"x"`, deny),
		with(`"reason":"no"`, specific(`"additionalContext":"$C"`)), "{\"decision\":\"block\",\"reason\":\"\x93\xfa\"}",
		with(`"systemMessage":null`, block), with(`"suppressOutput":null`, block)),
		trial{{exit: 2, stderr: "\u3000\n"}}, trial{{stdout: touch}, {stdout: deny}}, trial{{stdout: touch}, {exit: 1}},
	)
}

func oddCodexPostToolUse() []trial {
	return printing(
		`{"continue":false}`, `{"continue":false,"suppressOutput":true}`, `{"continue":false,"decision":"block"}`, with(`"stopReason":"x"`, block),
		with(`"decision":"block","reason":"no"`, specific(`"updatedMCPToolOutput":{}`)), with(`"reason":"no"`, specific(`"additionalContext":"$C"`)),
		with(`"continue":false`, specific(`"additionalContext":"$C"`)),
	)
}
