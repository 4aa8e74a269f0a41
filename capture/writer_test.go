package capture_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/text/encoding/charmap"

	"hookcap/capture"
)

func TestZerologsGlobalLevelChangesNothing(t *testing.T) {
	c := generator{rand.New(rand.NewPCG(5, 6))}.call(1)
	want := encode(t, c)
	defer zerolog.SetGlobalLevel(zerolog.GlobalLevel())
	zerolog.SetGlobalLevel(zerolog.Disabled)
	if got := encode(t, c); got != want {
		t.Errorf("got %.200q, want %.200q", got, want)
	}
}

func TestCallThatWouldNotComeBackIsRefused(t *testing.T) {
	long := simple("long", 0)
	long.Command.Text = strings.Repeat("x", 9<<20)
	var log strings.Builder
	w := capture.NewWriter(&log)
	for _, c := range []struct {
		call *capture.Call
		want string
	}{
		{simple("", 0), "no ID"}, {long, "limit"}, {simple("a", 0), ""}, {simple("a", 0), "written already"}, {simple("a", time.Second), ""},
	} {
		if err := w.WriteCall(c.call); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("call %q: %v, want %q", c.call.ID, err, c.want)
		}
	}
	wantCalls(t, log.String(), simple("a", 0), simple("a", time.Second))
}

func TestExportShowsWhatBefellIt(t *testing.T) {
	asCP437 := func(text string) string {
		text, _ = charmap.CodePage437.NewDecoder().String(text)
		return text
	}
	random := rand.New(rand.NewPCG(7, 8))
	for range 20 {
		c := simple("a", 0)
		c.Stdin.Data = []byte(strings.Repeat("x", random.IntN(40_000)) + "（テスト）" + strings.Repeat("x", random.IntN(40_000)))
		c.Stdin.Size = int64(len(c.Stdin.Data))
		var log strings.Builder
		if err := capture.NewWriter(&log).WritePart(c, capture.Part{Number: 1}); err != nil {
			t.Fatal(err)
		}
		whole := lines(log.String())
		for name, want := range map[string]struct {
			file             string
			altered, endLost bool
		}{
			"intact":         {file: log.String()},
			"cut":            {file: strings.Join(whole[:len(whole)-1], ""), endLost: true},
			"read as cp437":  {file: asCP437(log.String()), altered: true},
			"saved as ASCII": {file: strings.NewReplacer("（", "???", "）", "???").Replace(log.String()), altered: true},
			"one ? for each": {file: strings.NewReplacer("（", "?", "）", "?").Replace(log.String()), altered: true},
			"a line lost":    {file: strings.Join(slices.DeleteFunc(slices.Clone(whole), func(line string) bool { return strings.Contains(line, "（") }), "")},
		} {
			calls, _ := decode(t, want.file)
			again, _ := decode(t, rewritten(t, calls[0]))
			for _, got := range []*capture.Call{calls[0], again[0]} {
				if got.Altered != want.altered || got.EndLost != want.endLost {
					t.Fatalf("%s: Altered is %t and EndLost %t", name, got.Altered, got.EndLost)
				}
			}
		}
	}
}

func rewritten(t *testing.T, c *capture.Call) string {
	t.Helper()
	var log strings.Builder
	if err := capture.NewWriter(&log).WritePart(c, c.Part); err != nil {
		t.Fatal(err)
	}
	return log.String()
}
