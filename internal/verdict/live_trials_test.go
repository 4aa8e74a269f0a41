//go:build linux

package verdict_test

import (
	"slices"
	"strings"
)

// specific returns an answer with members in its hookSpecificOutput.
func specific(members string) string {
	return `{"hookSpecificOutput":{"hookEventName":"$E",` + members + `}}`
}

// with adds top-level members to an answer.
func with(members, answer string) string { return "{" + members + "," + answer[1:] }

// printing returns a trial for each stdout, of one hook that exits 0.
func printing(stdouts ...string) (trials []trial) {
	for _, stdout := range stdouts {
		trials = append(trials, trial{{stdout: stdout}})
	}
	return trials
}

func withoutHeld(trials []trial) []trial {
	return slices.DeleteFunc(trials, func(replies trial) bool { return replies[0].held })
}

const (
	block = `{"decision":"block","reason":"no"}`
	halt  = `{"continue":false,"stopReason":"enough"}`
)

// everyEvent returns trials for the facts that the host table holds about each event.
func everyEvent() []trial {
	context := specific(`"additionalContext":"$C"`)
	misnamed := strings.Replace(context, "$E", "SessionStart", 1)
	return append(printing("", "$C", block, halt, with(`"continue":false`, block), context, with(`"decision":"block","reason":"no"`, context)),
		trial{{exit: 2, stderr: "no"}},
		trial{{exit: 2, stderr: "x: No Such File"}},
		trial{{exit: 2, stderr: "no", stdout: halt}},
		trial{{exit: 2, stderr: "no", stdout: context}},
		trial{{exit: 2, stderr: "no", stdout: misnamed}},
		trial{{exit: 2, stderr: "no", stdout: `{"decision":"deny"}`}},
		trial{{stdout: with(`"decision":"block","reason":"no"`, misnamed)}},
		trial{{stdout: context, held: true}},
		trial{{exit: 255, stderr: "no"}},
		trial{{exit: 3, stdout: block}},
		trial{{exit: 126, failClosed: true}},
		trial{{stdout: "{oops}", failClosed: true}},
		trial{{exit: 1}, {stdout: block}},
	)
}

// oddSyntax returns trials of how a host parses stdout. A failing-closed hook tells
// rejected output from plain text.
func oddSyntax() (trials []trial) {
	for _, stdout := range []string{
		`{"decision":"approve","decision":"block","reason":"no"}`, `{"decision":"block","reason":"no","decision":null}`,
		`{"decision":5,"decision":"block","reason":"no"}`, `{"Decision":"block","reason":"no"}`, `{"decision":"Block","reason":"no"}`,
		`{"d\u0065cision":"bl\u006fck","reason":"no"}`, `{"decision":"block","reason":"\ud800"}`, `{"decision":"block","reason":"\x"}`,
		"{\"decision\":\"block\",\"reason\":\"a\nb\"}", `{"decision":"block","reason":5}`, `{"decision":"block","reason":" "}`,
		`{"decision":"block","reason":"no",}`, `{'decision':'block'}`, `{"decision":"block","reason":"no"/**/}`, `{"decision":""}`,
		"\u00a0" + block + "\u3000", "\u0085" + block, "\v" + block + "\f", "\ufeff\ufeff" + block, block + "\x00", block + "\x1b[0m", "\u200b" + block,
		block + block, block + "\n" + block, "{\"a\":1}\n{\"b\":2}", "{\"a\":1}\n" + block, "{\"a\":1}{\"b\":2}", "{\"a\":1}\n7\n\n{}",
		"{\"a\":1}\n{\"decision\":5}", "{\"a\":1}\n{\"continue\":true}", "{\"a\":1}\nnoise\n{}", `"` + strings.ReplaceAll(block, `"`, `\"`) + `"`, "null",
		with(`"n":1e999`, block), with(`"n":NaN`, block), with(`"n":01`, block), with(`"__proto__":{"x":1}`, block), `{"__proto__":` + block + `}`,
		with(`"continue":true,"suppressOutput":false`, block), with(`"continue":null`, block), with(`"continue":0`, block),
		with(`"stopReason":null`, block), with(`"hookSpecificOutput":null`, block), with(`"hookSpecificOutput":{}`, block),
		with(`"hookSpecificOutput":[]`, block), with(`"terminalSequence":5`, block), with(`"hookSpecificOutput":{"hookEventName":"$E"}`, block),
		with(`"hookSpecificOutput":{"hookEventName":"Nope"}`, block), with(`"hookSpecificOutput":{"hookEventName":"SessionStart"}`, block),
		with(`"async":false`, block), with(`"async":true`, block), with(`"async":"yes"`, block), "{\n\"async\":true,\n" + block[1:],
		"\n{\"async\":true}\n" + block, with(`"async":true,"asyncTimeout":"x"`, block),
		with(`"deep":`+strings.Repeat("[", 500)+strings.Repeat("]", 500), block), with(`"systemMessage":"`+strings.Repeat("x", 200_000)+`"`, block),
	} {
		trials = append(trials, trial{{stdout: stdout}})
		if !strings.Contains(stdout, "block") {
			trials = append(trials, trial{{stdout: stdout, failClosed: true}})
		}
	}
	return trials
}

