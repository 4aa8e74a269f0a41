//go:build unix

package proxy_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"hookcap/capture"
	"hookcap/internal/environ"
	"hookcap/internal/testkit/sandbox"
)

// leadGroup starts a command as hosts do.
func leadGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// isZombie allows for containers in which nothing reaps orphans.
func isZombie(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return bytes.Contains(stat, []byte(") Z "))
}

// awaitWitness waits for the proxy's second child. From then on the proxy catches
// every signal, and can tell one for its group from one for itself.
func (a *agent) awaitWitness(s *session) {
	a.t.Helper()
	eventually(a.t, "the witness to start", func() bool { return len(children(s.Process.Pid)) > 1 })
}

func children(pid int) (found []string) {
	parent := fmt.Sprint(pid)
	if runtime.GOOS != "linux" {
		out, _ := exec.Command("pgrep", "-P", parent).Output()
		return strings.Fields(string(out))
	}
	paths, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range paths {
		if status, _ := os.ReadFile(path); strings.Contains(string(status), "\nPPid:\t"+parent+"\n") {
			found = append(found, filepath.Base(filepath.Dir(path)))
		}
	}
	return found
}

// awaitSignal waits until a signal is in the log. The proxy records it after passing it on.
func (a *agent) awaitSignal() {
	a.t.Helper()
	eventually(a.t, "the signal to be recorded", func() bool {
		calls, _ := readLog(a.t, a.log)
		return len(calls) == 1 && calls[0].Result.Interrupted != ""
	})
}

func (a *agent) wrappedText(text string, flags ...string) []string {
	return slices.Concat([]string{sandbox.Binary(a.t), "wrap", "--log", a.log, "-c", text}, flags)
}

func TestShellFormEqualsBare(t *testing.T) {
	for _, text := range []string{
		`echo x >/dev/stderr`, // fails on a socket
		`cat /dev/stdin`,
		`no-such-program`,
		`if`,
		`env | sort; echo "$0 $#"; umask; ulimit -n; trap`,
		`ls /dev/fd/ | wc -l`,
		`cat; exec >&-; sleep 0.1; echo still here >&2`,
		`exec <&-; echo closed; exit 3`,
		`(sleep 0.2; echo late) & echo early`,
		`cat; kill -TERM $$`, `cat; kill -KILL $$`, `cat; kill -INT $$`, `cat; kill -PIPE $$`, `cat; kill -USR1 $$`,
		`ulimit -c 0; kill -SEGV $$`, `ulimit -c 0; kill -ABRT $$`, `ulimit -c 0; kill -QUIT $$`,
	} {
		t.Run(text, func(t *testing.T) {
			t.Parallel()
			eachKind(t, func(_ *testing.T, a *agent) {
				bare := a.start([]string{"/bin/sh", "-c", text}).send([]byte(payload)).finish()
				a.wantSame(bare, a.start(a.wrappedText(text)).send([]byte(payload)).finish())
				c := a.wantRecorded([]byte(payload), bare)
				if _, signal, killed := strings.Cut(text, "kill -"); killed && c.Result.Signal != "SIG"+strings.TrimSuffix(signal, " $$") {
					a.t.Errorf("result = %+v", c.Result)
				}
			})
		})
	}
}

func TestHookLearnsThatTheAgentStoppedReading(t *testing.T) {
	a := newAgent(t, capture.Pipe)
	run := func(argv []string) string {
		s := a.start(argv).send(nil)
		readLine(s.stdout)
		_ = s.stdout.Close()
		return s.status()
	}
	if bare, wrapped := run([]string{"yes"}), run(a.wrapped([]string{"yes"})); bare != wrapped {
		t.Errorf("bare: %s, wrapped: %s", bare, wrapped)
	}
}

