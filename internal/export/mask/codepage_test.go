package mask_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/japanese"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/export/mask"
	"hookcap/internal/testkit/sandbox"
)

// cjkText returns the inside of a JSON string, with escapes wherever they can do harm.
func cjkText(r *rand.Rand) string {
	blocks := [][2]rune{{0x3041, 0x30ff}, {0x4e00, 0x9fff}, {0x4e00, 0x9fff}, {0xff01, 0xff9f}, {0x3000, 0x301f}, {0xac00, 0xd7a3}, {0xa1, 0x7ff}, {0x1f300, 0x1faff}, {0x800, 0xd7ff}}
	ascii := []string{`\n`, `\n`, `\n`, `\t`, `\"`, `\\`, `\\d`, `\\n`, `\\/`, `\\u0041`, `\\\\b`, `\\\"`, `\u3042`, " ", "code", "42", "/"}
	var text strings.Builder
	for range 1 + r.IntN(3) {
		for range 1 + r.IntN(1+r.IntN(8)) {
			block := blocks[r.IntN(len(blocks))]
			text.WriteRune(block[0] + r.Int32N(block[1]-block[0]+1))
		}
		if r.IntN(4) > 0 {
			text.WriteString(ascii[r.IntN(len(ascii))])
		}
	}
	return text.String()
}

// oracle prints, for each line and page, what a hook's json.load(sys.stdin) makes of it.
const oracle = `
import json, sys
for line in sys.stdin.buffer:
    fates = []
    for page in sys.argv[1:]:
        text = line.decode(page, "surrogateescape")
        try:
            json.loads(text)
            fate = "parses"
        except ValueError as e:
            fate = "fails:" + e.msg.replace(" ", "_")
        fates.append("%s,lost=%d" % (fate, line.count(b"\\") - text.count("\\")))
    print(*fates)
`

func TestCodePageFailuresSurvive(t *testing.T) {
	const payloads = 5000
	python := sandbox.Need(t, "python3")
	random := rand.New(rand.NewPCG(932, 0))
	var lines []string
	plain, keeping := mask.New(), mask.New("code", "あ")
	for i := range payloads {
		payload := fmt.Sprintf(`{"tool_input":{"%s":"%s"}}`, []string{"content", "content", "file_path", cjkText(random)}[i%4], cjkText(random))
		masked := []*mask.Redactor{plain, plain, keeping}[i%3].Call(&capture.Call{Stdin: stream(payload)}).Stdin.Data
		if !utf8.Valid(masked) {
			t.Fatalf("%s became %q", payload, masked)
		}
		lines = append(lines, payload, string(masked))
	}
	pages := []string{"utf-8"}
	for _, page := range codepage.All() {
		pages = append(pages, page.String())
	}
	cmd := exec.CommandContext(t.Context(), python, append([]string{"-I", "-c", oracle}, pages...)...)
	cmd.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	out, err := cmd.Output()
	fates := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(out), "\r", "")), "\n")
	if err != nil || len(fates) != len(lines) {
		t.Fatalf("%d answers to %d payloads: %v", len(fates), len(lines), err)
	}
	crashes, silent, healthy := 0, 0, 0
	for i := 0; i < len(lines); i += 2 {
		if fates[i] != fates[i+1] {
			t.Errorf("under %s\n%s: %s\n%s: %s", pages, lines[i], fates[i], lines[i+1], fates[i+1])
		}
		switch {
		case strings.Contains(fates[i], "fails"):
			crashes++
		case strings.Count(fates[i], "lost=0") < len(pages):
			silent++
		default:
			healthy++
		}
	}
	if t.Logf("%d crash, %d lose an escape silently, %d are unharmed", crashes, silent, healthy); min(crashes, silent, healthy) < payloads/10 {
		t.Error("too few of one kind")
	}
}

// Garbled text holds lone surrogates, and a hook that logs it fails.
func TestUndecodableBytesSurvive(t *testing.T) {
	for _, text := range []string{"あ", "こんにちは", "テスト", "設定を読み込む", "é", "🎉", "表示"} {
		masked := maskStdin(`"` + text + `"`)
		for _, page := range []codepage.Page{codepage.CP932, codepage.CP1252} {
			if want := strings.ContainsRune(page.Decode([]byte(text+`"`)), utf8.RuneError); strings.ContainsRune(page.Decode([]byte(masked)), utf8.RuneError) != want {
				t.Errorf("%s has undecodable bytes in %s: %t, unlike %s", text, page, want, masked)
			}
		}
	}
}

func TestLegacyOutputStaysInItsPage(t *testing.T) {
	for page, text := range map[codepage.Page]string{
		codepage.CP932: "\x82\xb1\x82\xcc\x95\\\x8e\xa6", codepage.CP936: "\xbd\xfb\xd6\xb9\xc9\xbe\xb3\xfd", codepage.CP950: "\xa6\xa8\xa5\\\xb3\\",
		codepage.CP949: "\xb1\xdd\xc1\xf6\xb5\xca", codepage.CP1252: "bloqu\xe9 d\xe9j",
	} {
		out := `{"reason":"` + text + `"}`
		masked := mask.New().Call(&capture.Call{Context: capture.Context{CodePage: page.Number}, Stdout: stream(out)}).Stdout.Data
		want, _ := codepage.AnalyzeOutput(page, []byte(out))
		if got, ok := codepage.AnalyzeOutput(page, masked); !ok || got.Page != page || got.Kind != want.Kind || bytes.Contains(masked, []byte(text[:2])) {
			t.Errorf("%s: %q is %s in %s, want %s", page, masked, got.Kind, got.Page, want.Kind)
		}
	}
}

func TestLocalizedWordingIsKept(t *testing.T) {
	const message = "bash: 行 1: 給与計算: コマンドが見つかりません\n"
	legacy, _ := japanese.ShiftJIS.NewEncoder().String(message)
	for page, text := range map[codepage.Page]string{{}: message, codepage.CP932: legacy} {
		got := page.Decode(mask.New().Call(&capture.Call{Stderr: stream(text)}).Stderr.Data)
		if !strings.HasPrefix(got, "bash: 行 1: ") || !strings.HasSuffix(got, ": コマンドが見つかりません\n") || strings.ContainsAny(got, "給与計算") {
			t.Errorf("%s: %q", page, got)
		}
	}
}
