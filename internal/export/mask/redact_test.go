package mask_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"hookcap/capture"
	"hookcap/internal/agent/agents"
	"hookcap/internal/export/mask"
	"hookcap/internal/testkit/sandbox"
)

func stream(text string) capture.Stream {
	return capture.Stream{Data: []byte(text), Size: int64(len(text)), Kind: capture.Pipe}
}

func maskStdin(payload string, keep ...string) string {
	return string(mask.New(keep...).Call(&capture.Call{Stdin: stream(payload)}).Stdin.Data)
}

func TestPayloads(t *testing.T) {
	for _, c := range []struct{ name, payload, want string }{
		{"structure", `{"hook_event_name":"PreToolUse","tool_name":"mcp__db__query","permission_mode":"plan","stop_hook_active":true,"model":null}`, ""},
		{"a value outside the fixed set", `{"permission_mode":"hunter"}`, `{"permission_mode":"xxxxxx"}`},
		{"a tool's name in a tool's input", `{"tool_input":{"tool_name":"acme"}}`, `{"tool_input":{"tool_name":"xxxx"}}`},
		{"text", `{"prompt":"Fix a/b, it's 42!"}`, `{"prompt":"xxx xxxx xxxx xxx"}`},
		{"layout", "\uFEFF{\r\n\t\"prompt\" : \"a\"\r\n}\r\n", "\uFEFF{\r\n\t\"prompt\" : \"x\"\r\n}\r\n"},
		{"escapes", `{"prompt":"a\n\"\\\/\u0041\u65e5\ud83d\ude00\u001b\udc80"}`, `{"prompt":"x\n\"\\\/\u0078\u4e00\ud83d\ude80\u0001\ude80"}`},
		{"names stay apart", `{"tool_input":{"ann":1,"bob":0,"ann":true,"住所":0,"氏名":0}}`, `{"tool_input":{"xxx":1,"axx":0,"xxx":true,"一一":0,"乀一":0}}`},
		{"numbers", `{"tool_input":{"data":[4111222233334444,-0.25,6.02E23,NaN],"timeout":5000},"duration_ms":279}`,
			`{"tool_input":{"data":[1000000000000000,-0.00,1.00E00,NaN],"timeout":5000},"duration_ms":279}`},
		{"JSON in a string", `{"tool_response":"{\"pin\": 4711, \"text\":\"a\\nb\\u65e5\"}"}`, `{"tool_response":"{\"xxx\": 1000, \"text\":\"x\\nx\\u4e00\"}"}`},
		{"paths", `{"cwd":"/home/ann/shop","tool_input":{"file_path":"/home/ann/bank/.env"}}`, `{"cwd":"/home/xxx/xxxx","tool_input":{"file_path":"/home/xxx/axxx/.env"}}`},
		{"Windows paths", `{"cwd":"C:\\Users\\tom\\new.py"}`, `{"cwd":"C:\\Users\\xxx\\axx.py"}`},
		{"a user named like a program", `{"cwd":"/home/node/bin"}`, `{"cwd":"/home/xxxx/bin"}`},
		{"cut in a string", `{"prompt":"secret\u65`, `{"prompt":"xxxxxx\xxx`},
		{"cut in a character", "{\"prompt\":\"éééééé\xe8\xaa", "{\"prompt\":\"ÀÀÀÀÀÀ\xf0\x9f"},
		{"a quote too many", `{"prompt":"say "secret" 007 now"}`, `{"prompt":"xxx "xxxxxx" xxx xxx"}`},
		{"a bad escape and a raw newline", "{\"prompt\":\"a\\d\nb\"}", "{\"prompt\":\"x\\x\nx\"}"},
		{"no JSON", "my secret]\n", "xx xxxxxx]\n"},
		{"UTF-16", "\xff\xfe{\x00\"\x00i\x00d\x00\"\x00:\x00\"\x00k\x00\"\x00}\x00", "\xff\xfe{\x00\"\x00i\x00d\x00\"\x00:\x00\"\x00x\x00\"\x00}\x00"},
		{"cp932", "{\"reason\":\"\x82\xb1\x82\xea\x82\xcd\x95\\n\x83\x65\"}", "{\"reason\":\"\x82\xa0\x82\xa0\x82\xa0\x83\\n\x82\xa0\"}"},
	} {
		if c.want == "" {
			c.want = c.payload
		}
		if got := maskStdin(c.payload); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}

func TestKeep(t *testing.T) {
	const payload = `{"cwd":"/home/ann","tool_input":{"command":"farm;rm -rf ann\nrm","edits":[{"own":"a"},{"own":"b"}],"token":"abc"}}`
	for keep, want := range map[string]string{
		"rm -rf":                  `"xxxx;rm -rf xxx\nxx"`,
		"rm":                      `"xxxx;rm xxx xxx\nrm"`,
		"ann\nrm":                 `"xxxxxxx xxx ann\nrm"`,
		"tool_input.command":      `"farm;rm -rf xxx\nrm"`,
		"tool_input.edits[1].own": `[{"axx":"x"},{"own":"b"}]`,
		"tool_input.edits[*].own": `[{"own":"a"},{"own":"b"}]`,
		"tool_input.edits.own":    `[{"own":"a"},{"own":"b"}]`,
		"tool_input":              `"token":"xxx"`,
		"hook.stdin":              `{"cwd":"/home/xxx","tool_input":{"command":"farm;`,
	} {
		if got := maskStdin(payload, keep); !strings.Contains(got, want) {
			t.Errorf("--keep %q gives %s, which lacks %s", keep, got, want)
		}
	}
	r := mask.New("rm", "absent")
	r.Call(&capture.Call{Stdin: stream(payload)})
	if s := r.Summary(); !slices.Equal(s.Granted, []string{"rm"}) || !slices.Equal(s.Unused, []string{"absent"}) || s.Masked[0].Name != "tool_input.command" {
		t.Errorf("summary %+v", s)
	}
}

func TestMessagesAndCommands(t *testing.T) {
	c := mask.New().Call(&capture.Call{
		Command: capture.Command{Text: `TOKEN=$1 python3 "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.py --password '(*!#)' 2>/dev/null`},
		Context: capture.Context{Env: map[string]string{"LANG": "ja_JP.UTF-8", "TZ": "Asia/Tokyo", "PYTHONIOENCODING": "cp932:surrogateescape"}, EnvNames: []string{"ACME_KEY", "HOME"}},
		Hook:    &capture.Definition{Matcher: "Edit|Bash|mcp__acme__.*"},
		Stderr: stream("Traceback (most recent call last):\r\n  File \"C:\\Users\\bo\\guard.py\", line 12, in <module>\n" +
			"    salary = json.load(sys.stdin)\nacme.PolicyError: pin 123456 'toolInput' 'wage'\n\x1b[31msh: 1: jq: not found\x1b[0m"),
	})
	for _, pair := range [][2]string{
		{c.Command.Text, `xxxxx=$x python3 "$CLAUDE_PROJECT_DIR"/.claude/hooks/axxxx.py --xxxxxxxx 'xxxxx' 2>/dev/null`},
		{c.Hook.Matcher, "Edit|Bash|mcp__xxxxxx.*"},
		{c.Context.Env["LANG"] + c.Context.Env["TZ"] + c.Context.Env["PYTHONIOENCODING"], "ja_JP.UTF-8xxxx/cxxxxcp932:surrogateescape"},
		{strings.Join(c.Context.EnvNames, " "), "HOME axxxxxxx"},
		{string(c.Stderr.Data), "Traceback (most recent call last):\r\n  File \"C:\\Users\\xx\\axxxx.py\", line 12, in <module>\n" +
			"    xxxxxx = json.load(sys.stdin)\nxxxx.PolicyError: xxx xxxxxx 'toolInput' 'xxxx'\n\x1b[31msh: 1: jq: not found\x1b[0m"},
	} {
		if pair[0] != pair[1] {
			t.Errorf("\n got %q\nwant %q", pair[0], pair[1])
		}
	}
}

func TestRealPayloadsKeepTheirShape(t *testing.T) {
	files, _ := filepath.Glob(sandbox.Repo(t, "testdata", "hosts", "*", "payloads", "*.json"))
	deeper, _ := filepath.Glob(sandbox.Repo(t, "testdata", "hosts", "*", "payloads", "*", "*.json"))
	if files = append(files, deeper...); len(deeper) == 0 {
		t.Fatal("no payloads")
	}
	for _, file := range files {
		payload, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		masked := []byte(maskStdin(string(payload)))
		was, is := agents.Sender(payload).Payload(payload), agents.Sender(masked).Payload(masked)
		if !jsontext.Value(masked).IsValid() || is.Event() != was.Event() || is.Tool() != was.Tool() || is.Get(is.Fields.Time) != was.Get(was.Fields.Time) || agents.Sender(masked) != agents.Sender(payload) {
			t.Errorf("%s became %s", file, masked)
		}
		before, after := jsontext.NewDecoder(strings.NewReader(string(payload))), jsontext.NewDecoder(strings.NewReader(string(masked)))
		for _, err := before.ReadToken(); err == nil; _, err = before.ReadToken() {
			_, _ = after.ReadToken() // it is valid
			if path := before.StackPointer(); (before.StackDepth() == 1 || string(path.Parent()) == "/"+was.Fields.Input && !strings.Contains(file, "mcp_")) && path != after.StackPointer() {
				t.Errorf("%s: the agent's own member %s is masked", filepath.Base(file), path)
			}
		}
	}
}

func TestTheCallIsLeftAlone(t *testing.T) {
	c, same := plantedCall(func() string { return "private" }), plantedCall(func() string { return "private" })
	if masked := mask.New().Call(c); !masked.Redacted || !reflect.DeepEqual(c, same) {
		t.Errorf("Redacted is %t, and the original is now %+v", masked.Redacted, c)
	}
}

func TestAdvise(t *testing.T) {
	c := &capture.Call{Stdin: stream(`{"cwd":"/a","tool_input":{"command":"cd x\nrm -rf build; a b c d e f g"}}`), Stderr: stream("oh no")}
	for needs, want := range map[string][]string{
		"rm -rf":        {"rm", "rf"},
		"a b c d e f g": {"tool_input.command"},
		"not there":     nil,
	} {
		got := mask.Advise(c, nil, 100, func(masked *capture.Call) bool { return strings.Contains(string(masked.Stdin.Data), needs) })
		if !slices.Equal(got, want) {
			t.Errorf("for %q: %q, want %q", needs, got, want)
		}
	}
}

func FuzzStream(f *testing.F) {
	for _, seed := range []string{`{"a":["）\\n",1e5,"{\"b\":\"\\u65e5\"}"],"a":tru}]]`, "\xff\xfe{\x00", "\x95\\\"", "x.Error: \x1b[1m /home/a", `"\ud83d\`} {
		f.Add([]byte(seed), "a")
	}
	f.Fuzz(func(t *testing.T, data []byte, keep string) {
		s := stream(string(data))
		c := mask.New(keep).Call(&capture.Call{Stdin: s, Stderr: s, Command: capture.Command{Text: string(data)}})
		if len(data) > 1 && (data[1] == 0 || data[0] >= 0xfe) { // UTF-16
			return
		}
		if len(c.Stdin.Data) != len(data) || len(c.Stderr.Data) != len(data) || !c.Stdin.Whole() {
			t.Fatalf("the size has changed: %q, %q", c.Stdin.Data, c.Stderr.Data)
		}
		valid := func(text []byte) bool { return jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true)) }
		if valid(c.Stdin.Data) != valid(data) {
			t.Fatalf("valid JSON: %t, but masked as %q: %t", valid(data), c.Stdin.Data, !valid(data))
		}
	})
}

func BenchmarkCall(b *testing.B) {
	payload := `{"tool_input":{"content":"` + strings.Repeat(`// 設定を読み込む（省略可）\nconst config = load(\"a.json\");\n`, 15_000) + `"}}`
	b.SetBytes(int64(len(payload)))
	for b.Loop() {
		maskStdin(payload)
	}
}

func TestOnlyRealErrorTypesAreKept(t *testing.T) {
	for text, keptOnStderr := range map[string]bool{
		"FalconError happens for customer Tanaka": false,
		"notes\nFalconError\n":                    false,
		"FalconError: no":                         true,
		"    raise e\r\nacme.FalconError\r\n":     true,
		"FalconError [ERR_X]: no":                 true,
	} {
		c := mask.New().Call(&capture.Call{Stdout: stream(text), Stderr: stream(text)})
		if strings.Contains(string(c.Stdout.Data), "Falcon") || strings.Contains(string(c.Stderr.Data), "Falcon") != keptOnStderr {
			t.Errorf("%q became %q on stdout and %q on stderr", text, c.Stdout.Data, c.Stderr.Data)
		}
	}
}

func TestARepeatedCommandIsMaskedForEachCallsOwnNames(t *testing.T) {
	r := mask.New("hook.command")
	command := func(user string) string {
		return r.Call(&capture.Call{Command: capture.Command{Text: "notify alice"}, Context: capture.Context{Env: map[string]string{"PATH": "/home/" + user + "/bin"}}}).Command.Text
	}
	if others, own := command("robert"), command("alice"); others != "notify alice" || strings.Contains(own, "alice") {
		t.Errorf("the command is %q in another user's call, and %q in her own", others, own)
	}
}
