package render

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/phrase"
)

func streamNames() []capture.StreamName {
	return []capture.StreamName{capture.Stdin, capture.Stdout, capture.Stderr}
}

// A decoded stream is one as a person can read it.
type decoded struct {
	text string
	from codepage.Page // the zero Page if text is the stream's own bytes
}

// decode reads a stream of a call in the call's code page, unless it is UTF-8.
func decode(c *capture.Call, name capture.StreamName) (d decoded) {
	d.text, d.from = codepage.Page{Number: c.Context.CodePage}.Text(c.Stream(name).Data)
	return d
}

// label says how the text was decoded, or is "".
func (d decoded) label() string { return when(!d.from.IsZero(), "decoded from "+d.from.String()) }

func (d decoded) lastLine() string { return phrase.Cut(phrase.LastLine(d.text), 200) }

// lastError returns the end of a call's stderr, with its label if decoding had a part in it.
func lastError(c *capture.Call) string {
	d := decode(c, capture.Stderr)
	line := d.lastLine()
	return line + when(!d.from.IsZero() && strings.ContainsFunc(line, func(r rune) bool { return r >= utf8.RuneSelf }), " ("+d.label()+")")
}

// streamDiff shows how one stream differs between two calls, each under a heading.
func (p *Page) streamDiff(name capture.StreamName, before, after string, want, got *capture.Call) {
	old, now := decode(want, name), decode(got, name)
	if old.text == now.text && old.from != now.from {
		encoding := func(d decoded) string { return cmp.Or(when(!d.from.IsZero(), d.from.String()), "UTF-8") }
		p.detailf("%s is the same text, but written in %s, not %s: %s", name, encoding(now), encoding(old), now.lastLine())
		return
	}
	p.Diff(detailIndent, joined(", ", string(name), before, old.label()), joined(", ", string(name), after, now.label()), old.text, now.text)
}
