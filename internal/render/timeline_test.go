package render

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookcap/internal/diagnose"
	"hookcap/internal/history"
)

func addPrompt(t *testing.T, page *Timeline, n, size int) {
	t.Helper()
	call := history.FromPayload(fmt.Sprint(n), fmt.Appendf(nil, `{"prompt":"%s"}`, strings.Repeat("あ", size/3)))
	if err := page.Add([]Shown{{Analysis: diagnose.Analyze(call)}}, ""); err != nil {
		t.Fatal(err)
	}
}

func TestTimelineCutsOlderTextFirst(t *testing.T) {
	var page Timeline
	const size = 60 << 10
	for n := range fullBytes/size + 2 {
		addPrompt(t, &page, n, size)
	}
	data, _ := page.Changes(0)
	texts := gjson.GetBytes(data, "actions.#.calls.0.streams.0.text").Array()
	if oldest, latest := texts[0].Str, texts[len(texts)-1].Str; !strings.HasSuffix(oldest, "あ\x0052 KiB") || !strings.HasSuffix(latest, `あ"}`) {
		t.Errorf("the oldest payload ends in %q, and the latest in %q", oldest[len(oldest)-12:], latest[len(latest)-12:])
	}
}

func TestTimelineCountsWhatItDrops(t *testing.T) {
	var page Timeline
	for n := range pageCalls + 3 {
		addPrompt(t, &page, n, 0)
	}
	data, next := page.Changes(0)
	if got := gjson.GetBytes(data, "[about.dropped,actions.0.calls.0.id]").Raw; got != `[3,"3"]` {
		t.Errorf("the calls dropped and the first one kept are %s", got)
	}
	if data, _ = page.Changes(next); data != nil {
		t.Errorf("nothing has changed, but it gave %.100s", data)
	}
	addPrompt(t, &page, 7, 3)
	data, _ = page.Changes(next)
	if held, dropped := page.Calls(); held != pageCalls || dropped != 3 || gjson.GetBytes(data, "actions.#.subject").Raw != `["あ"]` {
		t.Errorf("after one action was replaced, it holds %d calls, has dropped %d, and gives %.300s", held, dropped, data)
	}
}
