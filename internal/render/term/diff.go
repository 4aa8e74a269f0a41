package term

import (
	"strings"
	"unicode/utf8"

	"hookcap/internal/phrase"

	"github.com/rogpeppe/go-internal/diff"
)

const (
	diffLead  = 400      // bytes kept before the first difference
	diffBytes = 16 << 10 // of each side, from there
	diffLines = 40
	diffWidth = 200
)

// Diff writes a unified diff of two untrusted texts, each line after indent. Of
// long texts it shows the part around the first difference.
func (p *Printer) Diff(indent, oldLabel, newLabel string, oldText, newText string) {
	first := 0
	for first < min(len(oldText), len(newText)) && oldText[first] == newText[first] {
		first++
	}
	p.Linef("%s%s", indent, p.Paint(Red, "--- "+oldLabel))
	p.Linef("%s%s", indent, p.Paint(Green, "+++ "+newLabel))
	if first > diffLead || max(len(oldText), len(newText)) > diffBytes {
		p.Linef("%s(%s and %s; they first differ at byte %d)", indent, phrase.Size(int64(len(oldText))), phrase.Size(int64(len(newText))), first)
	}
	unified := diff.Diff("old", []byte(diffPart(oldText, first)), "new", []byte(diffPart(newText, first)))
	lines := strings.Split(strings.TrimSuffix(string(unified), "\n"), "\n")
	lines = lines[min(len(lines), 4):] // its own labels, and the first hunk's line numbers
	for _, line := range lines[:min(len(lines), diffLines)] {
		if strings.HasPrefix(line, "@@") {
			line = "..."
		}
		p.Linef("%s%s", indent, p.PaintDiff(phrase.Cut(line, diffWidth)))
	}
	if more := len(lines) - diffLines; more > 0 {
		p.Linef("%s(%s more)", indent, phrase.Count(more, "line"))
	}
}

// PaintDiff colours a line of a unified diff.
func (p *Printer) PaintDiff(line string) string {
	return p.Paint(map[string]Style{"-": Red, "+": Green, "@": Dim}[line[:min(1, len(line))]], line)
}

// diffPart returns the escaped part of text that shows a difference at an offset.
func diffPart(text string, at int) string {
	start, mark := max(0, at-diffLead), ""
	// A long line starts shortly before the difference, or that would be cut off.
	if line := at - strings.LastIndexByte(text[start:at], '\n') - 1 - start; line > diffWidth/2 {
		start = at - diffWidth/4
	}
	for start > 0 && start < at && !utf8.RuneStart(text[start]) {
		start++
	}
	if start > 0 {
		mark = "..."
	}
	return mark + phrase.Block(text[start:min(len(text), start+diffBytes)])
}
