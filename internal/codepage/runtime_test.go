package codepage_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"hookcap/internal/codepage"
	"hookcap/internal/jsonstr"
	"hookcap/internal/testkit/sandbox"
)

// The model must lose just the backslashes and quotes that .NET's decoder does.
func TestPowerShellModelEqualsDotNet(t *testing.T) {
	t.Parallel()
	const oracle = `foreach ($line in $input) {
		$page, $hex = $line.Split(' ')
		$text = [Text.Encoding]::GetEncoding([int]$page).GetString([Convert]::FromHexString($hex))
		$text.Length - $text.Replace('\', '').Replace('"', '').Length
	}`
	random := rand.New(rand.NewPCG(1, 2))
	var questions strings.Builder
	var modelled []codepage.Damage
	var marks []int
	for _, page := range codepage.All() {
		for range 400 {
			var text []rune
			for range 1 + random.IntN(8) {
				text = append(text, []rune{'\n', '"', 'a', 0x3041 + random.Int32N(0xb0), 0x4e00 + random.Int32N(0x5000), 0xac00 + random.Int32N(0x2000)}[random.IntN(6)])
			}
			payload := fmt.Sprintf(`{"a":%s,"b":1}`, jsonstr.Quote(string(text)))
			fmt.Fprintf(&questions, "%d %x\n", page.Number, payload)
			modelled = append(modelled, codepage.PowerShell.Analyze(page, []byte(payload)))
			marks = append(marks, strings.Count(payload, `\`)+strings.Count(payload, `"`))
		}
	}
	box := sandbox.New(t)
	cmd := box.Command(sandbox.Need(t, "pwsh"), "-NoProfile", "-Command", oracle)
	cmd.Stdin = strings.NewReader(questions.String())
	left := sandbox.Rows[int](t, box.Run(cmd).Want(t, 0).Stdout)
	if len(left) != len(modelled) {
		t.Fatalf("%d answers to %d questions", len(left), len(modelled))
	}
	for i, d := range modelled {
		if lost := marks[i] - left[i]; d.Swallowed != lost {
			t.Fatalf("%s swallows %d in %q, and the model %d", d.Page, lost, d.Sent, d.Swallowed)
		}
	}
}

func TestPowerShellLosesAQuoteThatPythonKeeps(t *testing.T) {
	payload := []byte(`{"a":"あ","b":1}`)
	if d := codepage.Python.Analyze(codepage.CP932, payload); d.Kind != codepage.Garbled {
		t.Errorf("Python: %v", d.Kind)
	}
	d := codepage.PowerShell.Analyze(codepage.CP932, payload)
	if d.Kind != codepage.ParseError || d.Where() != "a, byte 9" || d.Consequence() != "the quote is swallowed; the string runs past its end" {
		t.Errorf("PowerShell: %v at %s: %s", d.Kind, d.Where(), d.Consequence())
	}
}

func TestText(t *testing.T) {
	for _, c := range []struct {
		page         codepage.Page
		stream, want string
		decoded      bool
	}{
		{codepage.CP932, "C:\\\x83v\x83\x8d \x95\\", `C:\プロ 表`, true},
		{codepage.CP932, "\x8a\xeb\x81", "危\x81", true},
		{codepage.CP932, "危険", "危険", false},
		{codepage.CP932, "\xff\xfea\x00", "\xff\xfea\x00", false},
		{codepage.Page{}, "\x8a\xeb", "\x8a\xeb", false},
		{codepage.Page{Number: 1251}, "\xe4\xe0", "\xe4\xe0", false},
	} {
		if got, from := c.page.Text([]byte(c.stream)); got != c.want || from.IsZero() == c.decoded {
			t.Errorf("%s gave %q from %v for %q", c.page, got, from, c.stream)
		}
	}
}

func FuzzPowerShellAndText(f *testing.F) {
	for _, r := range codepage.Reproducers() {
		f.Add(r.Payload)
	}
	f.Add([]byte(`{"あ":"あ"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, page := range codepage.All() {
			d := codepage.PowerShell.Analyze(page, data)
			if drawn := d.Picture(false); (drawn == nil) != (d.Kind == codepage.Intact) {
				t.Errorf("%v is drawn as %q", d.Kind, drawn)
			}
			if text, _ := page.Text(data); utf8.Valid(data) && text != string(data) {
				t.Errorf("%s changed the UTF-8 %q to %q", page, data, text)
			}
		}
	})
}
