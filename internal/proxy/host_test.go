package proxy_test

import (
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"hookcap/capture"
	"hookcap/internal/proc"
	"hookcap/internal/testkit/sandbox"
	"hookcap/logs"
)

// An agent plays the host's part: it starts commands on streams of one kind.
type agent struct {
	*sandbox.Box
	t    *testing.T
	kind capture.StreamKind
	log  string
}

func newAgent(t *testing.T, kind capture.StreamKind) *agent {
	t.Helper()
	box := sandbox.New(t)
	return &agent{Box: box, t: t, kind: kind, log: filepath.Join(box.Home, "logs", "log.bin")}
}

// eachKind runs a test over pipes and, where hosts use them, over sockets.
func eachKind(t *testing.T, test func(t *testing.T, a *agent)) {
	t.Helper()
	for _, kind := range []capture.StreamKind{capture.Pipe, capture.Socket} {
		if kind == capture.Pipe || runtime.GOOS != "windows" {
			t.Run(string(kind), func(t *testing.T) { test(t, newAgent(t, kind)) })
		}
	}
}

func (a *agent) wrapped(argv []string, flags ...string) []string {
	return slices.Concat([]string{sandbox.Binary(a.t), "wrap", "--log", a.log}, flags, []string{"--"}, argv)
}

// A session is a command that the agent has started.
type session struct {
	*exec.Cmd
	stdin, stdout, stderr *proc.Link
}

func (a *agent) start(argv []string) *session {
	a.t.Helper()
	s := &session{Cmd: a.Command(argv[0], argv[1:]...)}
	for i, link := range []**proc.Link{&s.stdin, &s.stdout, &s.stderr} {
		var err error
		if *link, err = proc.NewLink(a.kind == capture.Socket, i == 0); err != nil {
			a.t.Fatal(err)
		}
		a.t.Cleanup(func() { _ = (*link).Close() })
		defer (*link).Far.Close()
	}
	s.Stdin, s.Stdout, s.Stderr = s.stdin.Far, s.stdout.Far, s.stderr.Far
	leadGroup(s.Cmd)
	if err := s.Start(); err != nil {
		a.t.Fatal(err)
	}
	return s
}

// send writes stdin and closes it, in the background.
func (s *session) send(data []byte) *session {
	go func() {
		_, _ = s.stdin.Write(data)
		_ = s.stdin.Close()
	}()
	return s
}

// An outcome is all that an agent can see of a hook.
type outcome struct{ Status, Stdout, Stderr string }

func (s *session) status() string {
	_ = s.Wait()
	return s.ProcessState.String()
}

func (s *session) output() (o outcome) {
	var stderr sync.WaitGroup
	stderr.Go(func() { o.Stderr = readAll(s.stderr) })
	o.Stdout = readAll(s.stdout)
	stderr.Wait()
	return o
}

func (s *session) finish() outcome {
	o := s.output()
	o.Status = s.status()
	return o
}

func readAll(r io.Reader) string {
	data, _ := io.ReadAll(r)
	return string(data)
}

// calls returns the log's calls. Only a test that kills writers may have damaged lines.
func (a *agent) calls() []*capture.Call {
	a.t.Helper()
	a.awaitQueues()
	calls, damaged := readLog(a.t, a.log)
	if damaged != nil {
		a.t.Fatal(damaged)
	}
	return calls
}

// awaitQueues waits for the lines that calls have left to be written after them, as on a busy machine.
func (a *agent) awaitQueues() {
	a.t.Helper()
	if logs.Queued(a.log, 5*time.Minute) {
		a.t.Fatal("gave up waiting for queued lines")
	}
}

func readLog(t *testing.T, path string) (calls []*capture.Call, damaged error) {
	t.Helper()
	parts := logs.NewReader(path)
	defer parts.Close()
	for r := capture.NewReader(parts); ; {
		switch c, err := r.Next(); {
		case errors.Is(err, io.EOF):
			return calls, damaged
		case errors.As(err, new(*capture.LineError)):
			damaged = err
		case err != nil:
			t.Fatal(err)
		default:
			calls = append(calls, c)
		}
	}
}

func (a *agent) onlyCall() *capture.Call {
	a.t.Helper()
	calls := a.calls()
	if len(calls) != 1 {
		a.t.Fatalf("the log has %d calls, want 1", len(calls))
	}
	return calls[0]
}

// awaitStdin waits until the log's only call has this much input.
func (a *agent) awaitStdin(size int) {
	a.t.Helper()
	eventually(a.t, "stdin to reach the log", func() bool {
		calls, _ := readLog(a.t, a.log)
		return len(calls) == 1 && len(calls[0].Stdin.Data) == size
	})
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (a *agent) goOn() { a.Write("go-on", "") }

func (a *agent) reset() { _ = os.Remove(filepath.Join(a.Project, "go-on")) }

func noise(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}
