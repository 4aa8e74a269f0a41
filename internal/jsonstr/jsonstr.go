// Package jsonstr reads and writes the inside of JSON strings one piece at a time.
//
// It serves code that must keep the bytes as they were written, because an escape
// can be the bug. It accepts any bytes, and a lone surrogate is a character like another.
package jsonstr

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Quote writes text as the agents do, in raw UTF-8. Bytes that are not UTF-8 become U+FFFD.
func Quote(text string) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text)
	return quoted
}

// Escape reads what follows a backslash. The size is 0 if that is no escape.
func Escape(data []byte) (r rune, size int) {
	if len(data) == 0 {
		return utf8.RuneError, 0
	}
	if i := strings.IndexByte(`n"\/bfrt`, data[0]); i >= 0 {
		return rune("\n\"\\/\b\f\r\t"[i]), 1
	}
	if data[0] == 'u' && len(data) >= 5 {
		if code, err := strconv.ParseUint(string(data[1:5]), 16, 16); err == nil {
			return rune(code), 5
		}
	}
	return utf8.RuneError, 0
}

// Next reads the first character of data, which may be written as an escape or as
// the two escapes of a surrogate pair. A bad escape stands for its backslash.
func Next(data []byte) (r rune, size int) {
	if data[0] != '\\' {
		return utf8.DecodeRune(data)
	}
	if r, size = Escape(data[1:]); size == 0 {
		return '\\', 1
	}
	if rest := data[1+size:]; utf16.IsSurrogate(r) && len(rest) > 0 && rest[0] == '\\' {
		low, more := Escape(rest[1:])
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			return pair, 2 + size + more
		}
	}
	return r, 1 + size
}
