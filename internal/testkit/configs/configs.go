// Package configs writes settings files for tests, and checks what an agent makes of them.
package configs

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hookcap/internal/agent/codex"
	"hookcap/internal/home"
	"hookcap/internal/settings"
	"hookcap/internal/testkit/sandbox"
)

// A Tree is files by path. "~/" starts one in the home, and $P and $H in a content
// stand for the project and the home.
type Tree map[string]string

// Machine returns a Box with the files in a repository, and points this process at it.
func Machine(t testing.TB, files Tree) *sandbox.Box {
	t.Helper()
	b := sandbox.New(t)
	for _, name := range []string{"CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_CODE_PLUGIN_CACHE_DIR"} {
		t.Setenv(name, "")
	}
	for _, variable := range b.Env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	b.Write(".git/HEAD", "ref: refs/heads/main\n")
	Write(b, files)
	return b
}

// Write adds files to a Box.
func Write(b *sandbox.Box, files Tree) {
	escape := func(path string) string { return strings.ReplaceAll(path, `\`, `\\`) }
	paths := strings.NewReplacer("$P", escape(b.Project), "$H", escape(b.Home))
	for name, content := range files {
		if below, ok := strings.CutPrefix(name, "~/"); ok {
			name = filepath.Join(b.Home, below)
		}
		b.Write(name, paths.Replace(content))
	}
}

// Project returns the project of an agent that starts in one of its folders.
func Project(b *sandbox.Box, dir string) home.Project {
	return home.Project{Dir: filepath.Join(b.Project, dir), Root: b.Project}
}

// StopEvent returns the content of "hooks" with one Stop hook.
func StopEvent(command string) string {
	return fmt.Sprintf(`{"Stop":[{"hooks":[{"type":"command","command":%q}]}]}`, command)
}

// Stop returns a file with one Stop hook, and any more members.
func Stop(command string, more ...string) string {
	return "{" + strings.Join(append(more, `"hooks":`+StopEvent(command)), ",") + "}"
}

// WantHooks compares each hook's "scope command" and, if it is off, ": reason".
func WantHooks(t *testing.T, hooks []*settings.Hook, want ...string) {
	t.Helper()
	var got []string
	for _, h := range hooks {
		got = append(got, strings.TrimSuffix(fmt.Sprintf("%s %s: %s", h.File.Scope, h, h.Off), ": "))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("hooks (-want +got):\n%s", diff)
	}
}

// Off returns how WantHooks writes a hook that does not run.
func Off(hook string, reason settings.Off) string { return hook + ": " + string(reason) }

// A Mistake is a fragment added to a sound file, and what the real client makes of
// it. In a fragment, @ is a sound handler and # is the members of one.
type Mistake struct {
	Event                       string // of Handler and Group; PreToolUse by default
	Handler, Group, Member, Top string // where the fragment goes: Member is beside the events
	Kind                        settings.Kind
	Drops                       bool
}

func (m Mistake) String() string { return m.Event + m.Handler + m.Group + m.Member + m.Top }

// File returns the settings. Their hooks run command("sibling"), command("other")
// on another event, and command("self") in the fragment.
func (m Mistake) File(command func(name string) string) string {
	members := func(name string) string { return `"type":"command","command":"` + command(name) + `"` }
	fill := strings.NewReplacer("@", "{"+members("self")+"}", "#", members("self"))
	after := func(fragment string) string {
		if fragment == "" {
			return ""
		}
		return "," + fill.Replace(fragment)
	}
	event := m.Event
	if event == "" {
		event = "PreToolUse"
	}
	return `{"hooks":{"SessionStart":[{"hooks":[{` + members("other") + `}]}],"` + event + `":[{"hooks":[{` + members("sibling") + `}` +
		after(m.Handler) + `]}` + after(m.Group) + `]` + after(m.Member) + `}` + after(m.Top) + `}`
}

// Must fails the test on an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// GuardSkill is a skill with one hook.
const GuardSkill = `---
hooks:
  PreToolUse:
    - matcher: Bash
      hooks:
        - type: command
          command: 検査 x
          timeout: 5
          async: true
---
hooks: not here
`

// WantMistakes checks what an agent reports of each mistake, and that the sound hook beside it is still listed.
func WantMistakes(t *testing.T, interpret settings.Interpreter, mistakes []Mistake) {
	t.Helper()
	for _, m := range mistakes {
		f := settings.Parse(interpret, "x.json", settings.Project, []byte(m.File(func(name string) string { return name })))
		found := slices.ContainsFunc(f.Problems, func(p settings.Problem) bool { return p.Kind == m.Kind })
		if f.Dropped != m.Drops || !found && (m.Kind != "" || len(f.Problems) > 0) {
			t.Errorf("%s: dropped %t with %v; want %t with %q", m, f.Dropped, f.Problems, m.Drops, m.Kind)
		}
		i := slices.IndexFunc(f.Hooks, func(h *settings.Hook) bool { return h.Command == "sibling" })
		if i < 0 || f.Hooks[i].Live() == m.Drops {
			t.Errorf("%s: the sound hook is not listed, or is wrongly on or off", m)
		}
	}
}

// CodexTrust returns the key and the hash with which Codex trusts a command that has no
// matcher, and stands first in a group of a file.
func CodexTrust(file, event string, group int, command string) (key, hash string) {
	entry := `{"hooks":{` + settings.Quote(event) + `:[{"hooks":[{"type":"command","command":` + settings.Quote(command) + `}]}]}}`
	h := settings.Parse(codex.Agent.Interpret, "hooks.json", settings.User, []byte(entry)).Hooks[0]
	h.File.Path, h.Group = file, group
	return codex.Trust(h)
}
