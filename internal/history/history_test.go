package history

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/claude"
)

func split(t testing.TB, file string) (payloads []string) {
	t.Helper()
	var s Source
	if err := s.readPayloads(strings.NewReader(file), 0, time.Time{}); err != nil {
		t.Fatal(err)
	}
	for _, c := range s.payloads {
		payloads = append(payloads, string(c.Stdin.Data))
	}
	return payloads
}

func TestPayloadFiles(t *testing.T) {
	const a, b = `{"hook_event_name":"Stop","x":"---"}`, `{"tool_name":"Bash"}`
	pretty := "{\n\t\"tool_name\": \"Bash\"\n}\n"
	for file, want := range map[string][]string{
		a:                                       {a},
		a + "\n":                                {a + "\n"},
		"\ufeff" + a + " \r\n\r\n" + b + "\r\n": {a + "\n", b + "\n"},
		a + "\r" + b + "\r":                     {a, b},
		a + ",\n" + b + "\n```\n":               {a, b + "\n"},
		a + b:                                   {a, b},
		"---\n" + a + "\n\n---\n" + b + "\n---\n": {a + "\n", b + "\n"},
		a + "---\n" + b + "---\n":                 {a, b},
		pretty + "--- \r\n" + pretty + pretty:     {pretty, pretty, pretty},
		`{"tool_name":"cut` + "\n" + b + "\n":     {`{"tool_name":"cut` + "\n", b + "\n"},
		"{\"prompt\":\"\x95\x5c\x5c\"}":           {"{\"prompt\":\"\x95\x5c\x5c\"}"},
	} {
		if got := split(t, file); !holdsPayloads([]byte(file)) || !slices.Equal(got, want) {
			t.Errorf("%q gave %q, want %q", file, got, want)
		}
	}
}

// No byte of a payload is lost or made up. What is left of an array or a code fence between payloads is no part of one.
func FuzzPayloadFile(f *testing.F) {
	f.Add("{\"a\":1}\n---\n{\"b\":[\n{}]}{\n{")
	f.Fuzz(func(t *testing.T, file string) {
		solid := func(text string) []byte {
			return slices.DeleteFunc([]byte(text), func(b byte) bool { return b >= 0x80 || bytes.IndexByte([]byte(" \t\r\n\v\f-,[]`json"), b) >= 0 })
		}
		if got := strings.Join(split(t, file), ""); !bytes.Equal(solid(got), solid(file)) {
			t.Errorf("%q became %q", file, got)
		}
	})
}

func TestParseSince(t *testing.T) {
	tokyo := time.FixedZone("JST", 9*3600)
	now := time.Date(2026, time.March, 10, 15, 0, 0, 0, tokyo)
	for text, want := range map[string]string{
		"90m": "2026-03-10 13:30:00", "3d": "2026-03-07 15:00:00", "14:30": "2026-03-10 14:30:00",
		"2026-01-31": "2026-01-31 00:00:00", "2026-01-31 08:15": "2026-01-31 08:15:00",
		"2026-01-31T00:00:00.5Z": "2026-01-31 09:00:00", "yesterday": "", "-5m": "", "10": "",
	} {
		got, err := ParseSince(text, now)
		if (err != nil) != (want == "") || err == nil && got.In(tokyo).Format(time.DateTime) != want {
			t.Errorf("%q gave %v, %v; want %q", text, got, err, want)
		}
	}
}

func TestHookName(t *testing.T) {
	for text, want := range map[string]string{
		`python3 "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.py --strict`: "guard.py",
		`powershell -File "C:\my tools\check.ps1"`:                      "check.ps1",
		`/usr/local/bin/guard --strict`:                                 "guard --strict",
		`"$CLAUDE_PROJECT_DIR/g.exe"`:                                   "g.exe",
		`'C:\bin\x.exe'`:                                                "x.exe",
		`"C:\Program Files\a b\g.exe" --say "no"`:                       `g.exe --say "no"`,
		`& 'C:\my tools\x.exe' -v`:                                      "x.exe -v",
		`"$D"/bin/'g'`:                                                  "g",
		`prettier --write *.js`:                                         "prettier --write *.js",
		"# Checks types\r\nnpx tsc":                                     "# Checks types ...",
	} {
		if got := HookName(capture.Command{Text: text}); got != want {
			t.Errorf("%s gave %q, want %q", text, got, want)
		}
	}
}

func TestUnclosedBracketsAreNotParsedOnceForEachLine(t *testing.T) {
	const lines = 100_000
	if parses := len(split(t, strings.Repeat(`{"prompt":[`+"\n", lines))); parses > lines/100 {
		t.Errorf("%d payloads from %d lines", parses, lines)
	}
}

func TestTogether(t *testing.T) {
	at := func(event, command string, second int64) *capture.Call {
		c := FromPayload("", claude.Agent.Facts().Sample(event, "", "/p"))
		c.Time, c.Command, c.Hook = time.Unix(second, 0), capture.Command{Text: command}, &capture.Definition{Line: int(second)}
		return c
	}
	stop := at("Stop", "a", 0)
	if !Together(stop, at("Stop", "b", 1)) {
		t.Error("two hooks of one Stop are apart")
	}
	if Together(stop, at("Stop", "a", 1)) || Together(stop, at("Stop", "b", 60)) || Together(stop, at("Setup", "b", 1)) {
		t.Error("two occurrences are together")
	}
	tool := at("PreToolUse", "a", 0)
	if !Together(tool, at("PreToolUse", "a", 4)) {
		t.Error("one tool call's hooks are apart")
	}
	if Together(tool, at("PreToolUse", "a", 0)) || Together(tool, at("PreToolUse", "b", 60)) {
		t.Error("a payload that was fed to a hook again counts as another hook's")
	}
}

func TestEachCallIsExaminedOnce(t *testing.T) {
	var log bytes.Buffer
	for _, id := range []string{"a", "b", "c"} {
		c := FromPayload(id, claude.Agent.Facts().Sample("PreToolUse", "", "/p"))
		c.Time, c.Command.Args, c.Result.Status = time.Unix(1, 0), []string{id}, capture.Exited
		if err := capture.NewWriter(&log).WriteCall(c); err != nil {
			t.Fatal(err)
		}
	}
	examined, visited := "", ""
	q := Query[string]{
		Source:  &Source{stream: &log},
		Examine: func(c *capture.Call, _ agent.Agent) *string { examined += c.ID; return &c.ID },
		Keep:    func(id *string) bool { return *id != "b" },
	}
	err := q.Each(func(id *string, group []*string) error {
		visited += fmt.Sprint(*id, len(group))
		return nil
	})
	if err != nil || examined != "abc" || visited != "a3c3" {
		t.Errorf("examined %q and visited %q, with error %v", examined, visited, err)
	}
}
