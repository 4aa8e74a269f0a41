package claude_test

import (
	"testing"

	"hookcap/internal/agent/claude"
	"hookcap/internal/settings"
	"hookcap/internal/testkit/configs"
)

const post = "PostToolUse"

var claudeMistakes = []configs.Mistake{
	{Handler: `{#,"timeout":1.5,"shell":"bash","onFailure":"continue","if":"","new":1}`},
	{Handler: `{#,"timeout":"5","timeout":5}`},
	{Handler: `{#,"timeout":"5"}`, Kind: settings.WrongType, Drops: true},
	{Handler: `{#,"timeout":0}`, Kind: settings.WrongType, Drops: true},
	{Handler: `{#,"timeout":null}`, Kind: settings.WrongType, Drops: true},
	{Handler: `{#,"async":"true"}`, Kind: settings.WrongType, Drops: true},
	{Handler: `{#,"shell":"zsh"}`, Kind: settings.WrongType, Drops: true},
	{Handler: `{#,"args":[1]}`, Kind: settings.WrongType, Drops: true},
	{Handler: `{#,"onFailure":"deny"}`, Kind: settings.WrongType, Drops: true},
	{Handler: `{"command":"x"}`, Kind: settings.MissingField, Drops: true},
	{Handler: `{"type":"shell","command":"x"}`, Kind: settings.WrongType, Drops: true},
	{Handler: `{"type":"http","url":"x"}`, Kind: settings.WrongType, Drops: true},
	{Handler: `"x"`, Kind: settings.WrongType, Drops: true},
	{Handler: `@,`, Kind: settings.TrailingComma, Drops: true},
	{Handler: `/* c */ @`, Kind: settings.Comment, Drops: true},
	{Group: `@`, Kind: settings.NoGroup, Drops: true},
	{Group: `{"hooks":[]}`},
	{Group: `{"matcher":{},"hooks":[@]}`, Kind: settings.WrongType, Drops: true},
	{Group: `{"matcher":null,"hooks":[@]}`, Kind: settings.WrongType, Drops: true},
	{Group: `{"matcher":"Bash"}`, Kind: settings.MissingField, Drops: true},
	{Event: post, Handler: `{#,"timeout":"5"}`, Kind: settings.WrongType},
	{Event: post, Handler: `"x"`, Kind: settings.WrongType},
	{Event: post, Group: `@`, Kind: settings.NoGroup},
	{Event: post, Group: `{"matcher":{},"hooks":[@]}`, Kind: settings.WrongType},
	{Event: post, Group: `{"hooks":@}`, Kind: settings.WrongType},
	{Event: post, Group: `{"hooks":[@],"PreToolUse":[{"hooks":[@]}]}`, Kind: settings.Misplaced, Drops: true},
	{Member: `"PostToolUse":{"hooks":[@]}`, Kind: settings.WrongType},
	{Member: `"PermissionRequest":{}`, Kind: settings.WrongType, Drops: true},
	{Member: `"PermissionRequest":null`},
	{Member: `"note":5`},
	{Member: `"preToolUse":[{"hooks":[@]}]`, Kind: settings.UnknownEvent},
	{Member: `"hooks":[@]`, Kind: settings.UnknownEvent},
	{Member: `"matcher":"Bash","hooks":[@]`, Kind: settings.Misplaced, Drops: true},
	{Top: `"a":{"b":{"c":{"d":{"PreToolUse":[{"hooks":[@]}]}}}}`, Kind: settings.Misplaced, Drops: true},
	{Top: `"a":{"b":{"c":{"d":{"e":{"PreToolUse":[{"hooks":[@]}]}}}}}`},
	{Top: `"PreToolUse":[{"hooks":[@]}]`, Kind: settings.Misplaced, Drops: true},
	{Top: `"PostToolUse":[{"hooks":[@]}]`, Kind: settings.Misplaced},
	{Top: `"PreToolUse":[]`},
	{Top: `"Hooks":{"PreToolUse":[{"hooks":[@]}]}`, Kind: settings.Misplaced, Drops: true},
	{Top: `"old":{"Stop":[{"hooks":[@]}]}`},
	{Top: `"old":[{"hooks":[@]}]`, Kind: settings.Misplaced, Drops: true},
	{Top: `"env":{"A":1,"PreToolUse":"x"}`},
	{Top: `"env":[]`, Kind: settings.WrongType, Drops: true},
	{Top: `"disableAllHooks":"true"`, Kind: settings.WrongType, Drops: true},
	{Top: `"permissions":{"allow":"x"}`, Kind: settings.WrongType, Drops: true},
	{Top: `"permissions":{"allow":[5]}`},
	{Top: `"statusLine":{"command":"x"}`, Kind: settings.MissingField, Drops: true},
	{Top: `"model":null`, Kind: settings.WrongType, Drops: true},
}

func TestMistakes(t *testing.T) { configs.WantMistakes(t, claude.Agent.Interpret, claudeMistakes) }
