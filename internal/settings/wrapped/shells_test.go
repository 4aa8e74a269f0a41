//go:build unix

package wrapped_test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"hookcap/internal/agent"
	"hookcap/internal/agent/claude"
	"hookcap/internal/agent/codex"
	"hookcap/internal/files"
	"hookcap/internal/settings/wrapped"
	"hookcap/internal/shell"
	"hookcap/internal/testkit/sandbox"
)

func TestMain(m *testing.M) { sandbox.Main(m) }

const payload = `{"hook_event_name":"PreToolUse","text":"表示）\"x"}` + "\n"

// A rig has hookcap and its log at paths that need every kind of quoting.
type rig struct {
	*sandbox.Box
	proxy wrapped.Proxy
}

func newRig(t *testing.T, h agent.Agent) rig {
	box := sandbox.New(t)
	dir := filepath.Dir(box.Write(`it's ’a’ "$dir" %PATH% 表/keep`, ""))
	r := rig{box, wrapped.Proxy{Binary: filepath.Join(dir, "hookcap"), Log: filepath.Join(dir, "log.bin"), Host: h.Facts().Name}}
	if err := os.Symlink(sandbox.Binary(t), r.proxy.Binary); err != nil {
		t.Fatal(err)
	}
	r.Env = append(r.Env, "CLAUDE_PROJECT_DIR="+box.Project, "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	return r
}

func (r rig) run(argv ...string) sandbox.Result {
	cmd := r.Command(argv[0], argv[1:]...)
	cmd.Stdin = strings.NewReader(payload)
	return r.Run(cmd)
}

// breakBinary leaves something that cannot be started where hookcap was.
func (r rig) breakBinary(t *testing.T, how string) {
	_ = os.Remove(r.proxy.Binary)
	var err error
	switch how {
	case "empty":
		err = os.WriteFile(r.proxy.Binary, nil, 0o755)
	case "not executable":
		err = os.WriteFile(r.proxy.Binary, []byte("#!/bin/sh\n"), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func (r rig) wantCaptured(t *testing.T) {
	t.Helper()
	if log, _ := os.ReadFile(r.proxy.Log); !strings.Contains(string(log), "PreToolUse") {
		t.Errorf("nothing was captured: %q", log)
	}
}

func TestPOSIXEntriesActAsBare(t *testing.T) {
	commands := []string{
		`cat; echo 'it'\''s' "a\\b" %PATH% 表示 "${CLAUDE_PROJECT_DIR}" x.sh >&2; exit 2`,
		"echo one # comment\necho $# two",
		"echo before\nif then",
		"missing-program",
	}
	for _, sh := range []string{"/bin/sh", sandbox.Need(t, "bash")} {
		for _, gitBash := range []bool{false, true} {
			for _, command := range commands {
				r := newRig(t, claude.Agent)
				r.proxy.Windows, r.proxy.GitBash = gitBash, true
				entry := r.proxy.Wrap(wrapped.Entry{Command: command}).Command
				runner := sh // the entry names it, but under Git Bash wrap finds the agent's shell itself
				if gitBash {
					runner = "/bin/sh"
				}
				if got, want := r.run(sh, "-c", entry), r.run(runner, "-c", command); got != want {
					t.Errorf("%s -c %q: got %+v, bare %+v", sh, entry, got, want)
				}
				r.wantCaptured(t)
				want := r.run(sh, "-c", command)
				for _, how := range []string{"gone", "empty", "not executable"} {
					r.breakBinary(t, how)
					// The shell's own complaints name another line.
					if got := r.run(sh, "-c", entry); got.Code != want.Code || got.Stdout != want.Stdout {
						t.Errorf("%s -c %q with hookcap %s: got %+v, bare %+v", sh, entry, how, got, want)
					}
				}
			}
		}
	}
}

func TestExecEntriesActAsBare(t *testing.T) {
	r := newRig(t, claude.Agent)
	bare := wrapped.Entry{Command: "sh", Args: []string{"-c", `cat; printf '[%s]' "$@" >&2; exit 2`, "sh", "--", "", `a\ "b" $c %d% 表`, "--log"}}
	run := func(e wrapped.Entry) sandbox.Result { return r.run(slices.Insert(e.Args, 0, e.Command)...) }
	if got, want := run(r.proxy.Wrap(bare)), run(bare); got != want || want.Code != 2 {
		t.Errorf("got %+v, bare %+v", got, want)
	}
	r.wantCaptured(t)
}

func TestPowerShellEntriesActAsBare(t *testing.T) {
	t.Setenv("PATH", filepath.Dir(sandbox.Need(t, "pwsh"))+":"+os.Getenv("PATH"))
	sandbox.Binary(t)
	for _, c := range []struct {
		name, command string
		host          agent.Agent
		code          int
		broken        string
	}{
		{"a program's 2", `sh -c 'cat; exit 2' # comment`, claude.Agent, 2, "gone"},
		{"a program's 3 is kept", `sh -c 'cat; exit 3'`, codex.Agent, 3, "empty"},
		{"its own 2 is kept", `Write-Output 'it''s' "a\b ’ %PATH% 表示"; exit 2`, codex.Agent, 2, "gone"},
		{"a program's 3", `sh -c 'exit 3'`, claude.Agent, 1, "gone"},
		{"$input and a placeholder", `$input | Write-Output; Write-Output "${CLAUDE_PROJECT_DIR}"`, claude.Agent, 0, "not executable"},
		{"a syntax error", `"a b" c`, codex.Agent, 1, "gone"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, c.host)
			run := func(text string) sandbox.Result { return r.run(c.host.Argv(shell.PowerShell, text)...) }
			entry := r.proxy.Wrap(wrapped.Entry{Command: c.command, Shell: shell.PowerShell}).Command
			want := run(c.command).Want(t, c.code)
			if got := run(entry); got != want {
				t.Errorf("got %+v, bare %+v", got, want)
			}
			r.wantCaptured(t)
			r.breakBinary(t, c.broken)
			if got := run(entry); got.Code != want.Code || got.Stdout != want.Stdout || (got.Stderr == "") != (want.Stderr == "") {
				t.Errorf("with hookcap %s: got %+v, bare %+v", c.broken, got, want)
			}
		})
	}
}

// Whatever flags and text an agent gives PowerShell, the hook gets the same.
func TestPowerShellEntriesTakeTheAgentsOwnCommandLine(t *testing.T) {
	pwsh, r := sandbox.Need(t, "pwsh"), newRig(t, codex.Agent)
	const command = `[Environment]::GetCommandLineArgs()[1..2]; $before; sh -c 'cat; exit 2'`
	entry := r.proxy.Wrap(wrapped.Entry{Command: command, Shell: shell.PowerShell}).Command
	for suffix, code := range map[string]int{"": 1, "\nexit $LASTEXITCODE + 40": 42} {
		run := func(text string) sandbox.Result {
			return r.run(pwsh, "-nop", "-nol", "-c", "$before = 'set'\n"+text+suffix)
		}
		if got, want := run(entry), run(command).Want(t, code, "-nop\n-nol\nset\n"); got != want {
			t.Errorf("got %+v, bare %+v", got, want)
		}
	}
	r.wantCaptured(t)
}

// Another agent runs an entry's command under a shell of its own choice, and must get the original.
func TestEntriesAreHarmlessToGuests(t *testing.T) {
	const command = `echo '#> it''s'; exit 3`
	for _, program := range []string{"sh", "bash", "pwsh"} {
		path := sandbox.Need(t, program)
		for _, field := range []string{"", shell.PowerShell} {
			r := newRig(t, claude.Agent)
			r.proxy.Windows, r.proxy.GitBash, r.proxy.Guests = program == "pwsh", true, []string{"OTHER", "GUEST"}
			r.Env = append(r.Env, "GUEST=1")
			entry := r.proxy.Wrap(wrapped.Entry{Command: command, Shell: field}).Command
			if got, want := r.run(path, "-c", entry), r.run(path, "-c", command).Want(t, 3, "#> it"); got != want || files.Exists(r.proxy.Log) {
				t.Errorf("%s with shell %q: got %+v, bare %+v; captured: %t", program, field, got, want, files.Exists(r.proxy.Log))
			}
		}
	}
}

// Under this limit a Go program ends with status 2 before it has run any code of its own.
func TestATightLimitOnMemoryCostsOnlyTheCapture(t *testing.T) {
	if runtime.GOOS != "linux" {
		return // macOS does not enforce it
	}
	r := newRig(t, claude.Agent)
	entry := r.proxy.Wrap(wrapped.Entry{Command: "echo ran"}).Command
	r.run("/bin/sh", "-c", "ulimit -v 500000\n"+entry).Want(t, 0, "ran")
	r.run("/bin/sh", "-c", "ulimit -v 2000000\n"+entry).Want(t, 0, "ran")
	r.wantCaptured(t)
}
