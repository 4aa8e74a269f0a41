package wrapped

import "strings"

// posix puts a line before the original. A shell runs that line before it parses
// the next, so even a command with a syntax error is captured.
func (p Proxy) posix(e Entry) string {
	return p.execLine(e, false) + "\n" + e.Command
}

// gitBash encodes the text, because Git Bash rewrites arguments that look like
// paths. It also splits ".sh", because Claude Code on Windows is reported to put
// "bash " before a command that names such a file.
func (p Proxy) gitBash(e Entry) string {
	p.Binary = strings.ReplaceAll(p.Binary, `\`, "/")
	return p.execLine(e, true) + "; eval " + strings.ReplaceAll(quotePOSIX(e.Command), ".sh", ".s''h")
}

// execLine tests the size too: a shell takes an empty file for a script that succeeds.
func (p Proxy) execLine(e Entry, encode bool) string {
	binary := quotePOSIX(p.Binary)
	return "test -s " + binary + " && test -x " + binary + " && exec " + binary + " " + p.shellWords(e, encode, quotePOSIX)
}

func parsePOSIX(command string) (text, binary string, ok bool) {
	s := scanner{rest: command}
	for _, before := range []string{"test -s ", " && test -x ", " && exec "} {
		s.expect(before)
		binary = s.posixWord()
	}
	s.skipWords(s.posixWord)
	if s.accept("\n") {
		return s.rest, binary, !s.failed
	}
	s.expect("; eval ")
	text = s.posixWord()
	return text, binary, !s.failed && s.rest == ""
}

// quotePOSIX always quotes, and in one way, so that posixWord can read it back.
func quotePOSIX(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func (s *scanner) posixWord() string {
	var word strings.Builder
	s.expect("'")
	for !s.failed {
		part, rest, closed := strings.Cut(s.rest, "'")
		word.WriteString(part)
		s.rest, s.failed = rest, !closed
		if s.accept(`\''`) {
			word.WriteByte('\'')
		} else if !s.accept("'") {
			break
		}
	}
	return word.String()
}
