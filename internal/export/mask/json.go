package mask

import (
	"bytes"
	"slices"
	"strings"

	"hookcap/internal/jsonstr"
	"hookcap/internal/lazy"

	"github.com/go-json-experiment/json/jsontext"
)

// A scanner marks a stream that is JSON, or was meant to be. No library reads on past
// a fault, and a cut or malformed stream must come out just as broken, so this
// goes by tokens alone. If it loses its place, it masks all the same.
type scanner struct {
	*Redactor
	sheet
	stream  string // the field that the whole stream counts as
	path    []step
	deeper  int // open containers beyond maxDepth
	nesting int // of JSON in strings
}

// A step is the member or element that an open container has reached.
type step struct {
	name  string
	index int // -1 in an object
}

const (
	maxDepth   = 64
	maxNesting = 3
)

func (j *scanner) scan() {
	outer := len(j.path)
	first := len(j.src) - len(bytes.TrimLeft(j.src, space))
	for at := 0; at < len(j.src); {
		b, end := j.src[at], at+1
		outside := len(j.path) == outer && j.deeper == 0
		switch {
		case strings.IndexByte(space, b) >= 0:
			j.marks[at] = fixed
		case outside && b != '{' && (at > first || b != '[' && b != '"'):
			end = j.until(at, "{")
			j.bare(j.part(at, end), j.stream)
		case b == '"':
			end = j.quoted(at)
		case strings.IndexByte("{}[]:,", b) >= 0:
			j.marks[at] = fixed
			j.punctuation(b)
		default:
			end = j.until(at, `{}[]:,"`)
			j.bare(j.part(at, end), j.field())
		}
		at = end
	}
}

const space = " \t\r\n"

// until returns the end of the text before the next of stops, without white space.
func (j *scanner) until(at int, stops string) int {
	text := j.src[at:]
	if next := bytes.IndexAny(text, stops); next >= 0 {
		text = text[:next]
	}
	return at + len(bytes.TrimRight(text, space))
}

func (j *scanner) punctuation(b byte) {
	opens, closes, last := b == '{' || b == '[', b == '}' || b == ']', len(j.path)-1
	switch {
	case opens && len(j.path) == maxDepth:
		j.deeper++
	case b == '{':
		j.path = append(j.path, step{index: -1})
	case b == '[':
		j.path = append(j.path, step{})
	case closes && j.deeper > 0:
		j.deeper--
	case closes:
		j.path = j.path[:last]
	case b == ',' && j.path[last].index >= 0:
		j.path[last].index++
	}
}

// member returns the name of the innermost member.
func (j *scanner) member() string {
	for _, s := range slices.Backward(j.path) {
		if s.index < 0 {
			return s.name
		}
	}
	return ""
}

// field names the current value for the user, by as much of its path as is structural.
func (j *scanner) field() string {
	var names []string
	for _, s := range j.path {
		if s.index >= 0 {
			continue
		}
		if j.stream != fieldStdin || len(names) == 2 || !vocabulary().isKey(s.name) {
			break
		}
		names = append(names, s.name)
	}
	if len(names) == 0 {
		return j.stream
	}
	return strings.Join(names, ".")
}

// bare marks what stands outside strings: a literal, a number, or noise.
func (j *scanner) bare(s sheet, field string) {
	text := string(s.src)
	switch {
	case slices.Contains([]string{"true", "false", "null", "NaN", "Infinity", "-Infinity"}, text):
		s.mark(fixed)
	case (text[0] == '-' || isDigit(text[0])) && jsontext.Value(s.src).IsValid():
		if !j.isListed("measures") && (!j.keptByUser() || isSecretName(j.member())) {
			s.maskNumber()
			j.masked[field] += len(text)
		}
		s.mark(fixed)
	default:
		j.text(s, field, messageStyle, j.keptByUser())
	}
}

// maskNumber leaves a number of the same form: 1 and zeros.
func (s sheet) maskNumber() {
	first := bytes.IndexAny(s.src, "0123456789")
	for i, b := range s.src {
		if isDigit(b) {
			s.out[i] = '0'
		}
	}
	if s.src[first] != '0' {
		s.out[first] = '1'
	}
}

// isListed reports whether a section of the vocabulary lists the place of the current value.
func (j *scanner) isListed(section string) bool {
	var names []string
	for _, s := range j.path[:min(len(j.path), 4)] {
		if s.index < 0 {
			names = append(names, s.name)
		}
	}
	return len(j.path) < 4 && vocabulary().places[strings.Join(names, ".")] == section
}

