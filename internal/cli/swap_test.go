package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookcap/internal/testkit/sandbox"
)

const (
	swapLocal   = ".claude/settings.local.json"
	swapProject = ".claude/settings.json"
	swapExec    = `{"type":"command","command":"guard","args":["a"]}`
	swapShell   = `{"type":"command","command":"guard b"}`
)

func swapHooks(entries ...string) string {
	return `{"hooks":{"PreToolUse":[{"hooks":[` + strings.Join(entries, ",") + `]}]}}`
}

func swapUserFile(box *sandbox.Box) string {
	return filepath.Join(box.Home, ".claude", "settings.json")
}

func swapRunIn(t *testing.T, box *sandbox.Box, dir string, args ...string) sandbox.Result {
	cmd := box.Command(sandbox.Binary(t), args...)
	cmd.Dir = dir
	return box.Run(cmd)
}

func swapStatus(t *testing.T, box *sandbox.Box, path string) string {
	t.Helper()
	return gjson.Get(box.Hookcap("status", "--json").Want(t, 0).Stdout, path).String()
}

func swapWantFile(t *testing.T, box *sandbox.Box, name, want string) {
	t.Helper()
	if got := box.Read(name); got != want {
		t.Errorf("%s is\n%q, want\n%q", name, got, want)
	}
}

func swapLoseHome(t *testing.T, box *sandbox.Box) {
	if err := os.RemoveAll(filepath.Join(box.Home, "hookcap")); err != nil {
		t.Fatal(err)
	}
}

func TestOnThenOffGivesFilesBack(t *testing.T) {
	t.Parallel()
	pretty := "{\n\t\"env\": {},\n\n\t\"hooks\": {\"Stop\": [{\"hooks\": [\n\t\t" + swapExec + ",\n\t\t" + swapShell + "\n\t]}]}\n}\n"
	for name, content := range map[string]string{
		"minified": swapHooks(swapExec, swapShell), "tabs": pretty,
		"BOM and CRLF": "\uFEFF" + strings.ReplaceAll(pretty, "\n", "\r\n"),
		"own prefix":   `{"env":{"CLAUDE_CODE_SHELL_PREFIX":"\/bin\/box"},` + swapHooks(swapExec)[1:],
	} {
		for _, lost := range []bool{false, true} {
			t.Run(fmt.Sprint(name, lost), func(t *testing.T) {
				box := sandbox.New(t)
				files := []string{swapLocal, swapProject, swapUserFile(box)}
				for _, file := range files {
					box.Write(file, content)
				}
				box.Hookcap("on", "--in-place").Want(t, 0, "Capture is on", "log.bin", "hookcap off", "is shared")
				if got := swapStatus(t, box, "hooks.#(captured==false)#"); got != "[]" {
					t.Errorf("not captured: %s", got)
				}
				box.Hookcap("on", "--in-place").Want(t, 0, "needed no change")
				box.Hookcap("on").Want(t, 0, "needed no change")
				if lost {
					swapLoseHome(t, box)
				}
				box.Hookcap("off").Want(t, 0, "Restored", "Capture is off")
				box.Hookcap("off").Want(t, 0, "already off")
				for _, file := range files {
					swapWantFile(t, box, file, content)
				}
			})
		}
	}
}

func TestOffRemovesWhatOnMade(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	if err := os.Remove(filepath.Join(box.Project, ".claude")); err != nil {
		t.Fatal(err)
	}
	box.Hookcap("on").Want(t, 0, "No hooks are configured")
	swapLoseHome(t, box)
	box.Hookcap("off").Want(t, 0)
	if left, _ := os.ReadDir(box.Project); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestOffKeepsWhatTheAgentWrote(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	box.Write(swapLocal, swapHooks(swapExec, swapShell))
	box.Hookcap("on").Want(t, 0)
	const permission = `{"permissions":{"allow":["Bash(ls)"]},`
	box.Write(swapLocal, gjson.Get(permission+box.Read(swapLocal)[1:], `@pretty:{"sortKeys":true}`).Raw)
	box.Hookcap("off").Want(t, 0)
	const tidy = `@pretty:{"sortKeys":true}|@ugly`
	if got, want := gjson.Get(box.Read(swapLocal), tidy).Raw, gjson.Get(permission+swapHooks(swapExec, swapShell)[1:], tidy).Raw; got != want {
		t.Errorf("got\n%s, want\n%s", got, want)
	}
}

func TestOnRefusesBrokenSettings(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, content, want string }{
		{swapLocal, "{\n  \"a\": 1,\n}", "settings.local.json:2:"},
		{swapLocal, "{\n  // why\n}", "settings.local.json:2:3"},
		{swapLocal, "\xfe\xff\x00{\x00}", "UTF-16"},
		{swapLocal, "[]", "settings.local.json:1:1"},
		{swapLocal, swapHooks(`{"type":"command","command":"x","timeout":"5"}`), "timeout"},
		{swapProject, `{"hooks": {`, "settings.json:1:"},
	} {
		box := sandbox.New(t)
		box.Write(c.file, c.content)
		box.Hookcap("on", "--in-place").Want(t, 125, c.want, "nothing was changed")
		box.Hookcap("status").Want(t, 0, c.want, "Capture is off")
		box.Hookcap("off").Want(t, 0, "already off")
		swapWantFile(t, box, c.file, c.content)
		if files, _ := os.ReadDir(filepath.Join(box.Project, ".claude")); len(files) != 1 {
			t.Errorf("files: %v", files)
		}
	}
}

// Claude Code reads little-endian UTF-16, so the file is not broken, but hookcap edits only UTF-8.
func TestOnLeavesAFileInUTF16Alone(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	const content = "\xff\xfe{\x00}\x00"
	box.Write(swapLocal, content)
	box.Hookcap("on").Want(t, 125, "UTF-16", "nothing was changed")
	box.Hookcap("status").Want(t, 0, "No hooks are configured", "Capture is off")
	swapWantFile(t, box, swapLocal, content)
}

