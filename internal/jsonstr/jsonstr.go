// Package jsonstr reads and edits JSON in place, and its strings one piece at a time.
//
// It serves code that must keep the bytes as they were written, because an escape
// can be the bug. It accepts any bytes, and a lone surrogate is a character like another.
package jsonstr

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"hookcap/internal/phrase"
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

// Decoder returns a decoder that accepts repeated names and bad Unicode, as hooks' parsers do.
func Decoder(data []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// First returns the first of the dotted paths at which data has a string, or "".
func First(data []byte, paths ...string) string {
	for _, path := range paths {
		if gjson.GetBytes(data, path).Type == gjson.String {
			return path
		}
	}
	return ""
}

// Put replaces the value at a dotted path, if there is one, with other JSON on one line. Every other byte stays.
func Put(data []byte, path, value string) []byte {
	old := gjson.GetBytes(data, path)
	if old.Index == 0 {
		return data
	}
	return slices.Concat(data[:old.Index], []byte(gjson.Get(value, "@ugly").Raw), data[old.Index+len(old.Raw):])
}

// Edit changes the string at a dotted path, if there is one. Every other byte stays.
func Edit(data []byte, path string, change func(string) string) []byte {
	if old := gjson.GetBytes(data, path); old.Type == gjson.String {
		return Put(data, path, string(Quote(change(old.Str))))
	}
	return data
}

// Set is like [Edit], for a text that does not depend on the old one.
func Set(data []byte, path, text string) []byte {
	return Edit(data, path, func(string) string { return text })
}

// Inside returns text as it stands between the quotes of a JSON string.
func Inside(text string) string {
	quoted := Quote(text)
	return string(quoted[1 : len(quoted)-1])
}

// Visible returns JSON with escapes for the characters that a terminal would obey, or that hide text from a reader.
func Visible(data []byte) (escaped []byte) {
	for {
		at := bytes.IndexFunc(data, func(r rune) bool { return r >= 0x7f && phrase.Hidden(r) })
		if at < 0 {
			return append(escaped, data...)
		}
		r, size := utf8.DecodeRune(data[at:])
		escaped, data = append(escaped, data[:at]...), data[at+size:]
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
}
