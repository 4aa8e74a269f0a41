package mask

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"hookcap/internal/codepage"
)

// stream masks a stream in the encoding that it has, and leaves it in that encoding:
// the encoding may be the bug. rules marks the text.
func (r *Redactor) stream(data []byte, recorded codepage.Page, rules func(sheet)) []byte {
	if order, ok := utf16Order(data); ok {
		utf16 := unicode.UTF16(order, unicode.IgnoreBOM)
		text, _ := utf16.NewDecoder().Bytes(data) // neither fails: they replace what is not valid
		data, _ = utf16.NewEncoder().Bytes(r.mask(text, rules))
		return data
	}
	if page := legacyPage(data, recorded); !page.IsZero() {
		return r.maskLegacy(data, page, rules)
	}
	return r.mask(data, rules)
}

func (r *Redactor) mask(data []byte, rules func(sheet)) []byte {
	s := newSheet(data)
	const bom = "\uFEFF"
	start := len(data) - len(bytes.TrimLeft(data, bom))
	s.part(0, start).mark(fixed)
	rules(s.part(start, len(data)))
	r.spareWords(s)
	r.fill(s)
	return s.out
}

func utf16Order(data []byte) (order unicode.Endianness, ok bool) {
	switch {
	case len(data) < 2:
	case data[0] == 0xff && data[1] == 0xfe, data[0] != 0 && data[1] == 0:
		return unicode.LittleEndian, true
	case data[0] == 0xfe && data[1] == 0xff:
		return unicode.BigEndian, true
	}
	return order, false
}

// legacyPage returns the code page that data is in, or the zero Page.
func legacyPage(data []byte, recorded codepage.Page) codepage.Page {
	damage, ok := codepage.AnalyzeOutput(recorded, data)
	if _, wide := utf16Order(data); !ok || wide || mostlyUTF8(data) {
		return codepage.Page{}
	}
	return damage.Page
}

// mostlyUTF8 tells UTF-8 with a few bad bytes from text in a code page.
func mostlyUTF8(data []byte) bool {
	good, bad := 0, 0
	for len(data) > 0 {
		c, size := utf8.DecodeRune(data)
		if size > 1 {
			good += size
		} else if c == utf8.RuneError {
			bad++
		}
		data = data[size:]
	}
	return good > 8*bad
}

// maskLegacy masks text in a code page. The second byte of a character can be any
// letter or a backslash, so the rules get a copy in which characters are blanked out.
func (r *Redactor) maskLegacy(data []byte, page codepage.Page, rules func(sheet)) []byte {
	const blank = 0x7f
	characters := func(yield func(at, size int) bool) {
		for at := 0; at < len(data); at++ {
			if data[at] < utf8.RuneSelf {
				continue
			}
			size := 1
			if at+1 < len(data) && utf8.RuneCountInString(page.Decode(data[at:at+2])) == 1 {
				size = 2
			}
			if !yield(at, size) {
				return
			}
			at += size - 1
		}
	}
	s := newSheet(bytes.Clone(data))
	for at, size := range characters {
		s.src[at], s.src[at+size-1] = blank, blank
	}
	rules(s)
	r.spareWords(s)
	for at, size := range characters {
		if data[at+size-1] == '\\' {
			s.keepEscapeAfter(at + 1)
		}
	}
	r.fill(s)
	single, pair, backslashPair := legacyFiller(page)
	for at, size := range characters {
		switch {
		case s.marks[at] == spared:
			copy(s.out[at:], data[at:at+size])
		case size == 1:
			s.out[at] = single
		case data[at+1] == '\\':
			copy(s.out[at:], backslashPair)
		default:
			copy(s.out[at:], pair)
		}
	}
	return s.out
}

// legacyFiller returns everyday characters of a page, by which it can still be
// recognised: one of a single byte, one of two, and one that ends in 0x5C.
func legacyFiller(page codepage.Page) (single byte, pair, backslashPair string) {
	switch page {
	case codepage.CP932:
		return 0xb1, "\x82\xa0", "\x83\\" // ｱ あ ソ
	case codepage.CP936:
		return 0xff, "\xd6\xd0", "\x81\\" // 中 乗
	case codepage.CP950:
		return 0xff, "\xa4\x40", "\xa5\\" // 一 功
	case codepage.CP949:
		return 0xff, "\xb0\xa1", "" // 가
	}
	return 0xe9, "", "" // é
}

// restoreLocalized puts the wording of errors back into masked text that is in a code
// page, where the rules could not see it.
func restoreLocalized(masked, data []byte, recorded codepage.Page) {
	page := legacyPage(data, recorded)
	for _, text := range vocabulary().localized {
		phrase := page.Encode(text)
		for at := range indexes(data, phrase) {
			copy(masked[at:], phrase)
		}
	}
}