func TestOffRestoresTheRestAroundABrokenFile(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	box.Write(swapLocal, swapHooks(swapExec))
	box.Write(swapProject, swapHooks(swapExec))
	box.Hookcap("on", "--in-place").Want(t, 0)
	swapped := box.Read(swapLocal)
	box.Write(swapLocal, swapped+"\n  }")
	box.Hookcap("off").Want(t, 125, "settings.local.json:2:3", "not fully off")
	swapWantFile(t, box, swapProject, swapHooks(swapExec))
	box.Write(swapLocal, swapped)
	box.Hookcap("off").Want(t, 0)
	swapWantFile(t, box, swapLocal, swapHooks(swapExec))
}

func TestOnWrapsAllTwinsOrNone(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	const own, managed = `{"type":"command","command":"own","args":[]}`, `{"type":"command","command":"policy","args":[]}`
	box.Write(filepath.Join(box.Home, "..", "managed", "managed-settings.json"), swapHooks(managed))
	box.Write(swapProject, swapHooks(swapExec, `{"type":"prompt","prompt":"ok?"}`))
	box.Write(swapLocal, swapHooks(swapExec, own, managed))
	project := box.Read(swapProject)
	box.Hookcap("on").Want(t, 0, "its twin in", "--in-place", "managed settings", "prompt hooks start no process", "start a program in hookcap's folder")
	swapWantFile(t, box, swapProject, project)
	if got := swapStatus(t, box, "hooks.#(captured==true)#.command"); got != `["own"]` {
		t.Errorf("captured: %s", got)
	}
	box.Hookcap("on", "--in-place").Want(t, 0)
	const first = "hooks.PreToolUse.0.hooks.0"
	if a, b := gjson.Get(box.Read(swapProject), first).Raw, gjson.Get(box.Read(swapLocal), first).Raw; a != b || a == swapExec {
		t.Errorf("twins:\n%s\n%s", a, b)
	}
	// As after `git checkout`: the twin that is left wrapped makes the hook run twice.
	box.Write(swapProject, project)
	box.Hookcap("status").Want(t, 0, "may run twice")
	box.Hookcap("on").Want(t, 0)
	if got := gjson.Get(box.Read(swapLocal), first).Raw; got != swapExec {
		t.Errorf("the local twin is %s", got)
	}
}

func TestASharedFileStaysWrappedForTheLastProject(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	user := box.Write(swapUserFile(box), swapHooks(swapExec))
	twin := box.Write(filepath.Join(box.Project, "..", "other", swapLocal), swapHooks(swapExec))
	other := filepath.Dir(filepath.Dir(twin))
	box.Hookcap("on", "--in-place").Want(t, 0)
	swapRunIn(t, box, other, "on").Want(t, 0)
	shared := box.Read(user)
	if strings.Contains(shared, "--log") || gjson.Get(shared, "hooks").Raw != gjson.Get(box.Read(twin), "hooks").Raw {
		t.Errorf("the entries must be equal, and name no project's log:\n%s\n%s", shared, box.Read(twin))
	}
	box.Hookcap("off").Want(t, 0, "other projects")
	swapWantFile(t, box, user, shared)
	swapRunIn(t, box, other, "off").Want(t, 0)
	swapWantFile(t, box, user, swapHooks(swapExec))
}

func TestOffFromAnyFolder(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	box.Write(".git/HEAD", "")
	elsewhere := filepath.Dir(box.Write("src/deep/main.go", ""))
	inner := box.Write("packages/a/"+swapLocal, swapHooks(swapExec))
	swapRunIn(t, box, filepath.Dir(filepath.Dir(inner)), "on").Want(t, 0, "Edited")
	swapLoseHome(t, box)
	swapRunIn(t, box, elsewhere, "off").Want(t, 0, "Restored")
	swapWantFile(t, box, inner, swapHooks(swapExec))
	if left, _ := os.ReadDir(filepath.Join(box.Project, ".claude")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestOnLeavesHandWrittenWrapsAlone(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	content := swapHooks(`{"type":"command","command":"hookcap","args":["wrap","--","guard"]}`)
	box.Write(swapLocal, content)
	box.Hookcap("on").Want(t, 0)
	box.Hookcap("off").Want(t, 0)
	swapWantFile(t, box, swapLocal, content)
}

func TestOnSaysWhatWillNotBeCaptured(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	box.Write(swapProject, `{"disableAllHooks":true,`+swapHooks(swapShell)[1:])
	box.Write(".codex/hooks.json", swapHooks(swapShell))
	box.Hookcap("on").Want(t, 0, "disableAllHooks", "not run", "hookcap run codex")
}

func TestStatusReportsTheLogAndItsLosses(t *testing.T) {
	t.Parallel()
	box := sandbox.New(t)
	box.Hookcap("status").Want(t, 0, "Capture is off", "nothing captured yet")
	log := swapStatus(t, box, "log")
	if err := os.MkdirAll(log, 0o700); err != nil { // a folder cannot be written as a log
		t.Fatal(err)
	}
	hook := []string{"sh", "-c", "exit 3"}
	if runtime.GOOS == "windows" {
		hook = []string{"cmd", "/c", "exit 3"}
	}
	box.Feed("{}", append([]string{"wrap", "--"}, hook...)...).Want(t, 3)
	box.Hookcap("status").Want(t, 0, "Captures were dropped because", "The hooks still ran")
	if got := swapStatus(t, box, "dropped.#(count>0).reason"); got == "" {
		t.Error("the JSON names no loss")
	}
}
