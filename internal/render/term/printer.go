// Package term draws on a terminal: styled lines, tables, diffs, progress and questions.
package term

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"hookcap/internal/jsonstr"
	"hookcap/internal/phrase"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

// A Printer writes a command's output. It buffers: call Flush at the end, which
// also reports any failed write.
type Printer struct {
	*bufio.Writer
	// Width is the terminal's width, or 0 when output goes elsewhere.
	Width int
	// ASCII is set where line-drawing characters would be double width or unreadable.
	ASCII bool

	color bool
}

// NewPrinter returns a Printer that suits w.
func NewPrinter(w io.Writer) *Printer {
	p := &Printer{
		Writer: bufio.NewWriterSize(w, 32<<10),
		ASCII:  runtime.GOOS == "windows" || runewidth.EastAsianWidth,
	}
	if f, ok := w.(*os.File); ok && IsTerminal(f) {
		if p.Width, _, _ = term.GetSize(int(f.Fd())); p.Width <= 0 {
			p.Width = 80
		}
		p.color = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableColor(f)
	}
	return p
}

// IsTerminal reports whether a person is at the other end of f.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Linef writes one formatted line. It escapes nothing.
func (p *Printer) Linef(format string, args ...any) {
	_, _ = fmt.Fprintf(p.Writer, format+"\n", args...) // Flush reports the error
}

// Indented writes untrusted text of any number of lines, each after prefix.
func (p *Printer) Indented(prefix, text string) {
	for line := range strings.Lines(phrase.Block(text)) {
		p.Linef("%s", strings.TrimRight(prefix+line, " \n"))
	}
}

// JSON writes v on one line. Characters that a terminal would obey are escaped.
func (p *Printer) JSON(v any) error {
	line, err := json.Marshal(v, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err != nil {
		return err
	}
	_, _ = p.Write(jsonstr.Visible(line)) // Flush reports the error
	return p.WriteByte('\n')
}

// A Style is a way to stress text on a colour terminal.
type Style string

// The styles, as SGR parameters.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
)

// Paint returns text in a style, or unchanged where colour is off.
func (p *Printer) Paint(style Style, text string) string {
	if !p.color || style == Plain {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}