func oddPreToolUse() []trial {
	decide := func(decision string) string {
		return specific(`"permissionDecision":"` + decision + `","permissionDecisionReason":"` + strings.ToUpper(decision) + `ING"`)
	}
	allow, ask, deny := decide("allow"), decide("ask"), decide("deny")
	update := specific(`"updatedInput":{"file_path":"$F","content":"y"}`)
	return append(printing(
		decide("DENY"), decide(""), specific(`"permissionDecision":null`), specific(`"permissionDecision":"deny","permissionDecisionReason":null`),
		specific(`"permissionDecision":"deny","permissionDecision":"allow"`), specific(`"permissionDecision":"deny","extra":1`),
		specific(`"permissionDecision":"deny","additionalContext":["x"]`), specific(`"permission_decision":"deny"`), specific(`"decision":"block"`),
		strings.Replace(deny, "$E", "pretooluse", 1), with(`"hookSpecificOutput":5`, deny), with(`"decision":"approve"`, ask),
		with(`"decision":"block"`, ask), with(`"continue":false`, allow), with(`"continue":false`, ask), with(`"continue":false`, deny),
		specific(`"updatedInput":{}`), specific(`"updatedInput":[]`), specific(`"updatedInput":null`),
		specific(`"updatedInput":{"file_path":"$F","content":null}`), specific(`"updatedInput":{"file_path":"$F","content":5}`),
		specific(`"updatedInput":{"file_path":"$F","Content":"y"}`), specific(`"updatedInput":{"content":"y"},"permissionDecision":"ask"`),
		specific(`"updatedInput":{"file_path":"$F","content":"y"},"permissionDecision":"deny"`)),
		trial{{stdout: allow, held: true}}, trial{{stdout: deny, held: true}}, trial{{stdout: "{oops", held: true}}, trial{{stdout: `{"decision":5}`, held: true}}, trial{{stdout: update, held: true}},
		trial{{stdout: `{"\u0061sync":true,"decision":"block"}`}}, trial{{stdout: `{"async":true}` + "\n", exit: 1, failClosed: true}},
		trial{{stdout: update, exit: 1}}, trial{{stdout: update, exit: 2}}, trial{{stdout: update, exit: 1, failClosed: true}},
		trial{{stdout: allow}, {stdout: deny}}, trial{{stdout: ask}, {stdout: allow}}, trial{{stdout: ask}, {exit: 2}},
		trial{{stdout: allow}, {exit: 1}}, trial{{stdout: allow}, {exit: 1, failClosed: true}}, trial{{stdout: update}, {stdout: deny}},
		trial{{stdout: allow}, {stdout: halt}}, trial{{stdout: ask}, {stdout: halt}}, trial{{stdout: halt}, {exit: 2}}, trial{{stdout: update}, {stdout: "{}"}},
	)
}

func oddPermissionRequest() []trial {
	decide := func(members string) string { return specific(`"decision":{` + members + `}`) }
	allow, deny := decide(`"behavior":"allow"`), decide(`"behavior":"deny"`)
	return append(printing(
		allow, deny, decide(``), decide(`"behavior":"Deny"`), specific(`"decision":"deny"`), decide(`"behavior":"deny","message":5`),
		decide(`"behavior":"allow","message":5`), decide(`"behavior":"deny","updatedInput":5`), decide(`"behavior":"allow","interrupt":true`),
		decide(`"behavior":"deny","interrupt":true`), decide(`"behavior":"allow","updatedInput":{}`), decide(`"behavior":"allow","updatedPermissions":[5]`),
		decide(`"behavior":"allow","updatedInput":{"file_path":"$F","content":"y"}`), with(`"decision":"block"`, allow), with(`"continue":false`, allow)),
		trial{{stdout: allow, held: true}}, trial{{stdout: allow}, {exit: 1}},
	)
}