func TestSignalReachesTheHookOnce(t *testing.T) {
	// Python runs a handler for each signal; a shell would merge two into one.
	counter := []string{sandbox.Need(t, "python3"), "-c", `
import os, signal, time
signal.signal(signal.SIGTERM, lambda *_: os.write(1, b"TERM\n"))
os.write(1, b"ready\n")
while not os.path.exists("go-on"): time.sleep(0.01)`}
	for name, sign := range map[string]int{"to the process": 1, "to its group": -1} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newAgent(t, capture.Socket)
			s := a.start(a.wrapped(counter)).send([]byte(payload))
			readLine(s.stdout)
			a.awaitWitness(s)
			_ = syscall.Kill(sign*s.Process.Pid, syscall.SIGTERM)
			first := readLine(s.stdout)
			a.awaitSignal() // a second one would have been sent by now
			a.goOn()
			if got := s.finish(); first != "TERM\n" || got != (outcome{Status: "exit status 0"}) {
				t.Errorf("got %q, then %+v", first, got)
			}
			if r := a.onlyCall().Result; r.Interrupted != "SIGTERM" || r.Status != capture.Exited {
				t.Errorf("result = %+v", r)
			}
		})
	}
}

// The agent sends SIGTERM to the group, and SIGKILL to a hook that ignores it.
func TestTimeoutLeavesTheWholeStdin(t *testing.T) {
	eachKind(t, func(t *testing.T, a *agent) {
		stdin := noise(8, 1<<20)
		s := a.start(a.wrappedText(`trap "" TERM; echo stuck; sleep 60`)).send(stdin)
		readLine(s.stdout)
		a.awaitStdin(len(stdin))
		_ = syscall.Kill(-s.Process.Pid, syscall.SIGTERM)
		a.awaitSignal()
		_ = syscall.Kill(-s.Process.Pid, syscall.SIGKILL)
		a.wantSame(outcome{Status: "signal: killed"}, s.finish())
		if c := a.wantRecorded(stdin, outcome{Stdout: "stuck\n"}); c.Result.Status != capture.Unfinished {
			t.Errorf("result = %+v", c.Result)
		}
	})
}

func TestInputIsOnDiskBeforeTheHookHasIt(t *testing.T) {
	// A read that fills its buffer may or may not be the last.
	for _, size := range []int{100, 8 << 10, 72 << 10, 1 << 20} {
		a, stdin := newAgent(t, capture.Socket), noise(14, size)
		a.start(a.wrappedText(`cat >/dev/null; kill -KILL 0`)).send(stdin).finish()
		a.awaitStdin(size)
		a.wantRecorded(stdin, outcome{})
	}
}

func TestIgnoredSignalStaysIgnored(t *testing.T) {
	a := newAgent(t, capture.Pipe)
	argv := append([]string{"/bin/sh", "-c", `trap "" HUP; exec "$@"`, "sh"}, a.wrappedText(`kill -HUP $$; echo alive`)...)
	a.wantSame(outcome{"exit status 0", "alive\n", ""}, a.start(argv).send(nil).finish())
}

func (a *agent) copyBinary() string {
	a.t.Helper()
	binary := a.Write(filepath.Join(a.Home, "hookcap-copy"), a.Read(sandbox.Binary(a.t)))
	if err := os.Chmod(binary, 0o700); err != nil {
		a.t.Fatal(err)
	}
	return binary
}

func TestBinaryDeletedInMidCall(t *testing.T) {
	a := newAgent(t, capture.Socket)
	argv := a.wrappedText(`rm ../home/hookcap-copy; (sleep 0.2; echo late) & exit 2`)
	argv[0] = a.copyBinary()
	a.wantSame(outcome{"exit status 2", "late\n", ""}, a.start(argv).send(nil).finish())
}

func TestMemoryIsBounded(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this test reads /proc")
	}
	// The hook reads its parent's peak after all of the payload has passed.
	const peak = `; grep VmHWM /proc/$PPID/status >&2`
	for name, text := range map[string]string{"a hook that waits": `sleep 1; wc -c` + peak, "a hook that echoes": `cat` + peak} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t, capture.Socket)
			script := `yes '日本語のテキスト' | head -c 200000000 | "$@" | tail -c 10`
			got := a.start(append([]string{"/bin/sh", "-c", script, "sh"}, a.wrappedText(text)...)).finish()
			var kilobytes int
			if _, err := fmt.Sscanf(got.Stderr, "VmHWM: %d kB", &kilobytes); err != nil || kilobytes*1024 > 32e6 {
				t.Errorf("peak memory %q (%v), want at most 32 MB", got.Stderr, err)
			}
			if size := a.onlyCall().Stdin.Size; size != 200e6 {
				t.Errorf("stdin's size = %d", size)
			}
			t.Logf("peak memory: %d KiB", kilobytes)
		})
	}
}

