package history

import (
	"bytes"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/claude"
	"hookcap/internal/jsonstr"
)

// stamped makes payloads say when they were made, as those of some agents do.
func stamped(t *testing.T) {
	fields := claude.Agent.Facts().Fields
	fields.Time = "timestamp"
	t.Cleanup(func() { fields.Time = "" })
}

func hookCall(hook, command string, start, took time.Duration) *capture.Call {
	c := FromPayload(command+"/"+hook, fmt.Appendf(nil, `{"hook_event_name":"PreToolUse","timestamp":%d,"tool_name":"Bash","tool_input":{"command":%q}}`, start.Milliseconds(), command))
	c.Time, c.Command.Text, c.Command.Args = time.Unix(1, 0).Add(start), hook, []string{"sh", "-c", hook}
	c.Host, c.Result.Status, c.Result.Duration = claude.Agent.Facts().Name, capture.Exited, took
	return c
}

// However many hooks an action has, side by side or in turn, and with another session's action
// in between, it is visited once and whole. That holds when the same action comes again at once.
func TestActionsComeWhole(t *testing.T) {
	stamped(t)
	_ = flag.Set("rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		var calls []*capture.Call
		var want []string
		hooks, inTurn := rapid.IntRange(1, 40).Draw(t, "hooks"), rapid.Bool().Draw(t, "inTurn")
		for session := range 2 {
			var now time.Duration
			for n := range rapid.IntRange(1, 3).Draw(t, "actions") {
				began, ids := now, ""
				for hook := range hooks {
					start, took := began, time.Duration(rapid.IntRange(1, 3000).Draw(t, "took"))*time.Millisecond
					if inTurn {
						start = now
					}
					c := hookCall(fmt.Sprint(hook), fmt.Sprint("ls ", session), start, took)
					c.ID = fmt.Sprint(session, n, hook, ";")
					calls, ids, now = append(calls, c), ids+c.ID, max(now, start+took)
				}
				want = append(want, ids)
			}
		}
		slices.SortStableFunc(calls, func(a, b *capture.Call) int { return a.Time.Compare(b.Time) })
		var log bytes.Buffer
		for _, c := range calls {
			_ = capture.NewWriter(&log).WriteCall(c)
		}
		var got []string
		q := Query[string]{Source: &Source{stream: &log}, Examine: func(c *capture.Call, _ agent.Agent) *string { return &c.ID }, ByGroup: true}
		err := q.Each(func(id *string, group []*string) error {
			ids := ""
			for _, mate := range group {
				ids += *mate
			}
			if group == nil {
				ids = *id
			}
			got = append(got, ids)
			return nil
		})
		if slices.Sort(got); err != nil || !slices.Equal(got, want) {
			t.Fatal(err, cmp.Diff(want, got))
		}
	})
}

func TestChangedInputStaysInItsAction(t *testing.T) {
	stamped(t)
	first, second := hookCall("a", "ls", 0, time.Second), hookCall("b", "ls -l", time.Second, time.Second)
	if Together(first, second) {
		t.Error("two commands are one action")
	}
	first.Stdout.Data = []byte(`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","updatedInput":{"command":"ls -l"}}}`)
	if first.Stdout.Size = int64(len(first.Stdout.Data)); !Together(first, second) {
		t.Error("a hook that got the changed input is apart")
	}
}

func TestGrepFindsEitherFormOfALetter(t *testing.T) {
	forms := []string{"\u30ac\u30a4\u30c9.md", "\u30ab\u3099\u30a4\u30c8\u3099.md"}
	for i, form := range forms {
		if c := (&capture.Call{Stdin: capture.Stream{Data: []byte(form)}}); !mentions(c, forms[1-i]) || mentions(c, "\u30ab\u30a4\u30c8.md") {
			t.Errorf("searching %+q went wrong", form)
		}
	}
}

// Any text is found however JSON spells it.
func FuzzGrep(f *testing.F) {
	f.Add("掃除（一時）\n\"C:\\new\" 🎉")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		var ascii []byte
		for _, unit := range utf16.Encode([]rune(text)) {
			ascii = fmt.Appendf(ascii, `\u%04X`, unit)
		}
		for _, spelling := range [][]byte{[]byte(text), jsonstr.Quote(text), ascii, jsonstr.Quote(string(ascii))} {
			if c := (&capture.Call{Stdout: capture.Stream{Data: spelling}}); !mentions(c, text) || mentions(c, text+strings.Repeat("?", len(spelling)+1)) {
				t.Errorf("searching %q for %q went wrong", spelling, text)
			}
		}
	})
}

func TestOneActionInTwoWordings(t *testing.T) {
	worded := func(hook, event, command string) *question {
		q := newQuestion(hookCall(hook, "ls", time.Second, 0))
		q.event, q.payload = event, agent.Payload{Raw: fmt.Appendf(nil, `{"args":{"line":%q}}`, command), Fields: &agent.Fields{Session: "sessionId", Command: "args.line"}}
		return q
	}
	first := newQuestion(hookCall("a", "ls", 0, time.Second))
	if !first.joins(worded("b", "preToolUse", "ls")) {
		t.Error("one action is two")
	}
	if first.repeats(worded("a", "preToolUse", "ls")) {
		t.Error("one command under both wordings is taken for one hook that ran twice")
	}
	if first.joins(worded("b", "preToolUse", "pwd")) || first.joins(worded("b", "postToolUse", "ls")) {
		t.Error("two actions are one")
	}
}
