//go:build linux

package agenttest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/sandbox"
)

func TestEachClientPlaysTheScriptInItsOwnNamespace(t *testing.T) {
	ours, err := os.Readlink("/proc/self/ns/net")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name        string
		client      func(testing.TB) agenttest.Client
		interactive bool
	}{
		{"claude", agenttest.Claude, false},
		{"claude-old", agenttest.ClaudeOld, false},
		{"codex", agenttest.Codex, false},
		{"claude-interactive", agenttest.Claude, true},
		{"codex-interactive", agenttest.Codex, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			client, box := c.client(t), sandbox.New(t)
			box.Write(filepath.Join(box.Home, ".codex", "config.toml"), fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", box.Project))
			box.Write("look.sh", `readlink /proc/self/ns/net; cat note; echo "$VIA $EXTRA"`)
			got := client.Run(t, box, agenttest.Session{
				Prompt: "the-prompt", Via: []string{"env", "VIA=via"}, Env: []string{"EXTRA=extra"},
				Steps:       []agenttest.Step{agenttest.Do(func() { box.Write("note", "between steps\n") }), agenttest.Shell("sh look.sh")},
				Interactive: c.interactive,
				Finally:     func(term *agenttest.Terminal) { term.WaitFor(agenttest.LastWords) },
			})
			got.Want(t, 0, agenttest.LastWords)
			if text := got.Tools[0].Text; !strings.Contains(text, "]\nbetween steps\nvia extra") || strings.Contains(text, ours) {
				t.Errorf("the tool gave %q; the test's namespace is %s", text, ours)
			}
			if !got.Reached("the-prompt") || got.Reached("never sent") {
				t.Errorf("the model got %q", got.Requests)
			}
		})
	}
}
