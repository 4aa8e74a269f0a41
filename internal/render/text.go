package render

import (
	"fmt"
	"slices"
	"strings"

	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/shell"
)

// Text is the format for people.
func Text() Format { return Format{"text", func(p *term.Printer) Output { return NewPage(p) }} }

// A Page is the Output of the text format. It remembers what the parts of a streamed report share.
type Page struct {
	*term.Printer
	// Notes is where remarks about the run go, apart from the result.
	Notes   *term.Printer
	written int // the number of reports before the current one
	table   *term.Table
	said    map[string]bool
}

// NewPage returns an empty Page.
func NewPage(p *term.Printer) *Page { return &Page{Printer: p, said: map[string]bool{}} }

func (p *Page) Write(r Report) error {
	r.Text(p)
	p.written++
	return nil
}

// Flush implements [Output].
func (p *Page) Flush() error {
	if p.table != nil {
		p.table.Draw()
	}
	return p.Printer.Flush()
}

// plainf writes a line that has no styles, and may hold a stranger's text.
func (p *Page) plainf(format string, args ...any) {
	p.Linef("%s", phrase.Line(fmt.Sprintf(format, args...)))
}

// styled writes a line in one style, which may hold a stranger's text.
func (p *Page) styled(style term.Style, text string) {
	p.Linef("%s", p.Paint(style, phrase.Line(text)))
}

// once reports whether this is the first time that a topic comes up.
func (p *Page) once(topic string) bool {
	first := !p.said[topic]
	p.said[topic] = true
	return first
}

// joined puts a separator between the parts that are not empty.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// few names the first items, and counts the rest.
func few[T any](most int, items []T, name func(T) string) []string {
	if len(items) <= most {
		return each(items, name)
	}
	return append(each(items[:most], name), fmt.Sprintf("and %d more", len(items)-most))
}

// when returns text if the condition holds, and otherwise "".
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// Next names the hookcap command that serves a purpose.
func (p *Page) Next(purpose string, args []string) {
	// Escaping would make it another command.
	if command := shell.Join(args...); phrase.Line(command) == command {
		p.Linef("\nTo %s: hookcap %s", purpose, command)
	}
}

// Aside returns a Page that writes among the notes, for when a file or another format has the output.
func (p *Page) Aside() *Page {
	aside := NewPage(p.Notes)
	aside.Notes = p.Notes
	return aside
}

// Note is [Page.Notef] for a finished message.
func (p *Page) Note(message string) { p.Notef("%s", message) }

// Notef tells the user something about the run, after the output so far.
func (p *Page) Notef(format string, args ...any) {
	_ = p.Printer.Flush() // the last Flush reports the error
	p.Notes.Linef("hookcap: %s", phrase.Block(fmt.Sprintf(format, args...)))
	_ = p.Notes.Flush() // there is nowhere left to report it
}
