package codepage

import (
	"bytes"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// AnalyzeOutput returns what the agent, which reads UTF-8, makes of output that a
// hook wrote in a legacy page. recorded is the page of the hook's machine, or the
// zero Page if that is unknown; it is passed over only when the bytes fit another
// page and not it. ok is false when output is UTF-8, or is not text in any page.
// The Damage refers to output's bytes.
func AnalyzeOutput(recorded Page, output []byte) (damage Damage, ok bool) {
	if !legacy(output) {
		return Damage{}, false
	}
	page := recorded
	if recorded.table() == nil || recorded.surprise(output) == impossible {
		page = guess(output)
	}
	if page.IsZero() {
		// surrogateescape lets a hook echo bytes that are not valid in its page.
		page = recorded
	}
	if page.table() == nil {
		return Damage{}, false
	}
	return analyze(Damage{Page: page, Direction: Output, data: output}), true
}

// legacy reports whether data can be text in a legacy page. UTF-16 and binary data hold NULs.
func legacy(data []byte) bool { return !isUTF8(data) && bytes.IndexByte(data, 0) < 0 }

// isUTF8 forgives a last character that the recording limit has cut, where whole
// ones before it show the encoding.
func isUTF8(data []byte) bool {
	for cut := 1; cut < utf8.UTFMax && cut <= len(data); cut++ {
		if head, tail := data[:len(data)-cut], data[len(data)-cut:]; !utf8.FullRune(tail) {
			return utf8.Valid(head) && utf8.RuneCount(head) < len(head)
		}
	}
	return utf8.Valid(data)
}

// guess returns the page in which data is the most ordinary text, or the zero Page.
func guess(data []byte) Page {
	best, least := Page{}, impossible
	for _, page := range All() {
		if surprise := page.surprise(data); surprise < least {
			best, least = page, surprise
		}
	}
	return best
}

const impossible = math.MaxInt

// surprise estimates, in tenths of a bit, how unlikely data is as text in the page.
func (p Page) surprise(data []byte) int {
	t, total := p.table(), 0
	for i := 0; i < len(data); {
		r, size := t.next(data[i:])
		switch {
		case undecodable(r):
			return impossible
		case size == 2:
			total += p.pairSurprise(data[i], data[i+1])
		case r < utf8.RuneSelf:
		case p == CP1252 && inWesternText(r, data, i):
			total += 70
		default:
			total += 140
		}
		i += size
	}
	return total
}

// pairSurprise relies on each standard keeping its everyday characters in one block.
// Among the blocks that hold a pair, the smallest is the likeliest.
func (p Page) pairSurprise(lead, trail byte) int {
	punctuation := lead == 0xa1 || lead == 0xa3
	switch {
	case p == CP932 && lead <= 0x83: // punctuation and kana
		return 90
	case p == CP932 && lead >= 0x88 && lead <= 0x98:
		return 115
	case p == CP949 && trail >= 0xa1 && (punctuation || lead >= 0xb0 && lead <= 0xc8):
		return 112
	case p == CP936 && trail >= 0xa1 && (punctuation || lead >= 0xb0 && lead <= 0xd7):
		return 119
	case p == CP950 && lead >= 0xa1 && lead <= 0xc6:
		return 124
	}
	return 220
}

// inWesternText reports whether r, at offset i, is a letter or a mark that stands
// where one would: next to an ASCII letter, or between spaces.
func inWesternText(r rune, data []byte, i int) bool {
	if !unicode.IsLetter(r) && !strings.ContainsRune("‘’“”–—…•€£«»°¿¡", r) {
		return false
	}
	before, after := data[max(i-1, 0)], data[min(i+1, len(data)-1)]
	return isASCIILetter(before) || isASCIILetter(after) || before == ' ' && after == ' '
}

func isASCIILetter(b byte) bool { return b < utf8.RuneSelf && unicode.IsLetter(rune(b)) }
