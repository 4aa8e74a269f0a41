package codepage

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"hookcap/internal/jsonstr"
	"hookcap/internal/phrase"
)

// Where returns the place of the damage, such as "tool_input.content, byte 412".
func (d Damage) Where() string {
	if d.Path == "" {
		return fmt.Sprintf("byte %d", d.Offset)
	}
	return fmt.Sprintf("%s, byte %d", d.Path, d.Offset)
}

// Consequence says in one clause what the byte at Offset does.
func (d Damage) Consequence() string {
	switch d.Kind {
	case Intact:
		return "the text is unchanged"
	case Garbled:
		return "the text is garbled"
	}
	cause := "the backslash is swallowed; "
	if d.Direction == Output {
		cause = "5C is read as a backslash; "
	} else if d.data[d.Offset] == '"' {
		cause = "the quote is swallowed; "
	}
	return cause + [...]string{
		becomesText:   "the escape becomes plain text",
		becomesEscape: "plain text becomes an escape",
		endsEarly:     "the string ends early",
		runsOn:        "the string runs past its end",
		badEscape:     "an invalid escape follows",
	}[d.effectAt(d.Offset)]
}

// A cell is one character or JSON escape of one reading.
type cell struct {
	start, end int // offsets of its bytes
	text       string
}

const (
	labelWidth = 8
	byteWidth  = 4 // columns for each byte
)

// Picture draws the bytes around Offset, then how the writer meant them, then how
// the reader takes them. The lines are safe to print. With ascii, they hold no
// line-drawing characters. An intact stream has no picture.
//
//	bytes   EF  BC  89  5C  22  78
//	UTF-8   └── ） ──┘  └ \" ┘  x
//	cp932   ?   ｼ   └ 噂 ┘  "   x     the backslash is swallowed; the string ends early
func (d Damage) Picture(ascii bool) []string {
	if d.Kind == Intact {
		return nil
	}
	labels, meant, taken := d.readings()
	from, to := d.frame(meant)

	hex := pad("bytes", labelWidth)
	for _, b := range d.data[from:to] {
		hex += pad(fmt.Sprintf("%02X", b), byteWidth)
	}
	return []string{
		strings.TrimRight(hex, " "),
		strings.TrimRight(pad(labels[0], labelWidth)+drawRow(meant, from, to, ascii), " "),
		pad(labels[1], labelWidth) + drawRow(taken, from, to, ascii) + "  " + d.Consequence(),
	}
}

// A Row is one line of [Damage.Picture], for a medium that lays out its own columns.
type Row struct {
	Label string `json:"label"`
	Cells []Cell `json:"cells"`
}

// A Cell is a byte, a character or an escape in a [Row].
type Cell struct {
	Text   string `json:"text"`
	Bytes  int    `json:"bytes"`
	Blamed bool   `json:"blamed,omitzero"` // it holds the byte at Offset
}

// Rows is like [Damage.Picture], as values.
func (d Damage) Rows() []Row {
	if d.Kind == Intact {
		return nil
	}
	labels, meant, taken := d.readings()
	from, to := d.frame(meant)
	var hex []cell
	for i := from; i < to; i++ {
		hex = append(hex, cell{i, i + 1, fmt.Sprintf("%02X", d.data[i])})
	}
	rows := []Row{{Label: "bytes"}, {Label: labels[0]}, {Label: labels[1]}}
	for i, cells := range [][]cell{hex, meant, taken} {
		for _, c := range cells {
			if size := min(c.end, to) - max(c.start, from); size > 0 {
				rows[i].Cells = append(rows[i].Cells, Cell{c.text, size, c.start <= d.Offset && d.Offset < c.end})
			}
		}
	}
	return rows
}

// readings returns the characters near Offset as the writer meant them and as the reader takes them, and their encodings.
func (d Damage) readings() (labels [2]string, meant, taken []cell) {
	labels = [2]string{"UTF-8", d.Page.String()}
	readers := [2]reader{utf8.DecodeRune, d.table().next}
	if d.Direction == Output {
		labels[0], labels[1], readers[0], readers[1] = labels[1], labels[0], readers[1], readers[0]
	}
	return labels, d.cells(readers[0]), d.cells(readers[1])
}

// cells returns the characters near Offset. It reads from the start, since where a
// character begins depends on all that came before.
func (d Damage) cells(read reader) []cell {
	const near = 16
	var cells []cell
	for i := 0; i < min(len(d.data), d.Offset+near); {
		r, size := read(d.data[i:])
		escape := 0
		if r == '\\' {
			_, escape = jsonstr.Escape(d.data[i+1:])
		}
		end := i + size + escape
		switch {
		case end <= d.Offset-near:
		case escape > 0:
			cells = append(cells, cell{i, end, string(d.data[i:end])})
		default:
			cells = append(cells, cell{i, end, glyph(r)})
		}
		i = end
	}
	return cells
}

// glyph returns r in a form that is visible, stands alone and fits one byte's columns.
func glyph(r rune) string {
	switch {
	case r == ' ':
		return "SP"
	case r == '\n':
		return "LF"
	case r == '\r':
		return "CR"
	case r == utf8.RuneError, !unicode.IsGraphic(r), unicode.IsMark(r), phrase.Width(string(r)) == 0:
		return "?"
	}
	return string(r)
}

// frame chooses the bytes to draw: whole characters as the writer meant them, from
// the last one that has a part in the damage to the first that shows its result.
func (d Damage) frame(meant []cell) (from, to int) {
	first, last := d.Offset-1, d.Offset+2
	if d.Kind == Garbled {
		first, last = d.Offset, d.Offset+5
	}
	for _, c := range meant {
		if c.start <= first {
			from = c.start
		}
		if c.start <= last {
			to = c.end
		}
	}
	return from, to
}

// drawRow draws each cell under its bytes. One that the frame cuts is left open on that side.
func drawRow(cells []cell, from, to int, ascii bool) string {
	left, line, right := "└", "─", "┘"
	if ascii || phrase.Width(line) != 1 {
		left, line, right = "[", "-", "]"
	}
	var row strings.Builder
	for _, c := range cells {
		size := min(c.end, to) - max(c.start, from)
		if size <= 0 {
			continue
		}
		text, opening, closing := c.text, left, right
		if c.start < from {
			opening = line
		}
		if c.end > to {
			closing = line
		}
		// A bracket spans from the first hex digit to the last.
		switch room := size*byteWidth - 4 - phrase.Width(text); {
		case room >= 2:
			text = opening + strings.Repeat(line, (room-2)/2) + " " + text + " " + strings.Repeat(line, (room-1)/2) + closing
		case room >= 0:
			text = opening + text + strings.Repeat(" ", room) + closing
		default:
			text = phrase.Cut(text, size*byteWidth-1)
		}
		row.WriteString(pad(text, size*byteWidth))
	}
	return row.String()
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-phrase.Width(text)))
}
