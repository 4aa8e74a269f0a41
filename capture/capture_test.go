package capture_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"hookcap/capture"
)

var epoch = time.Date(2026, time.March, 1, 9, 0, 0, 0, time.UTC)

// generator makes calls with every field set to something awkward.
type generator struct{ *rand.Rand }

func (g generator) text(pieces int) string {
	alphabet := []string{"a", " ", "\"", "\\", "/", "\n", "\r", "\t", "\x00", "\x1b", "\x7f", "表", "😀", "\u2028", "\ufeff", "\ufffd", "\xff", "\xe8\xa1", "\xed\xa0\x80"}
	if g.IntN(3) > 0 {
		alphabet = alphabet[:len(alphabet)-3]
	}
	var text strings.Builder
	for range g.IntN(pieces) {
		text.WriteString(alphabet[g.IntN(len(alphabet))])
	}
	return text.String()
}

func (g generator) stream() capture.Stream {
	data := []byte(g.text([]int{1, 50, 80_000}[g.IntN(3)]))
	return capture.Stream{Data: data, Size: int64(len(data) + g.IntN(2)*1000), Kind: capture.Socket, Held: g.IntN(4) == 0}
}

func (g generator) duration() time.Duration { return time.Duration(g.IntN(1e7)) * time.Microsecond }

func (g generator) call(n int) *capture.Call {
	c := &capture.Call{
		ID: fmt.Sprintf("%016x", n), Time: epoch.Add(g.duration()), Host: "claude", Redacted: g.IntN(2) == 0,
		Command: capture.Command{Text: g.text(9), Args: []string{g.text(9), g.text(9)}},
		Context: capture.Context{
			Dir: g.text(9), Project: g.text(9), OS: "windows", PID: g.IntN(9999), CodePage: 932, ConsoleCodePage: 65001,
			HostVersion: g.text(9), HookcapVersion: "1.2.3",
			Env: map[string]string{"PATH": g.text(9), "LANG": g.text(9)}, EnvNames: []string{"A" + g.text(9), "B"},
		},
		Stdin: g.stream(), Stdout: g.stream(), Stderr: g.stream(),
		Result: []capture.Result{
			{Status: capture.Exited, ExitCode: int(g.Int32()), StdinClosed: true, StdinClosedAfter: g.duration()},
			{Status: capture.Signaled, Signal: "SIGKILL", Interrupted: "SIGTERM", StdinUnread: g.Int64N(99)},
			{Status: capture.NotStarted, Error: g.text(9), StdinClosed: true},
			{Status: capture.Unfinished},
		}[g.IntN(4)],
	}
	if c.Result.Duration = g.duration(); g.IntN(2) == 0 {
		c.Hook = &capture.Definition{File: g.text(9), Line: g.IntN(99), Scope: "user", Event: "Stop", Matcher: g.text(9), Timeout: g.duration(), Shell: "bash", OnFailure: "block", Async: true}
	}
	if g.IntN(2) == 0 {
		c.World = &capture.World{
			Home: g.text(9), Commit: g.text(9), TranscriptSize: g.Int64N(4) - 1, NoTranscript: true, EnvSums: "00ff1234",
			Scripts: []capture.File{{Path: g.text(9), Sum: g.text(9)}, {}}, Interpreter: capture.File{Path: g.text(3), Sum: g.text(3)},
		}
	}
	return c
}

func encode(t testing.TB, calls ...*capture.Call) string {
	t.Helper()
	var log strings.Builder
	for _, c := range calls {
		if err := capture.NewWriter(&log).WriteCall(c); err != nil {
			t.Fatal(err)
		}
	}
	return log.String()
}

func drain(t testing.TB, r *capture.Reader) (calls []*capture.Call, damage []*capture.LineError) {
	t.Helper()
	for {
		c, err := r.Next()
		bad, damaged := errors.AsType[*capture.LineError](err)
		switch {
		case damaged:
			damage = append(damage, bad)
		case errors.Is(err, io.EOF):
			return calls, damage
		case err != nil:
			t.Fatalf("an error that is not a LineError: %v", err)
		default:
			calls = append(calls, c)
		}
	}
}

func decode(t testing.TB, log string) ([]*capture.Call, []*capture.LineError) {
	t.Helper()
	return drain(t, capture.NewReader(strings.NewReader(log)))
}

func wantCalls(t *testing.T, log string, want ...*capture.Call) {
	t.Helper()
	got, damage := decode(t, log)
	if diff := cmp.Diff(want, got, cmp.Comparer(bytes.Equal)); diff != "" || damage != nil {
		t.Fatalf("damage %v, difference:\n%.2000s", damage, diff)
	}
}

