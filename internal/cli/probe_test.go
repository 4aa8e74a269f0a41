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

	"hookcap/internal/testkit/sandbox"
	"hookcap/internal/trial/probe"
)

func TestProbeInterrupted(t *testing.T) {
	t.Parallel()
	b := sandbox.New(t)
	const hook = `case $PWD in *hookcap-probe-*) sleep 60 & echo $! >"$HOME/new"; mv "$HOME/new" "$HOME/pid"; wait;; esac`
	b.Write(".claude/settings.json", runHooks(hook))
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
	if left, _ := filepath.Glob(filepath.Join(b.Project, "hookcap-*")); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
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
