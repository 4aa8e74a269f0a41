package proxy_test

import (
	"bytes"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"hookcap/capture"
	"hookcap/internal/proc"
)

const payload = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"echo ）\"x"}}` + "\n"

func (a *agent) wantSame(bare, wrapped outcome) {
	a.t.Helper()
	if bare != wrapped {
		a.t.Fatalf("bare:    %.300q\nwrapped: %.300q", bare, wrapped)
	}
}

// wantRecorded checks that the log holds what the agent sent and saw.
func (a *agent) wantRecorded(stdin []byte, seen outcome) *capture.Call {
	a.t.Helper()
	c := a.onlyCall()
	for name, want := range map[capture.StreamName]string{capture.Stdin: string(stdin), capture.Stdout: seen.Stdout, capture.Stderr: seen.Stderr} {
		if s := c.Stream(name); string(s.Data) != want || s.Size != int64(len(want)) || s.Kind != a.kind {
			a.t.Errorf("%s: recorded %d of %d bytes on a %s, %.80q; want %d bytes, %.80q", name, len(s.Data), s.Size, s.Kind, s.Data, len(want), want)
		}
	}
	return c
}

func TestWrappedEqualsBare(t *testing.T) {
	largestCode := "255"
	if runtime.GOOS == "windows" {
		largestCode = "0xC0000005"
	}
	for name, test := range map[string]struct {
		hook  []string
		stdin []byte
	}{
		"no input":              {hook(t, "echo"), nil},
		"binary data":           {hook(t, "echo"), append(noise(1, 5000), "\r\n\x1a\x00\xe3\x81"...)},
		"megabytes each way":    {hook(t, "echo"), noise(2, 6<<20)},
		"megabytes of Japanese": {hook(t, "digest"), bytes.Repeat([]byte("日本語）\"x😀\n"), 200_000)},
		"writes before reading": {hook(t, "write-first"), noise(3, 2<<20)},
		"reads late":            {hook(t, "digest", "after a pause"), noise(4, 9<<20)},
		"never reads":           {hook(t, "exit", "2"), noise(5, 2<<20)},
		"largest exit code":     {hook(t, "exit", largestCode), []byte(payload)},
		"arguments and environment": {
			hook(t, "context", "", "a b", `C:\dir\`, `"q" %PATH% $HOME`, "日本語", "--log"), []byte(payload),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			eachKind(t, func(t *testing.T, a *agent) {
				bare := a.start(test.hook).send(test.stdin).finish()
				a.wantSame(bare, a.start(a.wrapped(test.hook)).send(test.stdin).finish())
				r := a.wantRecorded(test.stdin, bare).Result
				if r.Status != capture.Exited || !r.StdinClosed || r.Duration <= 0 {
					t.Errorf("result = %+v", r)
				}
				if code := test.hook[len(test.hook)-1]; test.hook[2] == "exit" {
					if want, _ := strconv.ParseInt(code, 0, 64); int64(r.ExitCode) != want || r.StdinUnread != int64(len(test.stdin)) {
						t.Errorf("exit code %d with %d bytes unread, want %d with all %d", r.ExitCode, r.StdinUnread, want, len(test.stdin))
					}
				}
			})
		})
	}
}

func TestStdinThatNeverCloses(t *testing.T) {
	eachKind(t, func(t *testing.T, a *agent) {
		run := func(argv []string) outcome {
			s := a.start(argv)
			_, _ = s.stdin.Write([]byte(payload + "more"))
			return s.finish()
		}
		bare := run(hook(t, "first-line"))
		a.wantSame(bare, run(a.wrapped(hook(t, "first-line"))))
		if r := a.wantRecorded([]byte(payload+"more"), bare).Result; r.StdinClosed || r.StdinUnread != int64(len("more")) {
			t.Errorf("result = %+v, want stdin open with 4 bytes unread", r)
		}
	})
}

// A busy agent may still be writing when a hook that reads nothing has ended.
func TestPayloadThatComesAfterTheHookHasEnded(t *testing.T) {
	for name, pieces := range map[string][]string{
		"all of it":  {payload},
		"in halves":  {payload[:30], payload[30:]},
		"very large": slices.Repeat([]string{strings.Repeat("x", 256<<10)}, 16), // takes more than a second
	} {
		t.Run(name, func(t *testing.T) {
			eachKind(t, func(t *testing.T, a *agent) {
				s := a.start(a.wrapped(hook(t, "exit", "2")))
				refusal := readAll(io.LimitReader(s.stderr, int64(len("refused"))))
				for _, piece := range pieces {
					time.Sleep(100 * time.Millisecond)
					_, _ = s.stdin.Write([]byte(piece))
				}
				_ = s.stdin.Close()
				a.wantSame(outcome{Status: "exit status 2"}, s.finish())
				a.wantRecorded([]byte(strings.Join(pieces, "")), outcome{Stderr: refusal})
			})
		})
	}
}

// The agent is released by this line, long before the hook ends.
func TestFirstLineArrivesAtOnce(t *testing.T) {
	eachKind(t, func(t *testing.T, a *agent) {
		s := a.start(a.wrapped(hook(t, "announce", `{"async":true}`))).send([]byte(payload))
		if line := readLine(s.stdout); line != `{"async":true}`+"\n" {
			t.Fatalf("first line = %q", line)
		}
		a.goOn()
		a.wantSame(outcome{"exit status 0", "done\n", ""}, s.finish())
	})
}

func TestBackgroundChildKeepsItsStreams(t *testing.T) {
	// The child waits for goOn, so this hangs if the proxy waits for the child.
	run := func(a *agent, argv []string, stdin []byte, meanwhile func()) {
		a.reset()
		s := a.start(argv).send(stdin)
		status := s.status()
		meanwhile()
		a.goOn()
		got := s.output()
		got.Status = status
		a.wantSame(outcome{"exit status 0", "early\n" + digest(stdin), "late\n"}, got)
	}
	t.Run("its output is recorded", func(t *testing.T) {
		eachKind(t, func(t *testing.T, a *agent) {
			run(a, hook(t, "leave", "late"), []byte(payload), func() {})
			run(a, a.wrapped(hook(t, "leave", "late")), []byte(payload), func() {})
			a.wantRecorded([]byte(payload), outcome{Stdout: "early\n" + digest([]byte(payload)), Stderr: "late\n"})
		})
	})
	t.Run("past the recording, with input still to be delivered", func(t *testing.T) {
		eachKind(t, func(t *testing.T, a *agent) {
			stdin := noise(6, 6<<20)
			run(a, hook(t, "leave", "late"), stdin, func() {})
			run(a, a.wrapped(hook(t, "leave", "late")), stdin, func() {
				eventually(t, "both outputs to be released", func() bool {
					log, _ := os.ReadFile(a.log)
					return bytes.Contains(log, []byte(`"release","stream":"stdout"`)) && bytes.Contains(log, []byte(`"release","stream":"stderr"`))
				})
			})
			if c := a.wantRecorded(stdin, outcome{Stdout: "early\n"}); !c.Stdout.Held || !c.Stderr.Held {
				t.Errorf("held: stdout %v, stderr %v; want both", c.Stdout.Held, c.Stderr.Held)
			}
		})
	})
}

func TestKilledProxyLeavesStdinAndTakesTheHookAlong(t *testing.T) {
	eachKind(t, func(t *testing.T, a *agent) {
		stdin := noise(7, 6<<20) // the hook takes none of it
		s := a.start(a.wrapped(hook(t, "pid"))).send(stdin)
		pid, err := strconv.Atoi(strings.TrimSpace(readLine(s.stdout)))
		if err != nil {
			t.Fatal(err)
		}
		a.awaitStdin(len(stdin))
		_ = s.Process.Kill()
		s.finish()
		if c := a.onlyCall(); c.Result.Status != capture.Unfinished || !bytes.Equal(c.Stdin.Data, stdin) {
			t.Errorf("status %s with %d bytes of stdin", c.Result.Status, len(c.Stdin.Data))
		}
		if runtime.GOOS == "darwin" {
			a.goOn() // macOS cannot tie one process to another
		}
		eventually(t, "the hook to die", func() bool { return !proc.Alive(pid) || isZombie(pid) })
	})
}

func TestMissingProgram(t *testing.T) {
	a := newAgent(t, capture.Pipe)
	got := a.start(a.wrapped([]string{"no-such-hook"})).send([]byte(payload)).finish()
	c := a.onlyCall()
	if got.Status != "exit status 127" || c.Result.Status != capture.NotStarted || !strings.Contains(c.Result.Error, "no-such-hook") || string(c.Stdin.Data) != payload {
		t.Errorf("got %+v, recorded %+v", got, c.Result)
	}
}

func TestStreamPastTheLimitIsForwardedWholeAndRecordedCut(t *testing.T) {
	a := newAgent(t, capture.Pipe)
	stdin := bytes.Repeat([]byte("0123456789abcde\n"), (capture.StreamLimit+3<<20)/16)
	a.wantSame(outcome{"exit status 0", digest(stdin), ""}, a.start(a.wrapped(hook(t, "digest"))).send(stdin).finish())
	if s := a.onlyCall().Stdin; s.Whole() || s.Size != int64(len(stdin)) || !bytes.Equal(s.Data, stdin[:capture.StreamLimit]) {
		t.Errorf("recorded %d of %d bytes", len(s.Data), s.Size)
	}
}
