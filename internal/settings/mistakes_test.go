package settings_test

import (
	"slices"
	"strings"
	"testing"

	"hookcap/internal/host"
	"hookcap/internal/settings"
)

// A mistake is a fragment added to a sound file, and what the real client makes of
// it. In a fragment, @ is a sound handler and # is the members of one.
type mistake struct {
	event                       string // of handler and group; PreToolUse by default
	handler, group, member, top string // where the fragment goes: member is beside the events
	kind                        settings.Kind
	drops                       bool
}

func (m mistake) String() string { return m.event + m.handler + m.group + m.member + m.top }

// file returns the settings. Their hooks run command("sibling"), command("other")
// on another event, and command("self") in the fragment.
func (m mistake) file(command func(name string) string) string {
	members := func(name string) string { return `"type":"command","command":"` + command(name) + `"` }
	fill := strings.NewReplacer("@", "{"+members("self")+"}", "#", members("self"))
	after := func(fragment string) string {
		if fragment == "" {
			return ""
		}
		return "," + fill.Replace(fragment)
	}
	event := m.event
	if event == "" {
		event = "PreToolUse"
	}
	return `{"hooks":{"SessionStart":[{"hooks":[{` + members("other") + `}]}],"` + event + `":[{"hooks":[{` + members("sibling") + `}` +
		after(m.handler) + `]}` + after(m.group) + `]` + after(m.member) + `}` + after(m.top) + `}`
}

const post = "PostToolUse"

var claudeMistakes = []mistake{
	{handler: `{#,"timeout":1.5,"shell":"bash","onFailure":"continue","if":"","new":1}`},
	{handler: `{#,"timeout":"5","timeout":5}`},
	{handler: `{#,"timeout":"5"}`, kind: settings.WrongType, drops: true},
	{handler: `{#,"timeout":0}`, kind: settings.WrongType, drops: true},
	{handler: `{#,"timeout":null}`, kind: settings.WrongType, drops: true},
	{handler: `{#,"async":"true"}`, kind: settings.WrongType, drops: true},
	{handler: `{#,"shell":"zsh"}`, kind: settings.WrongType, drops: true},
	{handler: `{#,"args":[1]}`, kind: settings.WrongType, drops: true},
	{handler: `{#,"onFailure":"deny"}`, kind: settings.WrongType, drops: true},
	{handler: `{"command":"x"}`, kind: settings.MissingField, drops: true},
	{handler: `{"type":"shell","command":"x"}`, kind: settings.WrongType, drops: true},
	{handler: `{"type":"http","url":"x"}`, kind: settings.WrongType, drops: true},
	{handler: `"x"`, kind: settings.WrongType, drops: true},
	{handler: `@,`, kind: settings.TrailingComma, drops: true},
	{handler: `/* c */ @`, kind: settings.Comment, drops: true},
	{group: `@`, kind: settings.NoGroup, drops: true},
	{group: `{"hooks":[]}`},
	{group: `{"matcher":{},"hooks":[@]}`, kind: settings.WrongType, drops: true},
	{group: `{"matcher":null,"hooks":[@]}`, kind: settings.WrongType, drops: true},
	{group: `{"matcher":"Bash"}`, kind: settings.MissingField, drops: true},
	{event: post, handler: `{#,"timeout":"5"}`, kind: settings.WrongType},
	{event: post, handler: `"x"`, kind: settings.WrongType},
	{event: post, group: `@`, kind: settings.NoGroup},
	{event: post, group: `{"matcher":{},"hooks":[@]}`, kind: settings.WrongType},
	{event: post, group: `{"hooks":@}`, kind: settings.WrongType},
	{event: post, group: `{"hooks":[@],"PreToolUse":[{"hooks":[@]}]}`, kind: settings.Misplaced, drops: true},
	{member: `"PostToolUse":{"hooks":[@]}`, kind: settings.WrongType},
	{member: `"PermissionRequest":{}`, kind: settings.WrongType, drops: true},
	{member: `"PermissionRequest":null`},
	{member: `"note":5`},
	{member: `"preToolUse":[{"hooks":[@]}]`, kind: settings.UnknownEvent},
	{member: `"hooks":[@]`, kind: settings.UnknownEvent},
	{member: `"matcher":"Bash","hooks":[@]`, kind: settings.Misplaced, drops: true},
	{top: `"a":{"b":{"c":{"d":{"PreToolUse":[{"hooks":[@]}]}}}}`, kind: settings.Misplaced, drops: true},
	{top: `"a":{"b":{"c":{"d":{"e":{"PreToolUse":[{"hooks":[@]}]}}}}}`},
	{top: `"PreToolUse":[{"hooks":[@]}]`, kind: settings.Misplaced, drops: true},
	{top: `"PostToolUse":[{"hooks":[@]}]`, kind: settings.Misplaced},
	{top: `"PreToolUse":[]`},
	{top: `"Hooks":{"PreToolUse":[{"hooks":[@]}]}`, kind: settings.Misplaced, drops: true},
	{top: `"old":{"Stop":[{"hooks":[@]}]}`},
	{top: `"old":[{"hooks":[@]}]`, kind: settings.Misplaced, drops: true},
	{top: `"env":{"A":1,"PreToolUse":"x"}`},
	{top: `"env":[]`, kind: settings.WrongType, drops: true},
	{top: `"disableAllHooks":"true"`, kind: settings.WrongType, drops: true},
	{top: `"permissions":{"allow":"x"}`, kind: settings.WrongType, drops: true},
	{top: `"permissions":{"allow":[5]}`},
	{top: `"statusLine":{"command":"x"}`, kind: settings.MissingField, drops: true},
	{top: `"model":null`, kind: settings.WrongType, drops: true},
}

