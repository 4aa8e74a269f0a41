package codepage_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"

	"hookcap/internal/codepage"
	"hookcap/internal/phrase"
)

func TestParse(t *testing.T) {
	for number, names := range map[int][]string{
		932:  {"932", "CP932", "cp-932", "sjis", "Shift_JIS", "shift-jis", "Windows-31J", "ms932", " cp932 "},
		936:  {"936", "GBK", "gb2312"},
		950:  {"cp950", "Big5", "big-5"},
		949:  {"949", "EUC-KR", "uhc"},
		1252: {"1252", "windows-1252", "latin-1"},
	} {
		want, _ := codepage.ByNumber(number)
		for _, name := range names {
			if page, err := codepage.Parse(name); err != nil || page != want || page.Number != number {
				t.Errorf("Parse(%q) = %v, %v", name, page, err)
			}
		}
	}
	for _, name := range []string{"", "cp", "437", "utf-8", "euc-jp"} {
		_, err := codepage.Parse(name)
		for _, page := range codepage.All() {
			if err == nil || !strings.Contains(err.Error(), page.String()) {
				t.Errorf("Parse(%q) = %v, which does not offer %v", name, err, page)
			}
		}
	}
	if page, ok := codepage.ByNumber(65001); ok {
		t.Errorf("ByNumber(65001) = %v", page)
	}
}

type damage = codepage.Damage

func checkDamage(t *testing.T, input string, got, want damage) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(damage{})); diff != "" {
		t.Errorf("%.80q (-want +got):\n%s", input, diff)
	}
}

