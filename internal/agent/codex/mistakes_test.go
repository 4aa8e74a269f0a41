package codex_test

import (
	"testing"

	"hookcap/internal/agent/codex"
	"hookcap/internal/settings"
	"hookcap/internal/testkit/configs"
)

const post = "PostToolUse"

var codexMistakes = []configs.Mistake{
	{Handler: `{#,"timeout":null,"statusMessage":null,"args":5,"x":1,"x":2}`},
	{Handler: `{#,"timeout":1.0}`, Kind: settings.WrongType, Drops: true},
	{Handler: `{#,"timeout":-1}`, Kind: settings.WrongType, Drops: true},
	{Handler: `{#,"async":null}`, Kind: settings.WrongType, Drops: true},
	{Handler: `{#,"command":"x"}`, Kind: settings.DuplicateKey, Drops: true},
	{Handler: `{"type":"http","url":"http://x"}`, Kind: settings.WrongType, Drops: true},
	{Handler: `{"type":"prompt"},@`, Kind: settings.Unsupported},
	{Handler: `{"type":"command","command":" "},@`, Kind: settings.WrongType},
	{Event: post, Handler: `{"command":"x"}`, Kind: settings.MissingField, Drops: true},
	{Group: `@,{"hooks":[@]}`, Kind: settings.NoGroup},
	{Group: `{"matcher":null,"hooks":[@]}`},
	{Group: `{"hooks":null}`, Kind: settings.WrongType, Drops: true},
	{Member: `"Stop":null`, Kind: settings.WrongType, Drops: true},
	{Member: `"SessionStart":[]`, Kind: settings.DuplicateKey, Drops: true},
	{Member: `"Notification":[{"hooks":[@]}]`, Kind: settings.UnknownEvent},
	{Top: `"description":"x"`},
	{Top: `"$schema":"x"`, Kind: settings.UnknownKey, Drops: true},
}

func TestMistakes(t *testing.T) { configs.WantMistakes(t, codex.Agent.Interpret, codexMistakes) }
