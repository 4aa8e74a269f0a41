package settings_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hookcap/internal/home"
	"hookcap/internal/host"
	"hookcap/internal/settings"
	"hookcap/internal/testkit/sandbox"
)

// A tree is files by path. "~/" starts one in the home, and $P and $H in a content
// stand for the project and the home.
type tree map[string]string

// machine returns a Box with the files in a repository, and points this process at it.
func machine(t testing.TB, files tree) *sandbox.Box {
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
	write(b, files)
	return b
}

func write(b *sandbox.Box, files tree) {
	escape := func(path string) string { return strings.ReplaceAll(path, `\`, `\\`) }
	paths := strings.NewReplacer("$P", escape(b.Project), "$H", escape(b.Home))
	for name, content := range files {
		if below, ok := strings.CutPrefix(name, "~/"); ok {
			name = filepath.Join(b.Home, below)
		}
		b.Write(name, paths.Replace(content))
	}
}

func project(b *sandbox.Box, dir string) home.Project {
	return home.Project{Dir: filepath.Join(b.Project, dir), Root: b.Project}
}

// stopEvent returns the content of "hooks" with one Stop hook.
func stopEvent(command string) string {
	return fmt.Sprintf(`{"Stop":[{"hooks":[{"type":"command","command":%q}]}]}`, command)
}

// stop returns a file with one Stop hook, and any more members.
func stop(command string, more ...string) string {
	return "{" + strings.Join(append(more, `"hooks":`+stopEvent(command)), ",") + "}"
}

// wantHooks compares each hook's "scope command" and, if it is off, ": reason".
func wantHooks(t *testing.T, hooks []*settings.Hook, want ...string) {
	t.Helper()
	var got []string
	for _, h := range hooks {
		got = append(got, strings.TrimSuffix(fmt.Sprintf("%s %s: %s", h.File.Scope, h, h.Off), ": "))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("hooks (-want +got):\n%s", diff)
	}
}

func off(hook string, reason settings.Off) string { return hook + ": " + string(reason) }

var claude, codex = &host.Claude, &host.Codex