func simple(id string, at time.Duration) *capture.Call {
	return &capture.Call{
		ID: id, Time: epoch.Add(at), Command: capture.Command{Args: []string{"hook"}},
		Stdin: capture.Stream{Data: []byte("in"), Size: 2}, Result: capture.Result{Status: capture.Exited},
	}
}

func lines(log string) []string { return slices.Collect(strings.Lines(log)) }

func TestCallsComeBackBitForBit(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	for n := range 150 {
		c := g.call(n)
		log := encode(t, c)
		wantCalls(t, log, c)
		for _, line := range lines(log) {
			if !json.Valid([]byte(line)) || strings.ToValidUTF8(line, "") != line {
				t.Fatalf("not JSON in UTF-8: %.200q", line)
			}
		}
	}
}

func TestInterleavedAndRepeatedLines(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(3, 4))}
	var pending [][]string
	byID, log := map[string]*capture.Call{}, ""
	for n := range 20 {
		c := g.call(n)
		byID[c.ID], pending = c, append(pending, lines(encode(t, c)))
	}
	var want []*capture.Call
	for len(pending) > 0 {
		i := g.IntN(len(pending))
		if line := pending[i][0]; strings.Contains(line[:50], `"start"`) {
			want = append(want, byID[strings.Split(line, `"`)[5]])
		}
		log += strings.Repeat(pending[i][0], 1+g.IntN(2))
		if pending[i] = pending[i][1:]; len(pending[i]) == 0 {
			pending = slices.Delete(pending, i, i+1)
		}
	}
	wantCalls(t, log+log, want...)
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	a, b := simple("a", 0), simple("b", 1)
	log := encode(t, a, b)
	for name, saved := range map[string]string{
		"CRLF":             strings.ReplaceAll(log, "\n", "\r\n"),
		"BOM":              "\ufeff" + log,
		"joined with BOMs": "\ufeff" + encode(t, a) + "\ufeff" + encode(t, b),
		"blank lines":      "\n" + strings.ReplaceAll(log, "\n", "\n \t\n"),
		"indented":         strings.ReplaceAll(log, `{"v"`, "\t"+`{"v"`),
		"no final newline": strings.TrimSuffix(log, "\n"),
		"spaced by a tool": strings.NewReplacer(`,"`, `, "`, `":`, `": `).Replace(log),
		"unknown fields":   strings.ReplaceAll(log, `{"v":1,`, `{"later":[{"v":9}],"v":1,`),
		"unknown lines":    `{"v":1,"id":"z","type":"later"}` + "\n" + log,
	} {
		t.Run(name, func(t *testing.T) { wantCalls(t, saved, a, b) })
	}
	if got, _ := drain(t, capture.NewReader(iotest.OneByteReader(strings.NewReader(log)))); len(got) != 2 {
		t.Errorf("%d calls when read a byte at a time", len(got))
	}
}

func TestTextStaysReadable(t *testing.T) {
	c := simple("a", 0)
	c.Stdin.Data = []byte("x" + strings.Repeat("日本語", 30_000))
	if log := encode(t, c); strings.Contains(log, "base64") || len(lines(log)) < 5 {
		t.Error("a long text was not cut between characters")
	}
}

func TestMissingLineCostsOnlyItself(t *testing.T) {
	whole := lines(encode(t, simple("a", 0)))
	for i, check := range []func(*capture.Call) bool{
		func(c *capture.Call) bool {
			return c.StartLost && string(c.Stdin.Data) == "in" && c.Result.Status == capture.Exited
		},
		func(c *capture.Call) bool { return !c.Stdin.Whole() && c.Stdin.Size == 2 },
		func(c *capture.Call) bool { return c.Result.Status == capture.Unfinished && c.Stdin.Whole() },
	} {
		torn := slices.Clone(whole)
		torn[i] = torn[i][:len(torn[i])-5] + "\n"
		calls, damage := decode(t, strings.Join(torn, "")+encode(t, simple("b", 1)))
		if len(calls) != 2 || !check(calls[0]) || len(damage) != 1 || damage[0].Line != i+1 {
			t.Errorf("line %d torn: calls %+v, damage %v", i+1, calls, damage)
		}
	}
}

func TestBadLinesAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		`{"v":2,"id":"a","type":"start","time":[]}`: "newer hookcap",
		`hello`:                                                        "not a line of a capture",
		`> {"v":1,"id":"a","type":"end"}`:                              "quoted",
		`"{\"v\":1,\"id\":\"a\"}"`:                                     "quoted",
		`{“v”:1,“id”:“a”}`:                                             "quoted",
		`{"name":"x"}`:                                                 "not a line of a capture",
		`{"v":1,"id":"a","type":"end","exit_code":"2"}`:                "exit_code",
		`{"v":1,"id":"a","type":"data","stream":"other"}`:              "stream",
		`{"v":1,"id":"a","type":"data","stream":"stdin","offset":-1}`:  "offset",
		`{"v":1,"id":"a","type":"data","stream":"stdin","base64":"!"}`: "base64",
		`{"v":1,"id":"a","type":"data","stream":"stdin","text":"` + "\x95\x5c" + `"}`: "UTF-8",
		`{"v":1,"id":"a","type":"end","x":` + strings.Repeat("[", 1<<20):              "depth",
	} {
		calls, damage := decode(t, line+"\n"+encode(t, simple("b", 0)))
		if len(calls) != 1 || len(damage) != 1 || !strings.Contains(damage[0].Error(), want) || len(damage[0].Error()) > 200 {
			t.Errorf("%.60q: %d calls, damage %.300v; want %q", line, len(calls), damage, want)
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestOversizedLineTakesBoundedMemory(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	calls, damage := drain(t, capture.NewReader(io.MultiReader(io.LimitReader(endless('['), 300<<20), strings.NewReader("\n"+encode(t, simple("a", 0))))))
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; len(calls) != 1 || len(damage) != 1 || !strings.Contains(damage[0].Error(), "8 MiB") || used > 64<<20 {
		t.Errorf("%d calls, damage %v, %d bytes allocated", len(calls), damage, used)
	}
}

func TestOpenCallsDoNotHoldUpALongLog(t *testing.T) {
	const many = 5000
	killed, slow := lines(encode(t, simple("killed", 0))), lines(encode(t, simple("slow", time.Hour)))
	var log strings.Builder
	log.WriteString(killed[0] + slow[0])
	for n := range many {
		log.WriteString(encode(t, simple(fmt.Sprint(n), time.Hour+time.Duration(n))))
	}
	log.WriteString(slow[1] + slow[2])
	in := strings.NewReader(log.String())
	r := capture.NewReader(in)
	if first, _ := r.Next(); first.ID != "killed" || first.Result.Status != capture.Unfinished || in.Len() == 0 {
		t.Errorf("first came %s, %s, with %d bytes to go", first.ID, first.Result.Status, in.Len())
	}
	if rest, _ := drain(t, r); len(rest) != many+1 || rest[many].ID != "slow" || rest[many].Result.Status != capture.Exited {
		t.Errorf("then came %d calls, the last %+v", len(rest), rest[len(rest)-1])
	}
}

func TestFollow(t *testing.T) {
	var log bytes.Buffer
	r, dead := capture.NewReader(&log), map[string]bool{}
	r.Follow(func(c *capture.Call) bool { return dead[c.ID] })
	step := func(more, want string) {
		t.Helper()
		log.WriteString(more)
		calls, damage := drain(t, r)
		var got []string
		for _, c := range calls {
			got = append(got, c.ID+" "+string(c.Result.Status))
		}
		if strings.Join(got, ", ") != want || damage != nil {
			t.Fatalf("got %q and damage %v, want %q", got, damage, want)
		}
	}
	a, b, c := lines(encode(t, simple("a", 0))), lines(encode(t, simple("b", 1))), encode(t, simple("c", 2))
	step(a[0]+b[0]+c[:len(c)-9], "")
	step(c[len(c)-9:], "c exited")
	dead["a"], dead["b"] = true, true
	step("", "") // a had written its end just before it went
	step(a[1]+a[2], "a exited, b unfinished")
}

// Any input gives calls and LineErrors only, and what it gives can be written and read again.
func FuzzReader(f *testing.F) {
	g := generator{rand.New(rand.NewPCG(5, 6))}
	for n := range 30 {
		if log := encode(f, g.call(n)); len(log) < 4000 {
			f.Add(log)
		}
	}
	f.Fuzz(func(t *testing.T, log string) {
		calls, _ := decode(t, log)
		again, damage := decode(t, encode(t, calls...))
		if len(again) != len(calls) || damage != nil {
			t.Fatalf("%d calls became %d, with damage %v", len(calls), len(again), damage)
		}
		for i, c := range calls {
			if !bytes.Equal(c.Stdin.Data, again[i].Stdin.Data) || c.Result.Status != again[i].Result.Status {
				t.Fatalf("%+v became %+v", c, again[i])
			}
		}
	})
}

func FuzzChunk(f *testing.F) {
	f.Add([]byte("表\"\xed\xa0\x80"))
	f.Add([]byte("\xe0\x80\x80"))
	f.Add([]byte("\x00한😀\\"))
	f.Fuzz(func(t *testing.T, data []byte) {
		c := simple("a", 0)
		c.Stdin = capture.Stream{Data: data, Size: int64(len(data))}
		log := encode(t, c)
		if wantCalls(t, log, c); strings.Contains(log, `,"base64":`) == utf8.Valid(data) {
			t.Errorf("%q was written as %s", data, log)
		}
	})
}