func TestOnlyHooksAreRecordedThroughThePrefix(t *testing.T) {
	for name, test := range map[string]struct {
		stdin    string
		recorded bool
	}{
		"a hook":                 {payload, true},
		"an MCP server":          {`{"method":"initialize","params":{},"jsonrpc":"2.0","id":0}` + "\n", false},
		"the status line":        {`{"session_id":"s","transcript_path":"t","model":{"id":"m"}}`, false},
		"an earlier status line": {`{"hook_event_name":"Status","session_id":"s"}`, false},
		"no input":               {"", false},
	} {
		t.Run(name, func(t *testing.T) {
			eachKind(t, func(t *testing.T, a *agent) {
				if runtime.GOOS != "linux" && a.kind == capture.Pipe {
					t.Skip("only Linux can look into a pipe")
				}
				got := a.start(a.wrappedText("cat", "--hooks-only")).send([]byte(test.stdin)).finish()
				a.wantSame(outcome{"exit status 0", test.stdin, ""}, got)
				if recorded := len(a.calls()) == 1; recorded != test.recorded {
					t.Errorf("recorded = %v", recorded)
				}
			})
		})
	}
}

func TestDefinitionIsRecorded(t *testing.T) {
	a := newAgent(t, capture.Socket)
	file := a.Write(".claude/settings.json", `{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[
		{"type":"command","command":"cat","timeout":7,"onFailure":"block"}]}]}}`)
	a.Env = append(a.Env, "CLAUDE_PROJECT_DIR="+a.Project, "AI_AGENT=claude-code_2-1-328_harness")
	a.start(a.wrappedText("cat")).send([]byte(payload)).finish()
	want := capture.Definition{File: file, Line: 2, Scope: "project", Event: "PreToolUse", Matcher: "Bash", Timeout: 7 * time.Second, OnFailure: "block"}
	if c := a.onlyCall(); c.Hook == nil || *c.Hook != want || c.Context.HostVersion != "2.1.328" || c.Context.Dir != a.Project {
		t.Errorf("hook = %+v, context = %+v", c.Hook, c.Context)
	}
}

func TestHookThatCallsWrapItselfIsRecordedOnce(t *testing.T) {
	a := newAgent(t, capture.Socket)
	binary := sandbox.Binary(t)
	a.start([]string{binary, "wrap", "--hooks-only", "-c", "'" + binary + "' wrap -- cat"}).send([]byte(payload)).finish()
	if listed := a.Hookcap("list", "--json").Stdout; strings.Count(listed, "\n") != 1 || !strings.Contains(listed, `"command":"cat"`) {
		t.Errorf("listed:\n%s", listed)
	}
}

// The shell exits before its child has got as far as redirecting.
func TestChildThatLetsGoSoonIsNotHolding(t *testing.T) {
	a := newAgent(t, capture.Socket)
	a.start(a.wrappedText(`(sleep 0.02; exec sleep 1 >/dev/null 2>&1) &`)).send(nil).finish()
	if c := a.onlyCall(); c.Stdout.Held || c.Stderr.Held {
		t.Errorf("held: stdout %v, stderr %v", c.Stdout.Held, c.Stderr.Held)
	}
}

func TestInputThatNeverEndsLetsTheCallEnd(t *testing.T) {
	for _, source := range []string{`yes`, `while printf x; do sleep 0.01; done`} {
		a := newAgent(t, capture.Socket)
		argv := append([]string{"/bin/sh", "-c", source + ` 2>/dev/null | "$@"`, "sh"}, a.wrappedText(`exit 2`)...)
		a.wantSame(outcome{Status: "exit status 2"}, a.start(argv).send(nil).finish())
		if c := a.onlyCall(); c.Result.StdinClosed || c.Result.ExitCode != 2 {
			t.Errorf("result = %+v", c.Result)
		}
	}
}

