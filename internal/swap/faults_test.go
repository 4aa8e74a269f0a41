package swap

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/files"
	"hookcap/internal/settings"
	"hookcap/internal/testkit/sandbox"
)

// With dieVar set to "on N" or "off N", the test binary runs that command and dies
// before its Nth step, with no clean-up.
const (
	dieVar  = "HOOKCAP_TEST_DIE"
	diedNow = 9
)

func TestMain(m *testing.M) {
	command, at, dying := strings.Cut(os.Getenv(dieVar), " ")
	if !dying {
		sandbox.Main(m)
		return
	}
	left, _ := strconv.Atoi(at)
	files.Step = func() {
		if left--; left == 0 {
			os.Exit(diedNow)
		}
	}
	project, err := agents.Project(".")
	if err == nil && command == "on" {
		_, err = On(context.Background(), route.Prefixer, project, Options{InPlace: true})
	} else if err == nil {
		_, err = Off(context.Background(), project, func(agent.Agent, time.Duration) {})
	}
	if err != nil {
		panic(err)
	}
}

// runUntil reports whether the command got to the step.
func runUntil(t *testing.T, box *sandbox.Box, command string, step int) bool {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := box.Command(self)
	cmd.Env = append(cmd.Env, fmt.Sprintf("%s=%s %d", dieVar, command, step))
	result := box.Run(cmd)
	if result.Code != diedNow {
		result.Want(t, 0)
	}
	return result.Code == diedNow
}

const execHook = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "guard", "args": ["\u00e9"]}]}]}}`

// settingsTree returns the project's and the user's files and folders, all of
// whose settings must parse.
func settingsTree(t *testing.T, box *sandbox.Box) map[string]string {
	t.Helper()
	tree := map[string]string{}
	for _, top := range []string{box.Project, filepath.Join(box.Home, ".claude")} {
		err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			if tree[path] = ""; err == nil && !entry.IsDir() {
				tree[path] = box.Read(path)
			}
			if filepath.Ext(path) == ".json" && !jsontext.Value(tree[path]).IsValid() {
				t.Errorf("%s does not parse: %q", path, tree[path])
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return tree
}

func wantTree(t *testing.T, box *sandbox.Box, want map[string]string, when string) {
	t.Helper()
	if diff := cmp.Diff(want, settingsTree(t, box)); diff != "" {
		t.Fatalf("%s (-before +after):\n%s", when, diff)
	}
}

// pretendAgent makes it look as if Claude Code ran in the project, until leave is called.
func pretendAgent(box *sandbox.Box) (leave func()) {
	path := box.Write(filepath.Join(box.Home, ".claude", "sessions", "1.json"), fmt.Sprintf(`{"pid":%d,"cwd":%s}`, os.Getpid(), settings.Quote(box.Project)))
	return func() { _, _ = os.Remove(path), os.Remove(filepath.Dir(path)) }
}

func TestKilledAtAnyStep(t *testing.T) {
	projects := map[string]func(*sandbox.Box){
		"no folder": func(box *sandbox.Box) {
			box.Write(filepath.Join(box.Home, ".claude", "settings.json"), execHook)
			_ = os.Remove(filepath.Join(box.Project, ".claude"))
		},
		"twins": func(box *sandbox.Box) {
			box.Write(".claude/settings.json", execHook)
			box.Write(".claude/settings.local.json", execHook)
		},
	}
	for name, prepare := range projects {
		for _, c := range []struct {
			killed string
			agent  bool
			then   []string
		}{
			{"on", false, []string{"off"}},
			{"on", false, []string{"on", "off"}},
			{"off", false, []string{"off"}},
			{"off", true, []string{"off"}},
			{"off", true, []string{"on", "off"}},
		} {
			t.Run(fmt.Sprint(name, c), func(t *testing.T) {
				t.Parallel()
				box := sandbox.New(t)
				prepare(box)
				before := settingsTree(t, box)
				step := 0
				for died := true; died; {
					step++
					if c.killed == "off" {
						runUntil(t, box, "on", 0)
					}
					leave := func() {}
					if c.agent {
						leave = pretendAgent(box)
					}
					died = runUntil(t, box, c.killed, step)
					leave()
					settingsTree(t, box)
					for _, command := range c.then {
						runUntil(t, box, command, 0)
					}
					wantTree(t, box, before, fmt.Sprintf("killed at step %d", step))
				}
				if step < 5 {
					t.Errorf("only %d steps were tried", step)
				}
			})
		}
	}
}

func TestOnAndOffRaceEachOther(t *testing.T) {
	box := sandbox.New(t)
	box.Write(".claude/settings.json", execHook)
	box.Write(".claude/settings.local.json", execHook)
	before := settingsTree(t, box)
	sandbox.Binary(t)
	var racers sync.WaitGroup
	for i := range 12 {
		racers.Go(func() {
			if result := box.Hookcap([][]string{{"on", "--in-place"}, {"off"}, {"on"}}[i%3]...); result.Code != 0 && !strings.Contains(result.Stdout, "reaches none") {
				t.Errorf("%+v", result)
			}
		})
	}
	racers.Wait()
	if project, local := box.Read(".claude/settings.json"), box.Read(".claude/settings.local.json"); strings.Contains(project, "wrap") != strings.Contains(local, "wrap") {
		t.Errorf("only one twin is wrapped:\n%s\n%s", project, local)
	}
	box.Hookcap("off").Want(t, 0)
	wantTree(t, box, before, "after the race")
}

func TestTheAgentWritesDuringAnEdit(t *testing.T) {
	path := filepath.Join(t.TempDir(), localName)
	write := func(content string) {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const theirs = `{"permissions":{"allow":["Bash(ls)"]}}`
	for name, first := range map[string]string{"after the read": "{}", "half way through the read": `{"permis`} {
		write(first)
		raced := false
		_, err := editFile(path, func(content []byte) ([]byte, error) {
			if !raced {
				raced = true
				write(theirs)
			}
			return route.set(content, func(u undo) (string, error) { return "/shim/" + string(u) + "/" + shimName, nil })
		})
		swapped, _ := os.ReadFile(path)
		if after, _ := swapOut(swapped); err != nil || string(swapped) == theirs || string(after) != theirs {
			t.Errorf("%s: %q, %v", name, swapped, err)
		}
	}
}

