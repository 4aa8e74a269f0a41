package capture

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

// appendQuoted writes text as a JSON string, and reports whether it is valid UTF-8.
//
// This is most of the cost of recording a large payload. Checking with utf8.Valid
// and escaping with zerolog's Str would each decode every character.
func appendQuoted(dst, text []byte) (quoted []byte, valid bool) {
	const hex = "0123456789abcdef"
	dst = append(slices.Grow(dst, len(text)+len(text)/8+2), '"')
	for {
		n := plainPrefix(text)
		if dst, text = append(dst, text[:n]...), text[n:]; len(text) == 0 {
			return append(dst, '"'), true
		}
		switch b := text[0]; {
		case b >= utf8.RuneSelf:
			return dst, false
		case b == '"' || b == '\\':
			dst = append(dst, '\\', b)
		case b == '\n':
			dst = append(dst, `\n`...)
		case b == '\r':
			dst = append(dst, `\r`...)
		case b == '\t':
			dst = append(dst, `\t`...)
		default:
			dst = append(dst, '\\', 'u', '0', '0', hex[b>>4], hex[b&0xf])
		}
		text = text[1:]
	}
}

// plainPrefix returns the offset of the first byte that needs an escape or is not UTF-8.
func plainPrefix(text []byte) int {
	i := 0
	for i < len(text) {
		b := text[i]
		if b < utf8.RuneSelf {
			if b < ' ' || b == '"' || b == '\\' {
				break
			}
			i++
			continue
		}
		// After these lead bytes, which start nearly all CJK text, any two continuation bytes will do.
		if b > 0xe0 && b != 0xed && b < 0xf0 && i+2 < len(text) && binary.LittleEndian.Uint16(text[i+1:])&0xc0c0 == 0x8080 {
			i += 3
			continue
		}
		_, size := utf8.DecodeRune(text[i:])
		if size == 1 {
			break
		}
		i += size
	}
	return i
}
