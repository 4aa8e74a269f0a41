package proxy_test

import (
	"bufio"
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"hookcap/capture"
	"hookcap/internal/environ"
	"hookcap/internal/testkit/sandbox"
	"hookcap/logs"
)

const writers = 64

// crowd runs numbered calls from 64 writers at once. It returns the numbers of those that exited by themselves.
func (a *agent) crowd(rounds int, meddle func(n int, s *session)) map[int]bool {
	var mu sync.Mutex
	var all sync.WaitGroup
	finished := map[int]bool{}
	argv := a.wrapped(hook(a.t, "digest"), "--max-size", "1", "--max-files", "10000")
	for writer := range writers {
		all.Go(func() {
			for n := writer; n < writers*rounds; n += writers {
				s := a.start(argv).send(numbered(n))
				meddle(n, s)
				if got := s.finish(); got.Status == "exit status 0" {
					mu.Lock()
					finished[n] = got.Stdout == digest(numbered(n))
					mu.Unlock()
				}
			}
		})
	}
	all.Wait()
	return finished
}

// numbered returns a payload of 20 to 200 KB that names its number.
func numbered(n int) []byte {
	return fmt.Appendf(nil, `{"hook_event_name":"PreToolUse","tool_name":"%d","text":"%s"}`, n, strings.Repeat("日本語x", 2000+n*7919%18000))
}

func numberOf(c *capture.Call) (n int) {
	_, _ = fmt.Sscanf(string(c.Stdin.Data[:min(60, len(c.Stdin.Data))]), `{"hook_event_name":"PreToolUse","tool_name":"%d"`, &n)
	return n
}

// drops includes the losses that writers noted in their own temporary folder, which is not ours.
func (a *agent) drops() string {
	notes, _ := filepath.Glob(filepath.Join(environ.Get(a.Env, "TMPDIR"), "*.dropped-*"))
	return fmt.Sprint(logs.Drops(a.log), notes)
}

func rounds() int {
	if runtime.GOOS == "windows" {
		return 1 // processes start far more slowly
	}
	return 3
}

func (a *agent) wantWhole(calls []*capture.Call, finished map[int]bool) {
	a.t.Helper()
	seen := map[int]int{}
	for _, c := range calls {
		if c.Result.Status == capture.Unfinished {
			continue
		}
		n := numberOf(c)
		if seen[n]++; c.StartLost || !bytes.Equal(c.Stdin.Data, numbered(n)) || string(c.Stdout.Data) != digest(numbered(n)) {
			a.t.Errorf("call %d is not whole: %d bytes in, %q out; drops: %v", n, len(c.Stdin.Data), c.Stdout.Data, a.drops())
		}
	}
	for n, answered := range finished {
		if seen[n] != 1 || !answered {
			a.t.Errorf("call %d is in the log %d times; its answer was right: %v", n, seen[n], answered)
		}
	}
}

func TestParallelWritersLoseNothing(t *testing.T) {
	a := newAgent(t, capture.Pipe)
	secret := "made-up-" + strconv.FormatUint(rand.Uint64(), 36)
	a.Env = append(a.Env, "ANTHROPIC_API_KEY="+secret, "CLAUDE_CODE_MESSAGING_TOKEN="+secret, "LC_SMUGGLED="+secret)
	finished := a.crowd(rounds(), func(int, *session) {})
	calls := a.calls()
	if want := writers * rounds(); len(finished) != want || len(calls) != want {
		t.Errorf("%d calls finished and %d are in the log, want %d; drops: %v", len(finished), len(calls), want, a.drops())
	}
	a.wantWhole(calls, finished)
	parts, _ := logs.Parts(a.log)
	if len(parts) < 5 {
		t.Errorf("only %d parts: the log hardly rotated", len(parts))
	}
	var log []byte
	for _, part := range parts {
		content, _ := os.ReadFile(part)
		log = append(log, content...)
	}
	if bytes.Contains(log, []byte(secret)) || !bytes.Contains(log, []byte("ANTHROPIC_API_KEY")) {
		t.Error("the log must hold the key's name and not its value")
	}
}

func TestFollowingWritersThatAreKilled(t *testing.T) {
	a := newAgent(t, capture.Pipe)
	a.Write(a.log, "")
	follower := a.start([]string{sandbox.Binary(t), "list", "--follow", "--json", a.log})
	go readAll(follower.stderr)
	var mu sync.Mutex
	var listed strings.Builder
	go func() {
		for lines := bufio.NewScanner(follower.stdout); lines.Scan(); {
			mu.Lock()
			listed.WriteString(lines.Text() + "\n")
			mu.Unlock()
		}
	}()

	// Each victim is killed when some of its input is through, so in the thick of its writes.
	finished := a.crowd(rounds(), func(n int, s *session) {
		if random := rand.New(rand.NewPCG(1, uint64(n))); random.IntN(3) == 0 {
			for size := logSize(a.log); logSize(a.log) == size && random.IntN(2000) > 0; {
				time.Sleep(time.Millisecond)
			}
			time.Sleep(time.Duration(random.IntN(60_000)) * time.Microsecond)
			_ = s.Process.Kill()
		}
	})
	a.awaitQueues()
	calls, _ := readLog(t, a.log)
	a.wantWhole(calls, finished)
	t.Logf("%d calls finished, %d are in the log", len(finished), len(calls))

	type row struct {
		ID     string         `json:"id"`
		Status capture.Status `json:"status"`
	}
	var rows []row
	eventually(t, "the follower to list every call", func() bool {
		mu.Lock()
		defer mu.Unlock()
		// A killed writer's lines may still be arriving.
		rows = sandbox.Rows[row](t, listed.String())
		calls, _ = readLog(t, a.log)
		return len(rows) >= len(calls)
	})
	_ = follower.Process.Kill()
	follower.status()
	unlisted := map[string]*capture.Call{}
	for _, c := range calls {
		unlisted[c.ID] = c
	}
	for _, r := range rows {
		// A writer that is killed just after its last line has not finished, whatever the log says.
		if c := unlisted[r.ID]; c == nil || r.Status != c.Result.Status && (r.Status != capture.Unfinished || finished[numberOf(c)]) {
			t.Errorf("the follower listed %+v wrongly or twice", r)
		}
		delete(unlisted, r.ID)
	}
}

func logSize(path string) int64 {
	if info, err := os.Stat(path); err == nil {
		return info.Size()
	}
	return 0
}

func TestParallelLargePayloadsLoseNothing(t *testing.T) {
	a := newAgent(t, capture.Pipe)
	stdin, argv := bytes.Repeat([]byte("日本語"), 200_000), a.wrapped(hook(t, "digest"))
	var all sync.WaitGroup
	for range writers {
		all.Go(func() {
			if got := a.start(argv).send(stdin).finish(); got != (outcome{Status: "exit status 0", Stdout: digest(stdin)}) {
				t.Errorf("the agent got %+v", got)
			}
		})
	}
	all.Wait()
	calls := a.calls()
	for _, c := range calls {
		if c.Result.Status != capture.Exited || !bytes.Equal(c.Stdin.Data, stdin) {
			t.Errorf("call %s has %d of %d bytes, and ended %+v", c.ID, len(c.Stdin.Data), c.Stdin.Size, c.Result)
		}
	}
	if t.Failed() || len(calls) != writers {
		t.Errorf("%d of %d calls are in the log; drops: %v", len(calls), writers, a.drops())
	}
}
