package codepage

import (
	"bytes"
	"strings"
	"unicode/utf16"
)

// A reader returns the first character of data, which is not empty, and its size.
// utf8.DecodeRune is one.
type reader func(data []byte) (r rune, size int)

// next is the reader for a page. As with surrogateescape, a byte that starts no
// character becomes U+DCxx, and the byte after it is read afresh. x/text would
// drop that one too, and so lose other backslashes than Python does.
func (t *table) next(data []byte) (r rune, size int) {
	b := data[0]
	if b < 0x80 {
		return rune(b), 1
	}
	if len(data) > 1 {
		if c := t.pair[b-0x80][data[1]]; c != 0 {
			return rune(c), 2
		}
	}
	if c := t.single[b-0x80]; c != 0 {
		return rune(c), 1
	}
	return 0xdc00 + rune(b), 1
}

// undecodable reports whether r stands for a byte that starts no character.
func undecodable(r rune) bool { return utf16.IsSurrogate(r) }

// Decode returns data as Python reads it in the page, with U+FFFD for each byte
// that starts no character. The zero Page returns data as it is.
func (p Page) Decode(data []byte) string {
	if t := p.table(); t != nil {
		return t.decode(data, false)
	}
	return string(data)
}

// Decodes reports whether all of data is characters of the page.
func (p Page) Decodes(data []byte) bool {
	for t := p.table(); t != nil && len(data) > 0; {
		r, size := t.next(data)
		if undecodable(r) {
			return false
		}
		data = data[size:]
	}
	return true
}

// Text returns a stream for a person to read. One that is not UTF-8 is decoded from the
// page, and then from is the page. A byte that starts no character stays as it is.
func (p Page) Text(stream []byte) (text string, from Page) {
	if t := p.table(); t != nil && legacy(stream) {
		return t.decode(stream, true), p
	}
	return string(stream), Page{}
}

func (t *table) decode(data []byte, keepUndecodable bool) string {
	var text strings.Builder
	for len(data) > 0 {
		r, size := t.next(data)
		if keepUndecodable && undecodable(r) {
			text.WriteByte(data[0])
		} else {
			text.WriteRune(r)
		}
		data = data[size:]
	}
	return text.String()
}

// Swallows is [Runtime.Swallows] for Python.
func (p Page) Swallows(text []byte) bool { return Python.Swallows(p, text) }

// hideTrails returns data with a harmless byte in place of each 0x5C or quote that ends a
// character, and how many there are. The result parses as JSON just where the
// decoded text does, and keeps data's offsets: any other trail byte is either
// plain text in a string, or follows a byte that is already an error.
func (t *table) hideTrails(data []byte) (hidden []byte, count int) {
	hidden = data
	for i := 0; i < len(data)-1; i++ {
		if b := data[i]; b < 0x80 || t.pair[b-0x80][data[i+1]] == 0 {
			continue
		}
		if i++; data[i] == '\\' || data[i] == '"' {
			if count++; count == 1 {
				hidden = bytes.Clone(data)
			}
			hidden[i] = 0xff
		}
	}
	return hidden, count
}
