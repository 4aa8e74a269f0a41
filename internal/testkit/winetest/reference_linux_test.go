package winetest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/history"
	"hookcap/internal/home"
	"hookcap/internal/testkit/agenttest"
	"hookcap/internal/testkit/sandbox"
	"hookcap/internal/trial"
)

const crashing = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"echo 秘密（非公開）\"x"}}` + "\n"

// addHooks copies the sample hooks into a project.
func addHooks(t *testing.T, box *sandbox.Box) {
	t.Helper()
	if err := os.CopyFS(box.Project, os.DirFS(sandbox.Repo(t, "testdata", "hooks"))); err != nil {
		t.Fatal(err)
	}
}

// windowsWith returns a machine with a code page. Wine falls back to 1252 in silence, so it checks.
func windowsWith(t *testing.T, page int) *agenttest.Machine {
	t.Helper()
	m := agenttest.Windows(t, agenttest.Setup{CodePage: page})
	m.Exec("", "python", "-c", "import locale, sys; print(sys.platform, locale.getencoding())").Want(t, 0, fmt.Sprint("win32 cp", page))
	return m
}

func TestCaptureOnWindowsReplayOnLinux(t *testing.T) {
	sandbox.Need(t, "python3")
	windows := windowsWith(t, 932)
	addHooks(t, windows.Box)
	windows.Feed(crashing, "wrap", "--", "python", "guard.py").Want(t, 1, "JSONDecodeError")
	windows.Hookcap("show").Want(t, 0, "codepage-escape", "EF  BC  89  5C  22  78", "code page 932")
	windows.Hookcap("replay").Want(t, 0, "exit 1")
	windows.Hookcap("replay", "--", "python", "guard_fixed.py").Want(t, 1, "replayed:  exit 0, ok")
	windows.Hookcap("replay", "--codepage", "932").Want(t, 1, "UTF-8:     exit 0")
	windows.Hookcap("replay", "--codepage", "932", "--", "python", "guard_fixed.py").Want(t, 0)
	windows.Hookcap("doctor").Want(t, 1, "codepage-escape")
	windows.Hookcap("probe", "--", "python", "guard.py").Want(t, 1, "cp932")
	windows.Hookcap("shrink", "--last", "1", "-o", "small.log").Want(t, 0)
	windows.Hookcap("export", "--verify", "-o", "report.log").Want(t, 0)
	windows.Hookcap("clean").Want(t, 0, "Deleted")

	linux := sandbox.New(t)
	addHooks(t, linux)
	for _, name := range []string{"report.log", "small.log"} {
		report := linux.Write(name, windows.Read(name))
		linux.Hookcap("doctor", report).Want(t, 1, "codepage-escape")
		linux.Hookcap("replay", report, "--", "python3", "guard.py").Want(t, 0, "replayed under cp932", "exit 1, hook crashed")
		linux.Hookcap("replay", report, "--codepage", "932", "--", "python3", "guard_fixed.py").Want(t, 0, "exit 0, ok")
	}
}

func TestDemoOnWindows(t *testing.T) {
	windows := windowsWith(t, 932)
	windows.Limit = 10 * time.Minute // its fixes start Python dozens of times
	windows.Hookcap("demo").Want(t, 0, "hook crashed, the tool RAN", "DIFFERS", "1 case: 1 passed")
}

// The emulation on Linux must do what real Windows CPython does, for every reproducer.
func TestEmulationEqualsTheReference(t *testing.T) {
	python := sandbox.Need(t, "python3")
	for _, page := range codepage.All() {
		t.Run(page.String(), func(t *testing.T) {
			windows := windowsWith(t, page.Number)
			addHooks(t, windows.Box)
			payloads, _ := diagnose.Selection{Source: history.Reproducers(page)}.All()
			log := filepath.Join(windows.Home, "log.bin")
			for _, hook := range []string{"guard.py", "guard_fixed.py", "echo.py"} {
				for _, payload := range payloads {
					windows.Feed(string(payload.Stdin.Data), "wrap", "--log", windows.Path(log), "--", "python", hook)
				}
			}
			source, err := history.Open(log, home.Project{})
			if err != nil {
				t.Fatal(err)
			}
			reference, err := diagnose.Selection{Source: source}.All()
			if err != nil || len(reference) != 3*len(payloads) || len(payloads) == 0 {
				t.Fatalf("%d calls for %d payloads: %v", len(reference), len(payloads), err)
			}
			for _, want := range reference {
				job := trial.Job{Call: *want.Call}
				job.Target.Command = capture.Command{Args: []string{python, want.Command.Args[1]}}
				job.Target.Dir, job.Target.Env = windows.Project, []string{"LANG=C.UTF-8"}
				got, err := job.Run(t.Context())
				if err != nil || got.Page != page {
					t.Fatalf("ran under %v: %v", got.Page, err)
				}
				// A traceback names each machine's own paths; all other output is exact.
				recorded := trial.Read(want)
				wantKind, gotKind := recorded.Error, got.Error
				if !trial.Expect(recorded, trial.SameEnding).Met(got) || wantKind != gotKind || !bytes.Equal(want.Stdout.Data, got.Stdout.Data) || wantKind.Type == "" && !bytes.Equal(want.Stderr.Data, got.Stderr.Data) {
					t.Errorf("%s on %s\nWindows: %+v %q %q\nLinux:   %+v %q %q", want.Command, want.Stdin.Data,
						wantKind, want.Stdout.Data, want.Stderr.Data, gotKind, got.Stdout.Data, got.Stderr.Data)
				}
			}
		})
	}
}

// doctor must warn of just the ways of starting Python in which the real one misreads its payload.
func TestDoctorAgreesWithPythonOnItsOptions(t *testing.T) {
	windows := windowsWith(t, 932)
	addHooks(t, windows.Box)
	for _, start := range []string{
		"python", "PYTHONUTF8=1 python", "PYTHONUTF8=1 python -I", "PYTHONIOENCODING=utf-8 python -E", "PYTHONUTF8=1 python -X utf8=0", "python -I -X utf8",
	} {
		windows.Write(".claude/settings.json", preToolUse(start+` "$CLAUDE_PROJECT_DIR/guard.py"`))
		crashed := windows.Exec(crashing, `C:\Program Files\Git\bin\bash.exe`, "-c", start+" guard.py").Code != 0
		found := windows.Hookcap("doctor").Stdout
		if strings.Contains(found, "warning[codepage-stdin]") != crashed || strings.Contains(found, "release is not known") {
			t.Errorf("%s crashed: %t, and doctor says:\n%s", start, crashed, found)
		}
	}
}

func TestDoctorKnowsWhatWindowsCannotStart(t *testing.T) {
	windows := windowsWith(t, 932)
	windows.Write("guard.cmd", "@exit /b 2\r\n")
	windows.Write(".claude/settings.json", `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "${CLAUDE_PROJECT_DIR}/guard.cmd", "args": []}]}]}}`)
	windows.Hookcap("doctor").Want(t, 1, "error[script-mode]", "cannot start a .cmd file")
}

func TestFireTriesPowerShellWithoutGitBash(t *testing.T) {
	windows := agenttest.Windows(t, agenttest.Setup{NoGitBash: true})
	windows.Write(".claude/settings.json", `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "exit 2"}]}]}}`)
	windows.Hookcap("fire", "ls").Want(t, 0, "The PowerShell call would go ahead")
}
