package codepage

import (
	"slices"
	"unicode/utf8"

	"hookcap/internal/jsonstr"
)

// A Kind is what a page does to a stream.
type Kind int

// The kinds of damage, from the least to the most visible.
const (
	Intact      Kind = iota // the stream is ASCII, which every page reads alike
	Garbled                 // other characters arrive as mojibake; the escapes hold
	EscapeLost              // input only: a backslash is swallowed, yet the JSON parses
	EscapeAdded             // output only: a trail byte acts as a backslash, yet the JSON parses
	ParseError              // the JSON no longer parses
)

// String returns the kind's name, such as "escape-lost".
func (k Kind) String() string { return kindNames[k] }

var kindNames = [...]string{"intact", "garbled", "escape-lost", "escape-added", "parse-error"}

// A Direction says which of a hook's streams is in the wrong encoding.
type Direction int

// The directions.
const (
	Input  Direction = iota // the agent writes UTF-8 and the hook reads the page
	Output                  // the hook writes the page and the agent reads UTF-8
)

// Damage is what a page does to one stream. If the stream is not JSON even as its writer
// meant it, as when a capture is cut, Kind covers the part before that fault.
type Damage struct {
	Page      Page
	Runtime   Runtime
	Direction Direction
	Kind      Kind

	// Offset is that of the byte to blame, counted from 0: the 0x5C or quote that breaks the
	// JSON, or else the first that changes an escape, or else the first non-ASCII byte.
	Offset int
	// Path names the string that holds Offset, such as tool_input.edits[0].new_string,
	// and is safe to print. It is "" where the stream is not a JSON container.
	Path string
	// Sent is that string as its writer meant it, and Seen as its reader takes it,
	// up to where the reader thinks that it ends. A long one is shortened to the part
	// around Offset, with "..." at the cuts. Print them through phrase.Line.
	Sent, Seen string
	// Swallowed counts the 0x5C bytes and quotes that are the second byte of a character in Page.
	Swallowed int

	data []byte
}

// Like reports whether two streams are damaged in the same way, wherever in them that is.
func (d Damage) Like(other Damage) bool {
	return d.Kind == other.Kind && (d.Kind != ParseError || d.effectAt(d.Offset) == other.effectAt(other.Offset))
}

// Analyze returns what a Python hook gets from json.load(sys.stdin) when stdin is
// payload and the ANSI code page is page. The Damage refers to payload's bytes.
func Analyze(page Page, payload []byte) Damage { return Python.Analyze(page, payload) }

// KindOf returns only the Kind that [Analyze] finds, which takes much less time.
func KindOf(page Page, payload []byte) Kind {
	d := Damage{Page: page, data: payload}
	d.classify()
	return d.Kind
}

// table returns the decoder of whoever reads the stream in the page.
func (d Damage) table() *table {
	if d.Direction == Output {
		return d.Page.table()
	}
	return d.Runtime.table(d.Page)
}

// analyze fills in what the page does to d's data.
func analyze(d Damage) Damage {
	sent := d.classify()
	if d.Kind == Intact {
		return d
	}
	writer, receiver := reader(utf8.DecodeRune), reader(d.table().next)
	if d.Direction == Output {
		writer, receiver = receiver, writer
	}
	path, quote := locate(d.data, sent, d.Offset, writer)
	d.Path, d.Sent, d.Seen = path, excerpt(d.data, quote, d.Offset, writer), excerpt(d.data, quote, d.Offset, receiver)
	return d
}

// classify sets Kind, Offset and Swallowed. It returns the data with the syntax that its writer meant.
func (d *Damage) classify() (sent []byte) {
	first := slices.IndexFunc(d.data, func(b byte) bool { return b >= utf8.RuneSelf })
	if first < 0 || d.table() == nil {
		return d.data
	}
	hidden, swallowed := d.table().hideTrails(d.data)
	if d.Kind, d.Offset, d.Swallowed = Garbled, first, swallowed; swallowed == 0 {
		return d.data
	}
	sent, seen, silent := d.data, hidden, EscapeLost
	if d.Direction == Output {
		sent, seen, silent = seen, sent, EscapeAdded
	}
	sentEnd := syntaxError(sent)
	if culprit := d.culprit(sent, seen, sentEnd); culprit >= 0 {
		if d.Kind, d.Offset = silent, culprit; syntaxError(seen) < sentEnd {
			d.Kind = ParseError
		}
	}
	return sent
}

// culprit returns the offset of the 0x5C to blame among those before end, or -1.
// They are where sent and seen differ.
func (d Damage) culprit(sent, seen []byte, end int) int {
	first := -1
	for i, left := 0, d.Swallowed; left > 0 && i < end; i++ {
		if sent[i] == seen[i] {
			continue
		}
		if d.effectAt(i) >= endsEarly {
			return i
		}
		if left--; first < 0 {
			first = i
		}
	}
	return first
}

// An effect is what one backslash more or less does to the text after it.
type effect int

const (
	becomesText   effect = iota // an escape's letter is read as a letter
	becomesEscape               // a letter is read as an escape
	endsEarly                   // a quote in the string ends it
	runsOn                      // the closing quote is escaped
	badEscape
)

// effectAt returns the effect of the 0x5C at offset. Backslashes after it pair up
// differently, so it falls on the first byte that is not one.
func (d Damage) effectAt(offset int) effect {
	if d.data[offset] == '"' {
		return runsOn
	}
	next := offset + 1
	for next < len(d.data) && d.data[next] == '\\' {
		next++
	}
	backslashes := next - offset
	if d.Direction == Input {
		backslashes--
	}
	r, size := jsonstr.Escape(d.data[next:])
	switch odd, quote := backslashes%2 == 1, r == '"' && size == 1; {
	case quote && odd:
		return runsOn
	case quote:
		return endsEarly
	case !odd:
		return becomesText
	case size == 0:
		return badEscape
	}
	return becomesEscape
}
