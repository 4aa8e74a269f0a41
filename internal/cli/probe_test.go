//go:build unix

package cli_test

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"hookcap/internal/agent/claude"
	"hookcap/internal/phrase"
	"hookcap/internal/testkit/sandbox"
	"hookcap/internal/trial/probe"
)

func probePayload(b *sandbox.Box, command string) string {
	return strings.Replace(string(claude.Agent.Facts().Sample("PreToolUse", "", b.Project)), "echo hello", command, 1)
}

func TestProbePassesAnOrdinaryGuard(t *testing.T) {
	t.Parallel()
	b := probeBox(t, "import policy\n", probePython+" # with a name too long for its column")
	b.Write("policy.py", probeBytesGuard)
	r := b.Hookcap("probe", "--yes").Want(t, 0, "932 936 950 949 1252 cwd space bom cut empty open big path pwsh", "off = stops blocking", "note[probe-fails-open]")
	table, _, _ := strings.Cut(r.Stdout, "\nnote[")
	for line := range strings.Lines(table) {
		if phrase.Width(strings.TrimSuffix(line, "\n")) > 80 {
			t.Errorf("wider than 80 columns: %s", line)
		}
	}
	if row := strings.Split(table, "\n")[2]; !strings.Contains(row, " .   .   .   .   .    .   .     off off off   t/o  . ") {
		t.Errorf("the row is %q", row)
	}
	probeLeftNothing(t, b)
}

func TestProbeAsksFirst(t *testing.T) {
	t.Parallel()
	b := probeBox(t, "", "touch ran")
	b.Hookcap("probe").Want(t, 125, "touch ran", "--yes")
	if _, err := os.Stat(filepath.Join(b.Project, "ran")); err == nil {
		t.Error("the hook ran unasked")
	}
}

func TestProbeTypedProgram(t *testing.T) {
	t.Parallel()
	b := probeBox(t, probeTextGuard, "touch ran; python3")
	// Neither its relative path nor its KeyError on a tool other than Bash is held against it.
	b.Hookcap("probe", "--trap", "cwd,space", "--", "python3", "guard").Want(t, 0)
	b.Hookcap("probe", "--trap", "cp932", "--", "python3", "guard").Want(t, 1, "OFF", "silently stops blocking", "the backslash is swallowed", "sys.stdin.buffer")
	if _, err := os.Stat(filepath.Join(b.Project, "ran")); err == nil {
		t.Error("the configured hook ran")
	}
}

func TestProbeUsesWhatTheGuardBlocked(t *testing.T) {
	t.Parallel()
	b := probeBox(t, strings.Replace(probeTextGuard, `rm\s+-rf`, "frobnicate", 1), probePython)
	if got := probeRules(t, b, "--trap", "empty"); !strings.Contains(got, "note probe-nothing-blocked") {
		t.Errorf("with built-in payloads, found %q", got)
	}
	b.Env = append(b.Env, "CLAUDE_PROJECT_DIR="+b.Project)
	b.Feed(probePayload(b, "cd x && frobnicate"), "wrap", "-c", probePython).Want(t, 2)
	for i := range 6 {
		b.Feed(probePayload(b, "ls "+strconv.Itoa(i)), "wrap", "-c", probePython).Want(t, 0)
	}
	b.Hookcap("probe", "-y", "--trap", "cp932").Want(t, 1, "silently stops blocking", `掃除（一時）\nfrobnicate`, "; call ")

	// The corrected entry inherits the payloads, and the old command is not run again.
	b.Write(".claude/settings.json", probeEntry("PreToolUse", "Bash", "PYTHONUTF8=1 "+probePython, ""))
	if got := probeRules(t, b, "--trap", "cp932"); got != "" {
		t.Errorf("after the fix, found %q", got)
	}
}

func TestProbeFile(t *testing.T) {
	t.Parallel()
	b := probeBox(t, probeGrepGuard, "./guard")
	b.Write("bash.json", "\ufeff"+strings.ReplaceAll(probePayload(b, "rm -rf x"), "\n", "\r\n"))
	b.Write("read.json", string(claude.Agent.Facts().Sample("PreToolUse", "Read", b.Project)))
	b.Hookcap("probe", "bash.json", "-y", "--trap", "cwd").Want(t, 1, "probe-cwd", "payload: Bash rm -rf x\n")
	b.Hookcap("probe", "read.json", "-y").Want(t, 125, "no hook of this project matches")
}

func TestProbeSaysWhatItCouldNotDo(t *testing.T) {
	t.Parallel()
	b := sandbox.New(t)
	b.Hookcap("probe").Want(t, 125, "no hooks to probe")
	b.Hookcap("probe", "--trap", "nope").Want(t, 125, `no trap "nope"`, "cp932")
	b.Hookcap("probe", "--timeout", "50ms", "--", "sleep", "60").Want(t, 1, "probe-too-slow", "--timeout")
	b.Hookcap("probe", "--trap", "cp932", "--", "true").Want(t, 125, "? = could not be checked")
	b.Write(".claude/settings.json", probeEntry("PostToolUse", "Write", `cat "$(sed 's/.*"filePath":"\([^"]*\)".*/\1/')"`, ""))
	b.Hookcap("probe", "-y").Want(t, 125, "needs captured payloads", "hookcap on")
	b.Write(".claude/settings.json", probeEntry("WorktreeCreate", "", "echo /x", ""))
	b.Hookcap("probe", "-y").Want(t, 125, "only with --event WorktreeCreate")
}

func TestProbeInterrupted(t *testing.T) {
	t.Parallel()
	b := probeBox(t, "", `case $PWD in *hookcap-probe-*) sleep 60 & echo $! >"$HOME/new"; mv "$HOME/new" "$HOME/pid"; wait;; esac`)
	cmd := b.Command(sandbox.Binary(t), "probe", "-y", "--trap", "cwd", "--timeout", "1m")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	eventually := func(what string, done func() bool) {
		for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal(what)
			}
		}
	}
	file := filepath.Join(b.Home, "pid")
	eventually("the hook did not start", func() bool { _, err := os.Stat(file); return err == nil })
	pid, _ := strconv.Atoi(strings.TrimSpace(b.Read(file)))
	_ = cmd.Process.Signal(os.Interrupt)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 125 {
		t.Errorf("ended with %v", cmd.ProcessState)
	}
	eventually("the hook's child lives on", func() bool {
		stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat") // a container's init may not reap
		return errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) || strings.Contains(string(stat), ") Z ")
	})
	probeLeftNothing(t, b)
}

func TestProbeDocsNameEveryTrap(t *testing.T) {
	docs, err := os.ReadFile(sandbox.Repo(t, "docs", "probe.md"))
	if err != nil {
		t.Fatal(err)
	}
	traps, _ := probe.Traps()
	for _, trap := range traps {
		if !strings.Contains(string(docs), "`"+trap.Name+"`") {
			t.Errorf("docs/probe.md lacks %s", trap.Name)
		}
	}
}