func (j *scanner) keptByUser() bool { return j.keeps(j.stream) || j.keepsPath(j.path) }

// quoted marks the string that opens at start, and returns its end.
func (j *scanner) quoted(start int) (end int) {
	for end = start + 1; end < len(j.src) && j.src[end] != '"'; end++ {
		if j.src[end] == '\\' {
			end++
		}
	}
	s := j.part(start+1, min(end, len(j.src)))
	if j.marks[start] = fixed; end < len(j.src) {
		j.marks[end] = fixed
	}
	end = min(end+1, len(j.src))
	if rest := bytes.TrimLeft(j.src[end:], space); len(rest) > 0 && rest[0] == ':' && len(j.path) > 0 {
		j.name(s)
	} else {
		j.value(s)
	}
	return end
}

// name marks a member's name. That is user data too, unless it is a known one.
func (j *scanner) name(s sheet) {
	if j.deeper == 0 {
		j.path[len(j.path)-1].name = string(s.src)
	}
	if vocabulary().isKey(string(s.src)) {
		s.mark(fixed)
		return
	}
	kept := j.keptByUser() || j.leadsToKept(j.path)
	s.markEscapes(kept)
	j.text(s, j.field(), keyStyle, kept)
}

func (j *scanner) value(s sheet) {
	member, text := j.member(), string(s.src)
	kept := j.keptByUser() && !isSecretName(member)
	s.markEscapes(kept)
	switch {
	case vocabulary().isChoice(member, text):
		s.mark(fixed)
		j.noteKept(member)
	case isIdentifier(text) && j.isListed("names"):
		j.spare(s)
		j.noteKept(member)
		if s.maskedBytes() == 0 {
			j.tools[text] = true
		}
	case j.isListed("measures") && moment.In(string(s.src[:min(len(s.src), 40)])):
		s.mark(fixed)
	case kept || !j.nested(s):
		j.text(s, j.field(), styleOf(member), kept)
	}
}

func isIdentifier(text string) bool {
	return len(text) <= 128 && !strings.ContainsFunc(text, func(c rune) bool { return c > '~' || !isWordByte(byte(c)) && c != '-' })
}

// nested marks a string that holds JSON, so that it still does.
func (j *scanner) nested(s sheet) bool {
	if j.nesting == maxNesting || len(s.src) == 0 || s.src[0] != '{' && s.src[0] != '[' {
		return false
	}
	var text []byte
	var origins []int32 // -1 for an escape, which is marked already
	for at := 0; at < len(s.src); {
		c, size, origin := rune(s.src[at]), 1, int32(at)
		if c == '\\' {
			c, size = jsonstr.Next(s.src[at:])
			origin = -1
		}
		if size > 2 {
			c = 'x' // for any \uXXXX
		}
		text, origins, at = append(text, byte(c)), append(origins, origin), at+size
	}
	if !jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
		return false
	}
	inner := scanner{Redactor: j.Redactor, sheet: newSheet(text), stream: j.stream, path: slices.Clone(j.path), nesting: j.nesting + 1}
	inner.scan()
	for i, at := range origins {
		if at >= 0 {
			s.out[at], s.marks[at] = inner.out[i], inner.marks[i]
		}
	}
	return true
}

// markEscapes keeps a string's escapes. Unless the string is kept, \uXXXX retains
// only the kind of its character.
func (s sheet) markEscapes(kept bool) {
	for at := 0; at < len(s.src); at++ {
		if s.src[at] != '\\' {
			continue
		}
		unit, size := jsonstr.Escape(s.src[at+1:])
		s.part(at, at+1+size).mark(fixed)
		if size > 1 && !kept {
			copy(s.out[at+2:], unitFiller(unit))
		}
		at += size
	}
}

func unitFiller(unit rune) string {
	switch {
	case unit == 0:
		return "0000"
	case unit < ' ':
		return "0001"
	case unit < 0x80:
		return "0078"
	case unit>>10 == 0xd800>>10:
		return "d83d"
	case unit>>10 == 0xdc00>>10:
		return "de80"
	}
	return "4e00"
}

// moment is a time as agents write it. The call has its own time anyway.
const moment lazy.Pattern = `^\d{4}-\d\d-\d\dT[\d:.]{8,15}Z$`
