package mask

import (
	"bytes"
	"hash/maphash"
	"strings"
	"unicode/utf8"
)

// A style says how much of a kind of text is structure.
type style struct {
	rest        mark   // for all that is not kept
	punctuation string // kept, as white space always is
	wording     kind   // the phrases that are kept
	isCommand   bool   // any word that starts like a path is one
	errorTypes  bool   // the names of exceptions are kept
}

const messagePunctuation = `/\.:-~"'(){}[]<>=^,` + "`"

var (
	idStyle      = style{rest: name, punctuation: "-"}
	keyStyle     = style{rest: key}
	pathStyle    = style{rest: name, punctuation: `/\.:;-~`, wording: paths}
	commandStyle = style{rest: name, punctuation: "/\\.:;-~\"'`$%(){}[]|&<>=*?!#,", wording: paths | commands}
	messageStyle = style{rest: prose, punctuation: messagePunctuation, wording: paths | commands | messages}
	stderrStyle  = style{rest: prose, punctuation: messagePunctuation, wording: paths | commands | messages, errorTypes: true}
)

// styleOf returns the style of a JSON member's value.
func styleOf(member string) style {
	member = strings.ToLower(member)
	for _, suffix := range [...]string{"path", "paths", "cwd", "directories", "filenames"} {
		if strings.HasSuffix(member, suffix) {
			return pathStyle
		}
	}
	if strings.HasSuffix(member, "id") {
		return idStyle
	}
	return style{rest: prose, isCommand: strings.HasSuffix(member, "command")}
}

// text marks s, which belongs to a field, and counts what is masked.
func (r *Redactor) text(s sheet, field string, st style, keptByUser bool) {
	placed := r.hidePlaces(s)
	if keptByUser {
		if r.keptText != nil {
			r.keptText = append(r.keptText, s.src)
		}
		r.spare(s)
		return
	}
	r.markAs(s, st)
	if st.rest == prose && st.wording == 0 {
		for from, to := range s.paths(placed, st.isCommand) {
			r.markAs(s.part(from, to), pathStyle)
		}
	}
	n := s.maskedBytes()
	for _, p := range placed {
		n += p.masked
	}
	r.count(field, n)
}

func (r *Redactor) markAs(s sheet, st style) {
	s.mark(st.rest)
	for i, b := range s.src {
		switch {
		case s.marks[i] >= fixed:
		case b == ' ', b == '\n', b == '\r', b == '\t', strings.IndexByte(st.punctuation, b) >= 0:
			s.marks[i] = spared
		case b == 0x1b && st.wording&messages != 0:
			s.part(i, i+colourSize(s.src[i:])).mark(fixed)
		}
	}
	if st.wording != 0 {
		r.spareWording(s, st)
	}
	if st.wording&messages != 0 && utf8.RuneCount(s.src) < len(s.src) {
		for _, text := range vocabulary().localized {
			s.markWord(text, spared)
		}
	}
}

// colourSize returns the size of the escape sequence that sets a colour, or 0.
func colourSize(text []byte) int {
	const longest = 16
	text = text[:min(len(text), longest)]
	parameters, ok := bytes.CutPrefix(text, []byte("\x1b["))
	if rest := bytes.TrimLeft(parameters, "0123456789;"); ok && len(rest) > 0 && rest[0] == 'm' {
		return len(text) - len(rest) + 1
	}
	return 0
}

// spareWording keeps the phrases that are the same on everybody's machine.
func (r *Redactor) spareWording(s sheet, st style) {
	kinds := st.wording
	var previous []byte
	for from, to := range s.words {
		word, parent := s.src[from:to], previous
		previous = word
		inPath := from > 0 && isSeparator(s.src[from-1])
		switch {
		case inPath && r.isPrivateFolder(string(parent), string(word)):
			s.part(from, to).mark(name)
		case s.marks[from] == spared || s.sparePhrase(from, kinds):
		case kinds&messages == 0:
		case s.isQuoted(from, to) && vocabulary().isKey(string(word)): // as in a KeyError
			s.part(from, to).mark(spared)
		case st.errorTypes && s.isErrorType(from, to):
			r.spare(s.part(from, to))
			r.noteKept("error types")
		case inPath || r.hasAlias(word):
			s.part(from, to).mark(name) // so that it still equals the word in the command
		}
	}
}

func (s sheet) isQuoted(from, to int) bool {
	return from > 0 && to < len(s.src) && s.src[from-1] == s.src[to] && (s.src[to] == '\'' || s.src[to] == '"')
}

func isSeparator(b byte) bool { return b == '/' || b == '\\' }

func (r *Redactor) hasAlias(word []byte) bool {
	_, ok := r.aliases[maphash.Bytes(r.seed, word)]
	return ok
}

// isErrorType reports whether a word is the name of an exception, where interpreters
// print it: at the start of a line, after its module if it has one, and either before
// its message or alone below a traceback.
func (s sheet) isErrorType(from, to int) bool {
	const longest = 80
	word := s.src[from:to]
	if !bytes.HasSuffix(word, []byte("Error")) && !bytes.HasSuffix(word, []byte("Exception")) {
		return false
	}
	for s.inWord(from-1) || from > 0 && s.src[from-1] == '.' {
		if from--; to-from > longest {
			return false
		}
	}
	if len(word) > longest || from > 0 && s.src[from-1] != '\n' && s.marks[from-1] != fixed {
		return false
	}
	rest := s.src[to:]
	rest = rest[colourSize(rest):]
	if len(rest) == 0 || rest[0] == '\r' || rest[0] == '\n' {
		before := s.src[:max(0, bytes.LastIndexByte(s.src[:from], '\n'))]
		if bytes.HasPrefix(before[bytes.LastIndexByte(before, '\n')+1:], []byte("  ")) {
			return true
		}
	}
	return bytes.HasPrefix(rest, []byte(":")) || bytes.HasPrefix(rest, []byte(" [ERR_")) || string(word) == "Error" || string(word) == "Exception"
}

// sparePhrase keeps each phrase of the vocabulary whose first word starts at from.
func (s sheet) sparePhrase(from int, kinds kind) (found bool) {
	for _, p := range vocabulary().phrases[firstLetters(s.src[from:])] {
		start := from - p.lead
		if p.kind&kinds == 0 || start < 0 {
			continue
		}
		if size := p.match(s.src[start:]); size > 0 && (!s.inWord(start+size-1) || !s.inWord(start+size)) {
			s.part(start, start+size).mark(spared)
			found = true
		}
	}
	return found
}
