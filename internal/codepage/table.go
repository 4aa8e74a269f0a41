package codepage

import (
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// A table is one of CPython's codecs. Zero means unassigned.
type table struct {
	single [0x80]uint16        // by byte - 0x80
	pair   [0x80][0x100]uint16 // by lead byte - 0x80, then trail byte
}

// A model is what is known of a page.
type model struct {
	page     Page
	language string
	aliases  string            // its other names, the best known first
	nearest  encoding.Encoding // of those in x/text; nil for a page of single bytes

	once  sync.Once
	table *table

	consoleOnce sync.Once
	console     *table // as .NET reads the page
}

// The last model stands for every page that is not modelled.
var models = [...]model{
	{page: CP932, language: "Japanese", aliases: "shift_jis sjis x-sjis windows-31j ms_kanji", nearest: japanese.ShiftJIS},
	{page: CP936, language: "Simplified Chinese", aliases: "gbk gb2312", nearest: simplifiedchinese.GBK},
	{page: CP950, language: "Traditional Chinese", aliases: "big5", nearest: traditionalchinese.Big5},
	{page: CP949, language: "Korean", aliases: "uhc euc-kr ks_c_5601-1987", nearest: korean.EUCKR},
	{page: CP1252, language: "Western European", aliases: "windows-1252 latin1 iso-8859-1"},
	{},
}

func (p Page) model() *model {
	i := 0
	for i < len(models)-1 && models[i].page != p {
		i++
	}
	return &models[i]
}

// table returns nil for a page that is not modelled.
func (p Page) table() *table {
	m := p.model()
	if !m.page.IsZero() {
		m.once.Do(func() { m.table = buildTable(p) })
	}
	return m.table
}

// Encode returns text as a double-byte page writes it, or nil if the page is none or lacks a character.
func (p Page) Encode(text string) (encoded []byte) {
	if to := p.model().nearest; to != nil {
		encoded, _ = to.NewEncoder().Bytes([]byte(text))
	}
	return encoded
}

// buildTable starts from x/text, which follows the web's encodings, and corrects
// it where CPython differs.
func buildTable(p Page) *table {
	t := new(table)
	if from := p.model().nearest; from != nil {
		t.load(from)
	}
	switch p {
	case CP932:
		t.single[0] = 0x80
		for b := 0xa1; b <= 0xdf; b++ {
			t.single[b-0x80] = uint16(0xff61 + b - 0xa1) // half-width katakana
		}
		for i, b := range []int{0xa0, 0xfd, 0xfe, 0xff} {
			t.single[b-0x80] = uint16(0xf8f0 + i)
		}
		private := uint16(0xe000)
		for code := 0xf040; code <= 0xf9fc; code++ {
			if trail := code & 0xff; trail >= 0x40 && trail <= 0xfc && trail != 0x7f {
				*t.at(code) = private
				private++
			}
		}
	case CP936:
		for _, span := range [][2]int{{0xa2e3, 0xa2e3}, {0xa3a0, 0xa3a0}, {0xa8bf, 0xa8bf}, {0xa989, 0xa995}, {0xfe50, 0xfe9f}} {
			t.unassign(span[0], span[1]) // added by GB 18030
		}
	case CP950:
		for _, span := range [][2]int{{0x8740, 0xa0fe}, {0xa3c0, 0xa3e0}, {0xc7fd, 0xc8fe}, {0xfa40, 0xfefe}} {
			t.unassign(span[0], span[1]) // added by Hong Kong's supplement and by vendors
		}
		code := 0xc6a1
		for _, r := range big5FromC6A1 {
			for *t.at(code) == 0 {
				code++
			}
			*t.at(code) = uint16(r)
			code++
		}
		*t.at(0xf9fe) = '▓'
	case CP1252:
		for i := range t.single {
			if r := charmap.Windows1252.DecodeByte(byte(0x80 + i)); r != utf8.RuneError {
				t.single[i] = uint16(r)
			}
		}
	}
	return t
}

// big5FromC6A1 is a block that vendors filled in different orders, in CPython's.
const big5FromC6A1 = "ヾゝゞ々ぁあぃいぅうぇえぉおかがきぎくぐけげこごさざしじすずせぜそぞただちぢっつづて" +
	"でとどなにぬねのはばぱひびぴふぶぷへべぺほぼぽまみむめもゃやゅゆょよらりるれろゎわゐ" +
	"ゑをんァアィイゥウェエォオカガキギクグケゲコゴサザシジスズセゼソゾタダチヂッツヅテデ" +
	"トドナニヌネノハバパヒビピフブプヘベペホボポマミムメモャヤュユョヨラリルレロヮワヰヱ" +
	"ヲンヴヵヶДЕЁЖЗИЙКЛМУФХЦЧШЩЪЫЬЭЮЯабвгдеёжзийклм" +
	"нопрстуфхцчшщъыьэюя①②③④⑤⑥⑦⑧⑨⑩⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽"

func (t *table) at(code int) *uint16 { return &t.pair[code>>8-0x80][code&0xff] }

func (t *table) unassign(first, last int) {
	for code := first; code <= last; code++ {
		*t.at(code) = 0
	}
}

// load takes over every pair of bytes that is one character in from.
func (t *table) load(from encoding.Encoding) {
	decoder := from.NewDecoder()
	in, out := make([]byte, 2), make([]byte, 2*utf8.UTFMax)
	for code := 0x8140; code <= 0xfefe; code++ {
		in[0], in[1] = byte(code>>8), byte(code)
		n, _, err := decoder.Transform(out, in, true)
		if r, size := utf8.DecodeRune(out[:n]); err == nil && size == n && r < utf8.RuneError {
			*t.at(code) = uint16(r)
		}
	}
}
