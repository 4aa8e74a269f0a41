package wrapped

import (
	"runtime"
	"strings"

	"hookcap/internal/shell"
)

// posix puts a line before the original. A shell runs that line before it parses
// the next, so even a command with a syntax error is captured. It tells wrap which shell it is.
func (p Proxy) posix(e Entry) string {
	return p.ready() + shell.RoomForGo + " && exec " + quotePOSIX(p.Binary) + " " + p.shellWords(e, false, quotePOSIX, ` --via "$0"`) + "\n" + e.Command
}

// gitBash encodes the text, because Git Bash has halved the backslashes of the entry, and the
// one that wrap starts would do so again.
func (p Proxy) gitBash(e Entry) string {
	p.Binary = strings.ReplaceAll(p.Binary, `\`, "/")
	return p.ready() + shell.ExecNative(quotePOSIX(p.Binary)+" "+p.shellWords(e, true, quotePOSIX, ` "$@"`)) + "; "
}

// evaluate runs the original. Claude Code puts "bash " before a script that Git Bash is to run.
func evaluate(e Entry) string {
	if runtime.GOOS == "windows" && e.Shell != shell.PowerShell && shell.StartsWithScript(e.Command) {
		return "eval bash " + quotePOSIX(e.Command)
	}
	return "eval " + quotePOSIX(e.Command)
}

// ready starts a list of tests. The size counts too: a shell takes an empty file for a script that succeeds.
func (p Proxy) ready() string {
	tests := "test -s " + quotePOSIX(p.Binary) + " && test -x " + quotePOSIX(p.Binary) + " && "
	if len(p.Guests) > 0 {
		tests += `test -z "$` + strings.Join(p.Guests, "$") + `" && `
	}
	return tests
}

func parsePOSIX(command string) (text, binary string, ok bool) {
	s := scanner{rest: command}
	for _, before := range []string{"test -s ", " && test -x "} {
		s.expect(before)
		binary = s.posixWord()
	}
	s.skipWords(s.posixWord)
	if s.accept("\n") {
		return s.rest, binary, !s.failed
	}
	s.expect("; eval ") // how earlier releases wrote it for Git Bash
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