func TestAnalyze(t *testing.T) {
	long := strings.Repeat("a", 100)
	for payload, want := range map[string]damage{
		``:                              {},
		`{"a":"\uff09\"x"}`:             {},
		`{"a":"）x"}`:                    {Kind: codepage.Garbled, Offset: 6, Path: "a", Sent: "）x", Seen: "\ufffdｼ悦"},
		`{"a":{"b":"）\"x"}}`:            {Kind: codepage.ParseError, Offset: 14, Path: "a.b", Sent: `）"x`, Seen: "\ufffdｼ噂", Swallowed: 1},
		`["）\\d"]`:                      {Kind: codepage.ParseError, Offset: 5, Path: "[0]", Sent: `）\d`, Seen: "\ufffdｼ噂\\d", Swallowed: 1},
		`"）\\"`:                         {Kind: codepage.ParseError, Offset: 4, Sent: `）\`, Seen: "\ufffdｼ噂\"", Swallowed: 1},
		`{"a":[[],{"b c":"）\\n"}]}`:     {Kind: codepage.EscapeLost, Offset: 20, Path: `a[1]["b c"]`, Sent: `）\n`, Seen: "\ufffdｼ噂\n", Swallowed: 1},
		`{"a":"）\n","b":"）\""}`:         {Kind: codepage.ParseError, Offset: 21, Path: "b", Sent: `）"`, Seen: "\ufffdｼ噂", Swallowed: 2},
		`{"\u001b":{"）\n":1}}`:          {Kind: codepage.EscapeLost, Offset: 15, Path: `["\x1b"]["）\n"]`, Sent: "）\n", Seen: "\ufffdｼ噂n", Swallowed: 1},
		`"` + long + `）\n` + long + `"`: {Kind: codepage.EscapeLost, Offset: 104, Sent: "..." + long[:45] + "）\n" + long[:47] + "...", Seen: "..." + long[:45] + "\ufffdｼ噂n" + long[:47] + "...", Swallowed: 1},

		// The page is blamed for a parse error only if it causes one.
		`{"a":"）\nx`:  {Kind: codepage.EscapeLost, Offset: 9, Path: "a", Sent: "）\nx", Seen: "\ufffdｼ噂nx", Swallowed: 1},
		`{"a":"）\"xy`: {Kind: codepage.ParseError, Offset: 9, Path: "a", Sent: `）"xy`, Seen: "\ufffdｼ噂", Swallowed: 1},
		`x ）\"`:       {Kind: codepage.Garbled, Offset: 2, Sent: `x ）\"`, Seen: "x \ufffdｼ噂\"", Swallowed: 1},
	} {
		want.Page = codepage.CP932
		checkDamage(t, payload, codepage.Analyze(codepage.CP932, []byte(payload)), want)
	}
}

func TestDeepNesting(t *testing.T) {
	const depth = 5000 // more than Python reads
	d := codepage.Analyze(codepage.CP932, []byte(strings.Repeat("[", depth)+`"）\""`+strings.Repeat("]", depth)))
	if d.Kind != codepage.ParseError || d.Path != strings.Repeat("[0]", 32)+"..." {
		t.Errorf("got %v at %s", d.Kind, d.Where())
	}
}

func TestAnalyzeOutput(t *testing.T) {
	for output, want := range map[string]damage{
		"{\"r\":\"\x95\x5c\x8e\xa6\"}": {Kind: codepage.ParseError, Offset: 7, Path: "r", Sent: "表示", Seen: "\ufffd\\\ufffd\ufffd", Swallowed: 1},
		"{\"r\":\"\x95\x5c\"}\r\n":     {Kind: codepage.ParseError, Offset: 7, Path: "r", Sent: "表", Seen: "\ufffd\"}\r\n", Swallowed: 1},
		"{\"r\":\"\x83\x5cn\"}":        {Kind: codepage.EscapeAdded, Offset: 7, Path: "r", Sent: "ソn", Seen: "\ufffd\n", Swallowed: 1},
		"{\"r\":\"\x82\xa0\"}":         {Kind: codepage.Garbled, Offset: 6, Path: "r", Sent: "あ", Seen: "\ufffd\ufffd"},
		"ng: \x95\x5c":                 {Kind: codepage.Garbled, Offset: 4, Sent: "ng: 表", Seen: "ng: \ufffd\\", Swallowed: 1},
	} {
		want.Page, want.Direction = codepage.CP932, codepage.Output
		got, _ := codepage.AnalyzeOutput(codepage.CP932, []byte(output))
		checkDamage(t, output, got, want)
	}
	for _, output := range []string{"", "plain", "表示", "表示"[:5], "\xff\xfe{\x00}\x00"} {
		if d, ok := codepage.AnalyzeOutput(codepage.CP932, []byte(output)); ok {
			t.Errorf("%q was taken for %v", output, d.Page)
		}
	}
}

func TestOutputPageIsRecognised(t *testing.T) {
	for page, texts := range messages() {
		for _, text := range texts {
			output, err := encodingOf(page).NewEncoder().Bytes([]byte(text))
			if err != nil {
				t.Fatal(err)
			}
			if d, ok := codepage.AnalyzeOutput(codepage.Page{}, output); !ok || d.Page != page || d.Sent != text {
				t.Errorf("%s in %v was taken for %s in %v", text, page, d.Sent, d.Page)
			}
		}
	}
	for _, c := range []struct {
		output         string
		recorded, want codepage.Page
	}{
		{"\xb0\xa1\xb0\xa2", codepage.CP936, codepage.CP936},
		{"\xb0\xa1\xb0\xa2", codepage.CP950, codepage.CP950},
		{"\x82\xa0\x81\x42", codepage.CP1252, codepage.CP932},
		{"\x81 ", codepage.CP932, codepage.CP932},
	} {
		if d, _ := codepage.AnalyzeOutput(c.recorded, []byte(c.output)); d.Page != c.want {
			t.Errorf("%q, recorded as %v, was taken for %v", c.output, c.recorded, d.Page)
		}
	}
}

func messages() map[codepage.Page][]string {
	return map[codepage.Page][]string{
		codepage.CP932:  {"表", "削除は禁止されています", "エラー: 設定", "危険"},
		codepage.CP936:  {"禁止删除文件", "错误：无法执行命令"},
		codepage.CP950:  {"禁止刪除檔案", "錯誤：無法執行命令", "成功"},
		codepage.CP949:  {"삭제할 수 없습니다", "오류"},
		codepage.CP1252: {"Löschen nicht möglich", "opération refusée", "don’t do that", "Größe", "no — stop"},
	}
}

func encodingOf(page codepage.Page) encoding.Encoding {
	return map[int]encoding.Encoding{
		932: japanese.ShiftJIS, 936: simplifiedchinese.GBK, 950: traditionalchinese.Big5, 949: korean.EUCKR, 1252: charmap.Windows1252,
	}[page.Number]
}

func TestPicture(t *testing.T) {
	input := codepage.Analyze(codepage.CP932, []byte(`"）\"x"`))
	output, _ := codepage.AnalyzeOutput(codepage.CP932, []byte("\"\x95\x5c\"\n"))
	check := func(got []string, want string) {
		t.Helper()
		if got := "\n" + strings.Join(got, "\n"); got != want {
			t.Errorf("got%s\nwant%s", got, want)
		}
	}
	if phrase.Width("─") == 1 { // not so in an East Asian locale
		check(input.Picture(false), `
bytes   EF  BC  89  5C  22  78
UTF-8   └── ） ──┘  └ \" ┘  x
cp932   ?   ｼ   └ 噂 ┘  "   x     the backslash is swallowed; the string ends early`)
	}
	check(output.Picture(true), `
bytes   95  5C  22  0A
cp932   [ 表 ]  "   LF
UTF-8   ?   [ \" ]  LF    5C is read as a backslash; the string runs past its end`)
}

func TestReproducersCoverEveryKind(t *testing.T) {
	names, kinds := map[string]bool{}, map[codepage.Page][]codepage.Kind{}
	for _, r := range codepage.Reproducers() {
		if got := codepage.Analyze(r.Page, r.Payload).Kind; got != r.Kind || names[r.Name] || !json.Valid(r.Payload) {
			t.Errorf("%s is %v, want %v, a name of its own and good JSON", r.Name, got, r.Kind)
		}
		names[r.Name], kinds[r.Page] = true, append(kinds[r.Page], r.Kind)
	}
	for _, page := range codepage.All() {
		possible := []codepage.Kind{codepage.Garbled}
		for lead := range 256 {
			if page.Swallows([]byte{byte(lead)}) {
				possible = []codepage.Kind{codepage.Garbled, codepage.EscapeLost, codepage.ParseError}
			}
		}
		for _, kind := range possible {
			if !slices.Contains(kinds[page], kind) {
				t.Errorf("%v has no reproducer for %v", page, kind)
			}
		}
	}
}

func FuzzAnalyze(f *testing.F) {
	for _, seed := range []string{`{"a":["）\"x",1e3]}`, `"）\`, "\"\x95\x5c\\\"\u202e\x1b\"", "\xe3", `{"é\u0301":"）\u0041"}`, "\"\x83\x5cu0041\""} {
		f.Add([]byte(seed), uint8(0))
	}
	f.Fuzz(func(t *testing.T, data []byte, which uint8) {
		page, original := codepage.All()[which%5], bytes.Clone(data)
		input := codepage.Analyze(page, data)
		output, _ := codepage.AnalyzeOutput(page, data)
		if !bytes.Equal(data, original) {
			t.Fatal("the input was changed")
		}
		if json.Valid(data) && (input.Kind == codepage.ParseError) == json.Valid([]byte(page.Decode(data))) {
			t.Errorf("input: %v", input.Kind)
		}
		if kind := codepage.KindOf(page, data); kind != input.Kind || page.Decodes(data) == strings.ContainsRune(page.Decode(data), utf8.RuneError) {
			t.Errorf("the quick answers differ: %v, and decodes: %v", kind, page.Decodes(data))
		}
		if output.Kind != codepage.Intact && json.Valid([]byte(output.Page.Decode(data))) && (output.Kind == codepage.ParseError) == json.Valid(data) {
			t.Errorf("output: %v", output.Kind)
		}
		for _, d := range []damage{input, output} {
			if d.Kind > codepage.Garbled && data[d.Offset] != '\\' {
				t.Errorf("%v blames byte %d", d.Kind, d.Offset)
			}
			picture := d.Picture(true)
			for _, line := range append(picture, d.Where()) {
				if line != phrase.Line(line) || !utf8.ValidString(line) {
					t.Errorf("%q is not safe to print", line)
				}
			}
			if len(picture) > 0 && phrase.Width(strings.TrimSuffix(picture[2], d.Consequence())) != len(picture[0])+4 {
				t.Errorf("not aligned:\n%s", strings.Join(picture, "\n"))
			}
		}
	})
}

func BenchmarkAnalyze(b *testing.B) {
	for _, c := range []struct{ name, open, unit, end string }{
		{"ascii", `{"a":"`, `const x = \"y\";\n`, `"}`},
		{"japanese", `{"a":"`, `// 設定を読み込む（一時）\nconst x = 1;\n`, `）\""}`},
		{"swallowed", `{"a":"`, `）\n`, `）\""}`},
		{"values", `[`, `{"名":1},`, `"）\""]`},
	} {
		for _, megabytes := range []int{1, 32} {
			payload := []byte(c.open + strings.Repeat(c.unit, megabytes<<20/len(c.unit)) + c.end)
			b.Run(c.name+"/"+strconv.Itoa(megabytes)+"MB", func(b *testing.B) {
				b.SetBytes(int64(len(payload)))
				for b.Loop() {
					codepage.Analyze(codepage.CP932, payload)
				}
			})
		}
	}
}