var codexMistakes = []mistake{
	{handler: `{#,"timeout":null,"statusMessage":null,"args":5,"x":1,"x":2}`},
	{handler: `{#,"timeout":1.0}`, kind: settings.WrongType, drops: true},
	{handler: `{#,"timeout":-1}`, kind: settings.WrongType, drops: true},
	{handler: `{#,"async":null}`, kind: settings.WrongType, drops: true},
	{handler: `{#,"command":"x"}`, kind: settings.DuplicateKey, drops: true},
	{handler: `{"type":"http","url":"http://x"}`, kind: settings.WrongType, drops: true},
	{handler: `{"type":"prompt"},@`, kind: settings.Unsupported},
	{handler: `{"type":"command","command":" "},@`, kind: settings.WrongType},
	{event: post, handler: `{"command":"x"}`, kind: settings.MissingField, drops: true},
	{group: `@,{"hooks":[@]}`, kind: settings.NoGroup},
	{group: `{"matcher":null,"hooks":[@]}`},
	{group: `{"hooks":null}`, kind: settings.WrongType, drops: true},
	{member: `"Stop":null`, kind: settings.WrongType, drops: true},
	{member: `"SessionStart":[]`, kind: settings.DuplicateKey, drops: true},
	{member: `"Notification":[{"hooks":[@]}]`, kind: settings.UnknownEvent},
	{top: `"description":"x"`},
	{top: `"$schema":"x"`, kind: settings.UnknownKey, drops: true},
}

func TestMistakes(t *testing.T) {
	for h, mistakes := range map[*host.Host][]mistake{claude: claudeMistakes, codex: codexMistakes} {
		for _, m := range mistakes {
			f := settings.Parse(h, "x.json", settings.Project, []byte(m.file(func(name string) string { return name })))
			found := slices.ContainsFunc(f.Problems, func(p settings.Problem) bool { return p.Kind == m.kind })
			if f.Dropped != m.drops || !found && (m.kind != "" || len(f.Problems) > 0) {
				t.Errorf("%s, %s: dropped %t with %v; want %t with %q", h.Name, m, f.Dropped, f.Problems, m.drops, m.kind)
			}
			i := slices.IndexFunc(f.Hooks, func(h *settings.Hook) bool { return h.Command == "sibling" })
			if i < 0 || f.Hooks[i].Live() == m.drops {
				t.Errorf("%s, %s: the sound hook is not listed, or is wrongly on or off", h.Name, m)
			}
		}
	}
}
