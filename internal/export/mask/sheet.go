package mask

import (
	"bytes"
	"hash/maphash"
	"iter"
	"strings"
	"unicode/utf8"

	"hookcap/internal/jsonstr"
)

// A mark says what becomes of one byte. The zero mark masks it, so whatever no
// rule has looked at is hidden.
type mark uint8

const (
	prose  mark = iota // masked
	name               // masked, so that different words stay different
	key                // the same, in a JSON member's name
	spared             // kept as text; the patterns for secrets can still overrule that
	fixed              // decided: syntax, or filler with a meaning of its own
	hidden             // decided: one of the sender's folders
)

func (m mark) masked() bool { return m < spared }

// A sheet is some text with a mark on each byte. The result has the same length,
// so sizes, and the positions that error messages give, stay true.
type sheet struct {
	src, out []byte
	marks    []mark
}

func newSheet(src []byte) sheet {
	return sheet{src: src, out: bytes.Clone(src), marks: make([]mark, len(src))}
}

// part returns a view: marks made on it are made on s.
func (s sheet) part(from, to int) sheet {
	return sheet{s.src[from:to], s.out[from:to], s.marks[from:to]}
}

// mark sets every byte that is not yet decided.
func (s sheet) mark(m mark) {
	for i, was := range s.marks {
		if was < fixed {
			s.marks[i] = m
		}
	}
}

func (s sheet) put(at int, filler string) {
	copy(s.out[at:], filler)
	s.part(at, at+len(filler)).mark(fixed)
}

func (s sheet) maskedBytes() (n int) {
	for _, m := range s.marks {
		if m.masked() {
			n++
		}
	}
	return n
}

func isWordByte(b byte) bool {
	return 'a' <= b|0x20 && b|0x20 <= 'z' || isDigit(b) || b == '_'
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// inWord is false outside the sheet, and for the letter of an escape such as \n.
func (s sheet) inWord(i int) bool {
	return 0 <= i && i < len(s.src) && isWordByte(s.src[i]) && s.marks[i] < fixed
}

// words yields the start and end of each ASCII word.
func (s sheet) words(yield func(from, to int) bool) {
	for from := 0; from < len(s.src); from++ {
		to := from
		for s.inWord(to) {
			to++
		}
		if to > from && !yield(from, to) {
			return
		}
		from = to
	}
}

// indexes yields the start of each place where needle stands in text.
func indexes(text, needle []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; len(needle) > 0; at++ {
			next := bytes.Index(text[at:], needle)
			if at += next; next < 0 || !yield(at) {
				return
			}
		}
	}
}

// markWord marks each place where text stands, other than inside a longer word.
func (s sheet) markWord(text string, m mark) {
	for at := range indexes(s.src, []byte(text)) {
		if s.isWhole(at, at+len(text)) {
			s.part(at, at+len(text)).mark(m)
		}
	}
}

// markName masks a name in any letter case, also as a part of an identifier or of a URL. lowered is the sheet's text in small letters.
func (s sheet) markName(lowered []byte, word string) {
	for from := range indexes(lowered, lowerASCII([]byte(word))) {
		to := from + len(word)
		starts := !s.inWord(from-1) || s.src[from-1] == '_' || from >= 3 && s.src[from-3] == '%'
		if ends := !s.inWord(to) || s.src[to] == '_'; starts && ends || s.isWhole(from, to) {
			s.part(from, to).mark(name)
		}
	}
}

// lowerASCII keeps each byte at its offset, which bytes.ToLower does not.
func lowerASCII(text []byte) []byte {
	small := bytes.Clone(text)
	for i, b := range small {
		if 'A' <= b && b <= 'Z' {
			small[i] = b | 0x20
		}
	}
	return small
}

// isWhole reports whether a part neither starts nor ends inside a word.
func (s sheet) isWhole(from, to int) bool {
	joined := func(at int) bool { return s.inWord(at-1) && s.inWord(at) }
	return !joined(from) && !joined(to)
}

// fill writes filler over all that is masked.
func (r *Redactor) fill(s sheet) {
	for i := 1; i < len(s.src); i++ {
		if s.src[i] == '\\' && s.src[i-1] >= utf8.RuneSelf {
			s.keepEscapeAfter(i)
		}
	}
	for from := 0; from < len(s.src); {
		m, to := s.marks[from], from+1
		for to < len(s.src) && s.marks[to] == m {
			to++
		}
		if m.masked() {
			r.fillRun(s.part(from, to), m != prose)
		}
		from = to
	}
	r.keepDecoderStates(s)
}

// keepEscapeAfter is for a 0x5C that a code page may swallow or add. The backslashes
// after it then pair up differently, and the text parses only if the next letter can
// end an escape. So such a letter gets filler that can end one too.
func (s sheet) keepEscapeAfter(backslash int) {
	at := backslash + 1
	for at < len(s.src) && s.src[at] == '\\' {
		at++
	}
	if at == len(s.src) || !s.marks[at].masked() {
		return
	}
	if _, size := jsonstr.Escape(s.src[at:]); size > 1 {
		s.put(at, "u0078")
	} else if strings.IndexByte("bfnrt/", s.src[at]) >= 0 {
		s.put(at, "n")
	}
}

// fillRun puts one filler character in the place of each character. With distinct,
// it counts up from that for each new word, so that ids, paths and members that
// differed still do. The count says in which order words came, and nothing of them.
func (r *Redactor) fillRun(s sheet, distinct bool) {
	s.spell(0)
	if !distinct {
		return
	}
	word := maphash.Bytes(r.seed, s.src)
	number, seen := r.aliases[word]
	if !seen {
		number = r.shapes[string(s.out)]
		r.shapes[string(s.out)]++
		r.aliases[word] = number
	}
	s.spell(int(number))
}

// spell writes number in filler characters, the least significant first.
func (s sheet) spell(number int) {
	for at := 0; at < len(s.src); {
		c, size := utf8.DecodeRune(s.src[at:])
		switch {
		case c == 0:
		case c < ' ':
			s.out[at] = 1 // as bad in JSON as the other control characters
		case size == 1 && c == utf8.RuneError:
			s.out[at] = 0xff
			if rest := s.src[at:]; !utf8.FullRune(rest) { // cut by the recording limit
				copy(s.out[at:], "\xf0\x9f\x9a"[:len(rest)])
				return
			}
		default:
			c, number = fillerDigit(size, number)
			utf8.EncodeRune(s.out[at:], c)
		}
		at += size
	}
}
