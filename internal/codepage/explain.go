package codepage

import (
	"fmt"
	"slices"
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

// A Row is one line of [Damage.Picture], for a medium that lays out its own columns.
type Row struct {
	Label string `json:"label"`
	Cells []Cell `json:"cells"`
}

// A Cell is a byte, a character or an escape in a [Row].
type Cell struct {
	Text   string `json:"text"`
	Bytes  int    `json:"bytes"`           // how many of its bytes are in the row
	Blamed bool   `json:"blamed,omitzero"` // it holds the byte at Offset

	start, end int // offsets of all its bytes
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
	rows := d.Rows()
	if rows == nil {
		return nil
	}
	from := rows[0].Cells[0].start
	return []string{
		strings.TrimRight(rows[0].draw(from, ascii), " "),
		strings.TrimRight(rows[1].draw(from, ascii), " "),
		rows[2].draw(from, ascii) + "  " + d.Consequence(),
	}
}

// Rows is like [Damage.Picture], as values.
func (d Damage) Rows() []Row {
	if d.Kind == Intact {
		return nil
	}
	hex, meant, taken := Row{Label: "bytes"}, Row{"UTF-8", d.cells(utf8.DecodeRune)}, Row{d.Page.String(), d.cells(d.table().next)}
	if d.Direction == Output {
		meant, taken = taken, meant
	}
	from, to := d.frame(meant.Cells)
	for i := from; i < to; i++ {
		hex.Cells = append(hex.Cells, Cell{Text: fmt.Sprintf("%02X", d.data[i]), start: i, end: i + 1})
	}
	rows := []Row{hex, meant, taken}
	for i, row := range rows {
		for j, c := range row.Cells {
			row.Cells[j].Bytes, row.Cells[j].Blamed = min(c.end, to)-max(c.start, from), c.start <= d.Offset && d.Offset < c.end
		}
		rows[i].Cells = slices.DeleteFunc(row.Cells, func(c Cell) bool { return c.Bytes <= 0 })
	}
	return rows
}

// cells returns the characters near Offset. It reads from the start, since where a
// character begins depends on all that came before.
func (d Damage) cells(read reader) (cells []Cell) {
	const near = 16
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
			cells = append(cells, Cell{Text: string(d.data[i:end]), start: i, end: end})
		default:
			cells = append(cells, Cell{Text: glyph(r), start: i, end: end})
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
func (d Damage) frame(meant []Cell) (from, to int) {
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

// draw puts each cell under its bytes, the first of which is at from. A cell that the frame cuts is left open on that side.
func (r Row) draw(from int, ascii bool) string {
	left, line, right := "└", "─", "┘"
	if ascii || phrase.Width(line) != 1 {
		left, line, right = "[", "-", "]"
	}
	row := pad(r.Label, labelWidth)
	for _, c := range r.Cells {
		text, size, opening, closing := c.Text, c.Bytes, left, right
		if c.start < from {
			opening = line
		}
		if c.end > max(c.start, from)+size {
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
		row += pad(text, size*byteWidth)
	}
	return row
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-phrase.Width(text)))
}