func TestHookThatSignalsItsGroupAtOnce(t *testing.T) {
	a := newAgent(t, capture.Socket)
	for _, signal := range []string{"TERM", "INT", "HUP", "QUIT", "ABRT", "USR1", "USR2", "ALRM"} {
		for range 3 {
			got := a.start(a.wrappedText(`trap "" ` + signal + `; kill -` + signal + ` 0; exit 2`)).send(nil).finish()
			a.wantSame(outcome{Status: "exit status 2"}, got)
		}
	}
}

func TestGroupSignalReachesAHookThatStartedItsOwnGroup(t *testing.T) {
	a := newAgent(t, capture.Socket)
	s := a.start(a.wrapped([]string{sandbox.Need(t, "timeout"), "60", "sh", "-c", "echo ready; sleep 20; echo survived"})).send(nil)
	readLine(s.stdout)
	a.awaitWitness(s)
	_ = syscall.Kill(-s.Process.Pid, syscall.SIGTERM)
	if got := s.finish(); got.Stdout != "" {
		t.Errorf("%+v", got)
	}
}

func TestScarceSurroundings(t *testing.T) {
	for files := 12; files <= 24; files++ { // with fewer, Go itself cannot start
		a := newAgent(t, capture.Socket)
		argv := append([]string{"/bin/sh", "-c", fmt.Sprintf(`ulimit -n %d; exec "$@"`, files), "sh"}, a.wrapped([]string{"cat"})...)
		a.wantSame(outcome{"exit status 0", payload, ""}, a.start(argv).send([]byte(payload)).finish())
	}
	a := newAgent(t, capture.Socket)
	a.Env = environ.Unset(a.Env, "PATH")
	a.wantSame(outcome{"exit status 0", payload, ""}, a.start(a.wrapped([]string{"cat"})).send([]byte(payload)).finish())
}

// These three are caught only once the hook has started.
func TestHarmlessSignalsArePassedOn(t *testing.T) {
	for name, signal := range map[string]syscall.Signal{"USR1": syscall.SIGUSR1, "USR2": syscall.SIGUSR2, "ALRM": syscall.SIGALRM} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newAgent(t, capture.Socket)
			s := a.start(a.wrappedText(`trap "exit 7" ` + name + `; echo ready; for i in $(seq 100); do sleep 0.05; done`)).send(nil)
			readLine(s.stdout)
			a.awaitWitness(s)
			_ = syscall.Kill(s.Process.Pid, signal)
			a.wantSame(outcome{Status: "exit status 7"}, s.finish())
		})
	}
}

// The agent's signal reaches the hook and the recorder at once, and the hook often dies first.
func TestATimeoutIsRecordedAsOne(t *testing.T) {
	for range 25 {
		a := newAgent(t, capture.Socket)
		s := a.start(a.wrappedText(`echo ready; sleep 60; echo late`)).send(nil)
		readLine(s.stdout)
		_ = syscall.Kill(-s.Process.Pid, syscall.SIGTERM)
		s.finish()
		if c := a.wantRecorded(nil, outcome{Stdout: "ready\n"}); c.Result.Interrupted != "SIGTERM" {
			t.Fatalf("result = %+v", c.Result)
		}
	}
}

// The proxy catches signals from its start, before it knows whether it will stay.
func TestSignalEndsACommandThatMayBeNoHook(t *testing.T) {
	a := newAgent(t, capture.Socket)
	s := a.start(a.wrappedText("exec cat", "--hooks-only"))
	_, _ = s.stdin.Write([]byte(`{"method":`))
	time.Sleep(200 * time.Millisecond) // the proxy is most likely waiting for more; the right result is the same if not
	_ = syscall.Kill(s.Process.Pid, syscall.SIGTERM)
	_ = s.stdin.Close()
	if got := s.status(); got != "signal: terminated" {
		t.Errorf("it ended with %q", got)
	}
}