// The agent can read a swapped file, and write it back after Off has finished.
func TestTheAgentWritesBackAStaleCopy(t *testing.T) {
	box := sandbox.New(t)
	box.Write(".claude/settings.local.json", execHook)
	before := settingsTree(t, box)
	box.Hookcap("on").Want(t, 0)
	stale := box.Read(".claude/settings.local.json")
	box.Hookcap("off").Want(t, 0)
	box.Write(".claude/settings.local.json", stale)
	box.Hookcap("status").Want(t, 0, "Capture is on")
	box.Hookcap("off").Want(t, 0, "Restored")
	wantTree(t, box, before, "after the second off")
}

// The files in swapped/ were written by the first release, and must never be regenerated.
func TestUndoFormat1(t *testing.T) {
	frozen := sandbox.Repo(t, "testdata", "format1", "swap")
	box := sandbox.New(t)
	files := map[string]string{
		"settings.json": "settings.json", "settings.local.json": "settings.local.json", "SKILL.md": "skills/s/SKILL.md",
	}
	for name, path := range files {
		box.Write(".claude/"+path, box.Read(filepath.Join(frozen, "swapped", name)))
	}
	box.Hookcap("off").Want(t, 0)
	for name, path := range files {
		if diff := cmp.Diff(box.Read(filepath.Join(frozen, "original", name)), box.Read(".claude/"+path)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
	if saved, err := readState(filepath.Join(frozen, "swapped")); err != nil || len(saved.Files) != len(files) || !isShim(saved.Files[0].Shim) {
		t.Errorf("the state reads as %+v, %v", saved, err)
	}
}
