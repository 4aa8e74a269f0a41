package render

import (
	"bytes"
	"slices"
	"strings"

	"hookcap/internal/phrase"
)

// A document is Markdown being written. Labels and paragraphs must be hookcap's own
// words; values and blocks may be anybody's.
type document struct{ bytes.Buffer }

func (d *document) paragraph(markdown string) { d.WriteString(markdown + "\n\n") }

// item writes a line of a list, unless it has no values.
func (d *document) item(label string, values ...string) {
	values = slices.DeleteFunc(values, func(value string) bool { return value == "" })
	if len(values) > 0 {
		d.WriteString("- " + label + ": " + strings.Join(each(values, code), " ") + "\n")
	}
}

func (d *document) block(text string) {
	text = withoutLongRuns(text)
	fence := strings.Repeat("`", max(3, longestBackticks(text)+1))
	d.paragraph(fence + "text\n" + strings.TrimRight(phrase.Block(text), "\n") + "\n" + fence)
}

func (d *document) folded(label, text string) {
	d.paragraph("<details><summary>" + label + "</summary>")
	d.block(text)
	d.paragraph("</details>")
}

// withoutLongRuns spells backticks out where there are very many in a row. Parsers
// limit the length of a fence, so such a run could close any.
func withoutLongRuns(text string) string {
	const most = 40
	if longestBackticks(text) > most {
		return strings.ReplaceAll(text, "`", `\u0060`)
	}
	return text
}

// code returns text as a code span.
func code(text string) string {
	text = withoutLongRuns(phrase.Cut(phrase.Line(text), maxLine))
	ticks := strings.Repeat("`", longestBackticks(text)+1)
	if len(ticks) > 1 || text == "" {
		text = " " + text + " " // or a backtick at its edge would join them
	}
	return ticks + text + ticks
}

func longestBackticks(text string) (longest int) {
	for run := range strings.FieldsFuncSeq(text, func(c rune) bool { return c != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}
