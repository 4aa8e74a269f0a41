package wrapped

import (
	"strings"

	"hookcap/internal/lazy"
	"hookcap/internal/shell"
)

const anyShellStart = `/bin/sh -c 'test -s "$1" && test -x "$1" && `

// anyShell makes one plain command of the entry, so that whatever the agent puts around it, such as
// a pipe or a here-document, reaches hookcap as it would have reached the original.
func (p Proxy) anyShell(e Entry) string {
	return anyShellStart + shell.RoomForGo + ` && exec "$1" wrap ` + hostFlag + p.Host + ` --log "$2" -c "$3"; exec /bin/sh -c "$3"' sh ` +
		quotePOSIX(p.Binary) + " " + quotePOSIX(p.Log) + " " + quotePOSIX(e.Command)
}

func parseAnyShell(command string) (text, binary string, ok bool) {
	if !strings.HasPrefix(command, anyShellStart) {
		return "", "", false
	}
	s := scanner{rest: strings.TrimPrefix(command, "/bin/sh -c ")}
	s.posixWord()
	s.expect(" sh ")
	binary = s.posixWord()
	for range 2 {
		s.expect(" ")
		text = s.posixWord()
	}
	return text, binary, !s.failed && s.rest == ""
}

const (
	quotedText lazy.Pattern = `'[^'\\]*'|"(?:[^"\\$` + "`" + `]|\$\w+|\$\{\w+\})*"`
	plainLine  lazy.Pattern = `^(?:[^\\'"$` + "`" + `\n*?\[\](){}!#<>&]|\$\w+|\$\{\w+\}|&&|[12]?>&[12]|>>?|<\s*[\w/.])*$`
	shellWord  lazy.Pattern = `(?:^|[;&|]\s*)(?:source|function|declare|local|let|set|shopt|read|echo -\w+|time|alias|\.)\s|==`
)

// Portable reports whether a command line is so plain that sh, bash and zsh all do the same with it.
func Portable(command string) bool {
	bare := quotedText.Regexp().ReplaceAllString(command, "/")
	return plainLine.In(bare) && !shellWord.In(strings.TrimSpace(bare))
}
