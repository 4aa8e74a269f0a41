package capture

import (
	"encoding/binary"
	"math/bits"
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
		if i+8 <= len(text) {
			word := binary.LittleEndian.Uint64(text[i:])
			if twoCJK(word) {
				i += 6
				continue
			}
			marks := notPlainASCII(word)
			if marks == 0 {
				i += 8
				continue
			}
			i += bits.TrailingZeros64(marks) / 8
		}
		if b := text[i]; b < utf8.RuneSelf {
			if b < ' ' || b == '"' || b == '\\' {
				break
			}
			i++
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

// twoCJK reports whether a word starts with two three-byte characters. It leaves
// out the lead bytes E0 and ED, which not every continuation may follow.
func twoCJK(word uint64) bool {
	const awkwardLeads = 1<<0x0 | 1<<0xd
	return word&0xc0c0f0_c0c0f0 == 0x8080e0_8080e0 && (1<<(word&0xf)|1<<(word>>24&0xf))&awkwardLeads == 0
}

// notPlainASCII sets the top bit of the first byte that needs an escape or is not ASCII, and
// of none before it. A byte that is too low, or that the XOR makes zero, borrows and so sets it.
func notPlainASCII(word uint64) uint64 {
	const ones = 0x0101010101010101
	return (word | (word - ones*' ') | ((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones)) & (ones * 0x80)
}
