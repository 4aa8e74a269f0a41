package mask

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"unicode"
	"unicode/utf8"

	"hookcap/internal/codepage"
	"hookcap/internal/world"
)

// fillerDigit returns the filler of a size that stands for number's last digit, and
// the digits that are left. For 0 these are x, À, 一 and 🚀.
//
// No ASCII filler can end an escape. All other filler ends in the byte 0x80, which
// starts a pair in no code page: whatever came before, a decoder is in step after it.
func fillerDigit(size, number int) (filler rune, rest int) {
	const ascii = world.Filler
	switch {
	case size == 1:
		return rune(ascii[number%len(ascii)]), number / len(ascii)
	case size == 2:
		return 0xc0 + 64*rune(number%4), number / 4
	case size == 3:
		return 0x4e00 + 64*rune(number%256), number / 256
	case number == 0:
		return '🚀', 0
	}
	return 0x20000 + 64*rune(number%256), number / 256
}

// A state is all that filler retains of a run of non-ASCII text.
type state struct {
	// swallows has a bit for each page that would take a backslash after the run
	// for the second half of a character.
	swallows uint8
	// undecodable has a bit for each page in which Python gets lone surrogates,
	// which make it fail when it writes the text out. The pages that are left out
	// get them from almost any text, and from the filler.
	undecodable uint8
	// letter is set when the run ends in one, which a guard's \b can tell.
	letter bool
	// dangles is set when PowerShell would swallow the backslash or quote after the run.
	dangles bool
}

// A setting describes what follows a run. That decides which parts of its state matter.
type setting struct {
	backslash bool // or a kept word, whose first letter can be swallowed alike
	word      bool
	trail     bool // the next byte can be the second of a character
	isKey     bool
	// isName is set for part of a path or an id. That must get the same filler wherever it
	// stands, so it keeps the states of all that could follow it.
	isName bool
	// console is PowerShell's page, where a backslash or a quote can follow.
	console codepage.Page
}

func (at setting) stateOf(run []byte) (s state) {
	if at.backslash {
		for i, page := range codepage.All() {
			if page.Swallows(run) {
				s.swallows |= 1 << i
			}
		}
	}
	s.dangles = codepage.PowerShell.Swallows(at.console, run)
	if at.word {
		last, _ := utf8.DecodeLastRune(run)
		s.letter = unicode.IsLetter(last) || unicode.IsNumber(last)
	}
	if at.isKey {
		return s
	}
	trailed := append(slices.Clip(run), 'x')
	for i, page := range [...]codepage.Page{codepage.CP932, codepage.CP1252} {
		if (!at.trail || at.isName) && !page.Decodes(run) {
			s.undecodable |= 1 << i
		}
		if (at.trail || at.isName) && !page.Decodes(trailed) {
			s.undecodable |= 4 << i
		}
	}
	return s
}

// keepDecoderStates changes the last filler characters of each non-ASCII run, so that
// every code page leaves the run in the state in which it left the real text.
func (r *Redactor) keepDecoderStates(s sheet) {
	for from := 0; from < len(s.src); from++ {
		to := from
		for to < len(s.src) && s.src[to] >= utf8.RuneSelf {
			to++
		}
		if to == from {
			continue
		}
		at := setting{isKey: s.marks[to-1] == key}
		if to < len(s.src) {
			at.word = s.inWord(to) && s.marks[to] == spared
			at.backslash = at.word || s.out[to] == '\\'
			at.trail = s.out[to] >= '@'
		}
		if s.marks[to-1] == name {
			at = setting{isName: true, backslash: true, word: at.word}
		}
		if at.backslash || to < len(s.src) && s.out[to] == '"' {
			at.console = r.console
		}
		r.keepState(s.part(from, to), at)
		from = to
	}
}

// An ending asks for the filler to put between head and rest.
type ending struct {
	head, filler, rest string
	at                 setting
	want               state
}

func (r *Redactor) keepState(run sheet, at setting) {
	const enough = 5 // bytes, which is two characters or more
	to := len(run.src)
	for to > 0 && !run.marks[to-1].masked() {
		to--
	}
	from := to
	for from > 0 && to-from < enough && run.marks[from-1].masked() {
		c, size := utf8.DecodeLastRune(run.out[:from])
		if c == utf8.RuneError {
			break
		}
		from -= size
	}
	want := at.stateOf(run.src)
	if from == to || at.stateOf(run.out) == want {
		return
	}
	head := run.out[bytes.LastIndexByte(run.out[:from], 0x80)+1 : from]
	e := ending{string(head), string(run.out[from:to]), string(run.out[to:]), at, want}
	if r.endings[e] == "" {
		r.endings[e] = e.search()
	}
	copy(run.out[from:to], r.endings[e])
}

// search tries filler in an order that is always the same, so the result depends on
// the wanted state and not on the text. It settles for the right backslashes if it must.
func (e ending) search() string {
	const tries = 4000
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // a fixed sequence is the point
	_, lastSize := utf8.DecodeLastRuneInString(e.filler)
	fallback, found := e.filler, false
	for try := range tries {
		// A new last character is the least change, and mostly does.
		filler := []byte(e.filler[:len(e.filler)-lastSize])
		if try >= tries/8 {
			filler = filler[:0]
		}
		for left := len(e.filler) - len(filler); left > 0; left = len(e.filler) - len(filler) {
			size := left
			if left > utf8.UTFMax {
				size = 2 + random.IntN(min(3, left-3))
			}
			filler = utf8.AppendRune(filler, randomRune(random, size))
		}
		got := e.at.stateOf(slices.Concat([]byte(e.head), filler, []byte(e.rest)))
		if got == e.want {
			return string(filler)
		}
		if got.undecodable = e.want.undecodable; got == e.want && !found {
			fallback, found = string(filler), true
		}
	}
	return fallback
}

// randomRune returns a visible, left-to-right character of a size in UTF-8.
func randomRune(random *rand.Rand, size int) rune {
	blocks := [...][][2]rune{
		2: {{0xae, 0x2af}, {0x391, 0x3a1}, {0x400, 0x481}, {0x48a, 0x52f}, {0x531, 0x556}},
		3: {{0x4e00, 0x9fa5}, {0xac00, 0xd7a3}, {0xff01, 0xff9f}, {0x2190, 0x27bf}, {0x3001, 0x3029}, {0x3041, 0x3096}, {0xe01, 0xe30}, {0x1e00, 0x1eff}},
		4: {{0x1f300, 0x1f64f}, {0x20000, 0x2a6d6}, {0x1d400, 0x1d454}},
	}[size]
	block := blocks[random.IntN(len(blocks))]
	return block[0] + random.Int32N(block[1]-block[0]+1)
}
