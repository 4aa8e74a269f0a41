package codepage

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"hookcap/internal/jsonstr"
	"hookcap/internal/phrase"
)

// parses is what syntaxError returns for good JSON. It is past every offset.
const parses = math.MaxInt

// pathDepth is the number of levels that a path names.
const pathDepth = 32

// A scanner checks JSON by the grammar of Python's json.loads, which no Go library
// has: NaN, Infinity, lone surrogates and repeated names are all good. It does not
// recurse, and leaves out Python's limits on depth and digits, which vary by
// release and are the same in every page.
type scanner struct {
	data  []byte
	pos   int
	open  []byte             // the closing bracket of each open container
	steps [pathDepth + 1]int // for each, the current name's offset or the current index; deeper ones share the last
	quote int                // offset of the opening quote, while in a string; else -1
}

// syntaxError returns the offset at which data stops being JSON, or parses.
func syntaxError(data []byte) int {
	s := scanner{data: data, quote: -1}
	if s.document() {
		return parses
	}
	return s.pos
}

// locate returns the path of the string that holds offset, and the offset of its
// opening quote: -1 if no string holds it. meant has data's syntax as read sees it.
func locate(data, meant []byte, offset int, read reader) (path string, quote int) {
	s := scanner{data: meant[:offset], quote: -1}
	if s.document() || s.pos < offset || s.quote < 0 {
		return "", -1
	}
	var out strings.Builder
	for i, bracket := range s.open[:min(len(s.open), pathDepth)] {
		if bracket == ']' {
			out.WriteString("[" + strconv.Itoa(s.steps[i]) + "]")
			continue
		}
		name := excerpt(data, s.steps[i], s.steps[i], read)
		switch {
		case name == "" || strings.ContainsFunc(name, needsQuotes):
			out.WriteString(`["` + phrase.Line(name) + `"]`)
		case i > 0:
			out.WriteString("." + name)
		default:
			out.WriteString(name)
		}
	}
	if len(s.open) > pathDepth {
		out.WriteString(ellipsis)
	}
	return out.String(), s.quote
}

func needsQuotes(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func (s *scanner) document() bool {
	for {
		s.space()
		if closer := s.opening(); closer != 0 {
			if s.space(); !s.take(closer) {
				s.open = append(s.open, closer)
				if !s.member(true) {
					return false
				}
				continue
			}
		} else if !s.scalar() {
			return false
		}
		for s.space(); len(s.open) > 0 && s.take(s.open[len(s.open)-1]); s.space() {
			s.open = s.open[:len(s.open)-1]
		}
		if len(s.open) == 0 {
			return s.pos == len(s.data)
		}
		if !s.take(',') || !s.member(false) {
			return false
		}
	}
}

// opening takes a bracket that opens a container, and returns the one that closes it.
func (s *scanner) opening() byte {
	switch {
	case s.take('{'):
		return '}'
	case s.take('['):
		return ']'
	}
	return 0
}

// member moves to the next value of the innermost container.
func (s *scanner) member(first bool) bool {
	depth := len(s.open) - 1
	step := &s.steps[min(depth, pathDepth)]
	if s.open[depth] == ']' {
		if *step++; first {
			*step = 0
		}
		return true
	}
	s.space()
	if *step = s.pos; !s.text() {
		return false
	}
	s.space()
	return s.take(':')
}

func (s *scanner) scalar() bool {
	if s.pos < len(s.data) && s.data[s.pos] == '"' {
		return s.text()
	}
	start := s.pos
	if s.number() {
		return true
	}
	for _, word := range [...]string{"true", "false", "null", "NaN", "Infinity", "-Infinity"} {
		if rest := s.data[start:]; len(rest) >= len(word) && string(rest[:len(word)]) == word {
			s.pos = start + len(word)
			return true
		}
	}
	return false
}

func (s *scanner) number() bool {
	if s.take('-'); !s.take('0') && !s.digits() {
		return false
	}
	if s.take('.') && !s.digits() {
		return false
	}
	if s.take('e') || s.take('E') {
		_ = s.take('+') || s.take('-')
		return s.digits()
	}
	return true
}

func (s *scanner) text() bool {
	if !s.take('"') {
		return false
	}
	s.quote = s.pos - 1
	data, i := s.data, s.pos
	for ; i < len(data) && data[i] >= ' '; i++ {
		if data[i] == '"' {
			s.pos, s.quote = i+1, -1
			return true
		}
		if data[i] == '\\' {
			_, size := jsonstr.Escape(data[i+1:])
			if size == 0 {
				break
			}
			i += size
		}
	}
	s.pos = i
	return false
}

func (s *scanner) digits() bool {
	start := s.pos
	for s.pos < len(s.data) && '0' <= s.data[s.pos] && s.data[s.pos] <= '9' {
		s.pos++
	}
	return s.pos > start
}

func (s *scanner) space() {
	for s.pos < len(s.data) && isSpace(s.data[s.pos]) {
		s.pos++
	}
}

func isSpace(b byte) bool { return b <= ' ' && (b == ' ' || b == '\n' || b == '\r' || b == '\t') }

func (s *scanner) take(b byte) bool {
	if s.pos < len(s.data) && s.data[s.pos] == b {
		s.pos++
		return true
	}
	return false
}
