package term

import (
	"slices"
	"strings"

	"hookcap/internal/phrase"
)

// A Table aligns rows of untrusted text, wide characters included, and fits them
// to the terminal. It holds only a screenful of rows, so it can be endless.
type Table struct {
	out     *Printer
	header  []string
	widths  []int
	pending []row
	hidden  []int // columns, from the right
	started bool
}

type row struct {
	style Style
	cells []string
}

const (
	tableBatch   = 200 // rows measured before any is drawn
	columnGap    = 2
	narrowestCut = 10 // no column is cut below this width
)

// Table starts a table. Nothing is drawn, the header included, until it has a row.
func (p *Printer) Table(header ...string) *Table {
	return &Table{out: p, header: header, widths: make([]int, len(header))}
}

// HideBelow leaves out a column on a terminal that is narrower than width, so that the others can be read.
// It comes before the first row, and names columns from the right.
func (t *Table) HideBelow(width int, column string) {
	if t.out.Width > 0 && t.out.Width < width {
		t.hidden, t.widths = append(t.hidden, slices.Index(t.header, column)), t.widths[1:]
	}
}

// Row adds a row with one cell a column. The style applies to the last cell.
func (t *Table) Row(style Style, cells ...string) {
	if !t.started {
		t.started = true
		t.Row(Plain, t.header...)
	}
	escaped := slices.Clone(cells)
	for _, i := range t.hidden {
		escaped = slices.Delete(escaped, i, i+1)
	}
	for i, cell := range escaped {
		escaped[i] = phrase.Line(cell)
		t.widths[i] = max(t.widths[i], phrase.Width(escaped[i]))
	}
	if t.pending = append(t.pending, row{style, escaped}); len(t.pending) >= tableBatch {
		t.Draw()
	}
}

// Draw writes the rows added so far. More may follow.
func (t *Table) Draw() {
	widths := t.fitted()
	for _, r := range t.pending {
		var line strings.Builder
		for i, cell := range r.cells {
			cell = phrase.Cut(cell, widths[i])
			if i == len(r.cells)-1 {
				line.WriteString(t.out.Paint(r.style, cell))
			} else {
				line.WriteString(cell + strings.Repeat(" ", widths[i]-phrase.Width(cell)+columnGap))
			}
		}
		t.out.Linef("%s", strings.TrimRight(line.String(), " "))
	}
	t.pending = t.pending[:0]
}

// fitted narrows the widest columns until the table fits the terminal.
func (t *Table) fitted() []int {
	widths := slices.Clone(t.widths)
	if t.out.Width == 0 {
		return widths
	}
	excess := columnGap*(len(widths)-1) - t.out.Width
	for i := range widths {
		widths[i] = min(widths[i], t.out.Width)
		excess += widths[i]
	}
	for ; excess > 0; excess-- {
		widest := slices.Index(widths, slices.Max(widths))
		if widths[widest] <= narrowestCut {
			break
		}
		widths[widest]--
	}
	return widths
}

// Bar draws value as a share of limit, in at most width columns. Anything above
// zero is visible.
func (p *Printer) Bar(value, limit float64, width int) string {
	if value <= 0 || limit <= 0 {
		return ""
	}
	block := "█"
	if p.ASCII {
		block = "#"
	}
	return strings.Repeat(block, min(width, max(1, int(value/limit*float64(width)+0.5))))
}
