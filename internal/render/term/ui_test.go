package term_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
)

func drawn(width int, draw func(*term.Printer)) string {
	var out strings.Builder
	p := term.NewPrinter(&out)
	p.Width = width
	draw(p)
	_ = p.Flush()
	return out.String()
}

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		`plain C:\dir 日本語`:         `plain C:\dir 日本語`,
		"C:\bin":                   `C:\x08in`,
		"a\r\n\tb":                 `a\r\n\tb`,
		"\x1b[2J\x7f\x00":          `\x1b[2J\x7f\x00`,
		"\u009b\u202e\ufeff\u2028": `\u009b\u202e\ufeff\u2028`,
		"\x95\x5c\xff\ufffd":       `\x95\\xff` + "\ufffd",
		"\U000e0041":               `\U000e0041`,
	} {
		if got := phrase.Line(text); got != want {
			t.Errorf("phrase.Line(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzNothingReachesTheTerminal(f *testing.F) {
	f.Add("\x1b]0;title\x07\u009b2J\u202e\xff", "a\r\nb")
	f.Fuzz(func(t *testing.T, a, b string) {
		out := drawn(40, func(p *term.Printer) {
			p.Indented("  ", a)
			p.Diff("", "old", "new", a, b)
			table := p.Table("A", "B")
			table.Row(term.Red, a, b)
			table.Draw()
		})
		if !utf8.ValidString(out) || strings.ContainsFunc(out, func(r rune) bool { return phrase.Hidden(r) && r != '\n' && r != '\t' }) {
			t.Errorf("%q", out)
		}
	})
}

func TestJSONEscapesWhatATerminalWouldObey(t *testing.T) {
	got := drawn(0, func(p *term.Printer) { _ = p.JSON("\x1b\x7f\u009b\u202e表") })
	if want := `"\u001b\u007f\u009b\u202e表"` + "\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTableAlignsWideCharactersAndFits(t *testing.T) {
	got := drawn(24, func(p *term.Printer) {
		table := p.Table("HOOK", "OUTCOME")
		table.Row(term.Plain, "検査.py", "ok")
		table.Row(term.Plain, "とても長い名前のフック.py", "blocked")
		table.Draw()
	})
	if want := "HOOK             OUTCOME\n検査.py          ok\nとても長い名...  blocked\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestDiffShowsADifferenceDeepInALongLine(t *testing.T) {
	common := strings.Repeat("日本語", 50_000)
	got := drawn(0, func(p *term.Printer) {
		p.Diff("", "old", "new", common+"deny"+common, common+"allow"+common)
	})
	if !strings.Contains(got, "語deny日") || !strings.Contains(got, "語allow日") || len(got) > 2000 {
		t.Errorf("%.3000s", got)
	}
}

func TestNarrowTerminalHidesColumns(t *testing.T) {
	for width, want := range map[int]string{0: "A  B  C  D\n1  2  3  4\n", 50: "A  B  D\n1  2  4\n", 30: "A  D\n1  4\n"} {
		var out strings.Builder
		p := term.NewPrinter(&out)
		p.Width = width
		table := p.Table("A", "B", "C", "D")
		table.HideBelow(60, "C")
		table.HideBelow(40, "B")
		table.Row(term.Plain, "1", "2", "3", "4")
		if table.Draw(); p.Flush() != nil || out.String() != want {
			t.Errorf("in %d columns: %q", width, out.String())
		}
	}
}
