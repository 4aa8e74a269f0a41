//go:build unix

package mend_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/testkit/sandbox"
	"hookcap/internal/trial/mend"
)

const file = ".claude/settings.json"

func settings(event, command string) string {
	return fmt.Sprintf(`{"hooks": {%q: [{"matcher": "Bash", "hooks": [{"type": "command", "command": %q}]}]}}`, event, command)
}

func mender(t *testing.T, content string) (*sandbox.Box, *mend.Mender) {
	b := sandbox.New(t)
	for _, variable := range b.Env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	b.Write(file, content)
	b.Write("guard.sh", "#!/bin/sh\nif grep -q 'rm -rf'; then exit 2; fi\n")
	project, err := agents.Project(b.Project)
	if err != nil {
		t.Fatal(err)
	}
	return b, &mend.Mender{
		Project: project,
		Load:    func() []agent.Config { return []agent.Config{agent.Load(agents.Default(), project)} },
		Agree:   func([]*mend.Fix) (bool, error) { return true, nil },
	}
}

func wantOne(t *testing.T, m *mend.Mender, want mend.Status) {
	t.Helper()
	if fixes, err := m.Run(t.Context()); err != nil || len(fixes) != 1 || fixes[0].Status != want {
		t.Fatalf("got %d fixes and %v, want one that is %s", len(fixes), err, want)
	}
}

func TestAFileThatIsEditedMeanwhileStays(t *testing.T) {
	b, m := mender(t, settings("PreToolUse", "./guard.sh"))
	edited := " " + b.Read(file)
	m.Agree = func([]*mend.Fix) (bool, error) { return b.Write(file, edited) != "", nil }
	if wantOne(t, m, mend.NotMade); b.Read(file) != edited {
		t.Errorf("the file is now %s", b.Read(file))
	}
}

func TestAHookWithNoScriptNameIsKnownAgainAfterItsFix(t *testing.T) {
	b, m := mender(t, settings("PreToolUse", "sh hooks/guard"))
	b.Write("hooks/guard", b.Read("guard.sh"))
	wantOne(t, m, mend.Proved)
}

func TestHooksAreMovedOnceOrNotAtAll(t *testing.T) {
	b, m := mender(t, "{}")
	stray := settings("PreToolUse", "sh hooks/guard")
	b.Write(".claude/hooks.json", stray)
	b.Write("hooks/guard", "if then (\n")
	if _, err := m.Run(t.Context()); err != nil || b.Read(file) != "{}" || b.Read(".claude/hooks.json") != stray {
		t.Fatalf("with a guard that locks every tool: %v, %s, %s", err, b.Read(file), b.Read(".claude/hooks.json"))
	}
	b.Write("hooks/guard", b.Read("guard.sh"))
	if _, err := m.Run(t.Context()); err != nil || strings.Count(b.Read(file), "hooks/guard") != 1 || b.Read(".claude/hooks.json") != "{}" {
		t.Errorf("got %v, %s, %s", err, b.Read(file), b.Read(".claude/hooks.json"))
	}
}

func TestAFixThatWouldLockEveryToolIsTakenBack(t *testing.T) {
	content := settings("pretooluse", `sh "$CLAUDE_PROJECT_DIR"/guard.sh`)
	b, m := mender(t, content)
	b.Write("guard.sh", "if then (\n")
	if wantOne(t, m, mend.TakenBack); b.Read(file) != content {
		t.Errorf("the file is now %s", b.Read(file))
	}
}

func TestAnInterruptTakesEveryEditBack(t *testing.T) {
	content := settings("pretooluse", "./guard.sh")
	b, m := mender(t, content)
	m.Agree = func([]*mend.Fix) (bool, error) {
		if b.Read(file) != content {
			return false, context.Canceled
		}
		return true, nil
	}
	if _, err := m.Run(t.Context()); !errors.Is(err, context.Canceled) || b.Read(file) != content {
		t.Errorf("the error is %v, and the file is now %s", err, b.Read(file))
	}
}

func TestAFixIsProvedOnlyIfItMattered(t *testing.T) {
	const guard = "if grep -q 'rm -rf'; then exit 2; fi\n"
	for name, c := range map[string]struct {
		script string
		want   map[string]mend.Status
	}{
		// A shell that cannot read the first line runs the script itself, so the mark does no harm here.
		"one cures":       {"\uFEFF#!/bin/sh\n" + guard, map[string]mend.Status{"script-encoding": mend.Unproved, "script-mode": mend.Proved}},
		"both are needed": {"#!/bin/sh\r\n" + guard, map[string]mend.Status{"script-crlf": mend.Proved, "script-mode": mend.Proved}},
	} {
		t.Run(name, func(t *testing.T) {
			b, m := mender(t, settings("PreToolUse", `"$CLAUDE_PROJECT_DIR"/guard.sh`))
			if err := os.Chmod(b.Write("guard.sh", c.script), 0o644); err != nil {
				t.Fatal(err)
			}
			fixes, err := m.Run(t.Context())
			got := map[string]mend.Status{}
			for _, f := range fixes {
				got[f.Rule] = f.Status
			}
			if err != nil || !maps.Equal(got, c.want) || b.Read("guard.sh") != "#!/bin/sh\n"+guard {
				t.Errorf("got %v and %v, want %v; the script is now %q", got, err, c.want, b.Read("guard.sh"))
			}
		})
	}
}
