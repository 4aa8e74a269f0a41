package phrase

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line makes control characters, invisible marks and invalid bytes visible, so
// that text cannot move the cursor, reorder the line or hide part of itself.
func Line(text string) string { return escape(text, false) }

// Block is like [Line], but keeps newlines and tabs.
func Block(text string) string { return escape(text, true) }

func escape(text string, layout bool) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case layout && (r == '\n' || r == '\t'):
			out.WriteRune(r)
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\r':
			out.WriteString(`\r`)
		case r == '\t':
			out.WriteString(`\t`)
		case size == 1 && (r < ' ' || r > '~'): // strconv would write \b, which passes for the start of \bin
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case Hidden(r) && r > 0xffff:
			fmt.Fprintf(&out, `\U%08x`, r)
		case Hidden(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}

// Hidden reports whether a terminal would obey r, or draw nothing for it.
func Hidden(r rune) bool {
	if r < utf8.RuneSelf || 0x3000 <= r && r < 0xd800 { // ASCII and CJK are most of any text, and the tables are slow
		return unicode.IsControl(r)
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Co)
}
