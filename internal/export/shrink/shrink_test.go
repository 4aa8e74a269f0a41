package shrink_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"hookcap/internal/export/shrink"
)

func holding(parts ...string) func([]byte) bool {
	return func(payload []byte) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !bytes.Contains(payload, []byte(part)) })
	}
}

// run shrinks, and holds every payload that is offered to the package's promises.
func run(t *testing.T, p shrink.Problem, fails func([]byte) bool) (result string, tests int) {
	t.Helper()
	seen := map[string]bool{}
	p.Test = func(payload []byte) (bool, error) {
		body := jsontext.Value(bytes.TrimLeft(payload, "\uFEFF \t\r\n"))
		if !utf8.Valid(payload) || !body.IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) || seen[string(payload)] {
			t.Fatalf("offered a payload that is broken or not new: %q", payload)
		}
		seen[string(payload)] = true
		return fails(payload), nil
	}
	small, err := shrink.JSON(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return string(small), len(seen)
}

func TestResults(t *testing.T) {
	for _, c := range []struct{ name, payload, needs, want string }{
		{"members", `{"a":1,"b":{"c":[1,2,"bad"],"d":null}}`, "bad", `{"b":["bad"]}`},
		{"characters", `{"a":"日本語の（テスト）\"です"}`, `）\"`, `{"a":"）\""}`},
		{"escapes stay as written", `{"a":"x\u65e5\/y"}`, `\u65e5\/`, `{"a":"\u65e5\/"}`},
		{"a surrogate pair stays whole", `{"a":"x\ud83d\ude00y"}`, `\ud83d`, `{"a":"\ud83d\ude00"}`},
		{"a lone surrogate", `{"a":"x\ud83dy"}`, `\ud83d`, `{"a":"\ud83d"}`},
		{"repeated names", `{"a":1,"b":0,"a":2}`, `"a":2`, `{"a":2}`},
		{"a BOM and a line end stay", "\uFEFF{\r\n\t\"a\": \"xbadx\"\r\n}\r\n", "bad", "\uFEFF{\"a\":\"bad\"}\r\n"},
		{"pinned", `{"event":"Stop","a":{"event":"xbad"}}`, "bad", `{"event":"Stop","a":{"event":"bad"}}`},
		{"depth", `{"a":` + strings.Repeat(`[`, 500) + `"bad"` + strings.Repeat(`]`, 500) + `}`, "bad", `{"a":["bad"]}`},
		{"a long name", `{"` + strings.Repeat("k", 500) + `bad":1}`, "bad", `{"bad":1}`},
		{"white space that matters", `{"a": 1, "b": 2}`, `"a": 1`, `{"a": 1, "b": 2}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got, _ := run(t, shrink.Problem{Payload: []byte(c.payload), Pinned: []string{"event"}}, holding(c.needs)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func bulky() []byte {
	var edits []string
	for i := range 500 {
		text := strings.Repeat("padding ", 25)
		if i == 321 {
			text += "needle" + text
		}
		edits = append(edits, fmt.Sprintf(`{"n":%d,"text":%q}`, i, text))
	}
	return []byte(`{"edits":[` + strings.Join(edits, ",") + `]}`)
}

func TestFewTests(t *testing.T) {
	const want = `{"edits":{"text":"needle"}}`
	for _, c := range []struct {
		name   string
		likely func([]byte) bool
		most   int
	}{
		{"no guess", nil, 100},
		{"a right guess", holding("needle"), 20},
		{"a guess that asks too much", holding("needle", "padding"), 100},
		{"a guess that asks too little", holding("e"), 100},
	} {
		if got, tests := run(t, shrink.Problem{Payload: bulky(), Likely: c.likely}, holding("needle")); got != want || tests > c.most {
			t.Errorf("%s: %s in %d tests, want %s in at most %d", c.name, got, tests, want, c.most)
		}
	}
}

func TestStoppingKeepsTheBest(t *testing.T) {
	errStop := errors.New("stop")
	for _, byContext := range []bool{false, true} {
		ctx, cancel := context.WithCancelCause(t.Context())
		var best []byte
		tests := 0
		got, err := shrink.JSON(ctx, shrink.Problem{Payload: bulky(), Test: func(payload []byte) (bool, error) {
			if tests++; tests == 8 && !byContext {
				return true, errStop
			} else if tests == 8 {
				cancel(errStop)
			}
			if holding("needle")(payload) {
				best = payload
			}
			return holding("needle")(payload), nil
		}})
		cancel(nil)
		if !errors.Is(err, errStop) || tests != 8 || best == nil || !bytes.Equal(got, best) {
			t.Errorf("by context %t: %d bytes after %d tests, error %v; want %d bytes after 8", byContext, len(got), tests, err, len(best))
		}
	}
}

func TestCheck(t *testing.T) {
	for payload, want := range map[string]string{
		"": "not JSON", `{"a":`: "not JSON", "{} {}": "text follows", "\"\xff\"": "not UTF-8", strings.Repeat("[", 1<<20): "nests more than 10000 levels",
	} {
		if err := shrink.Check([]byte(payload)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Check(%.20q) = %v, want %q", payload, err, want)
		}
	}
}

func TestListLeavesWhatIsNeeded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var items, needed []int
		for i, need := range rapid.SliceOf(rapid.Bool()).Draw(t, "needs") {
			if items = append(items, i); need {
				needed = append(needed, i)
			}
		}
		got := shrink.List(items, func(rest []int) bool {
			return !slices.ContainsFunc(needed, func(i int) bool { return !slices.Contains(rest, i) })
		}, func() bool { return false })
		if !slices.Equal(got, needed) {
			t.Fatalf("got %v, want %v", got, needed)
		}
	})
}

func FuzzJSON(f *testing.F) {
	f.Add([]byte(`{"a":["\ud83d\ude00\\u",{"b":-1e3}],"a":"）\""} `), `\"`)
	f.Fuzz(func(t *testing.T, payload []byte, needs string) {
		if shrink.Check(payload) != nil || !holding(needs)(payload) || len(payload) > 500 {
			return
		}
		if got, _ := run(t, shrink.Problem{Payload: payload}, holding(needs)); !strings.Contains(got, needs) || len(got) > len(payload) {
			t.Errorf("got %q", got)
		}
	})
}
