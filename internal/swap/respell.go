package swap

import (
	"strings"
	"unicode/utf8"

	"hookcap/internal/settings"
)

// respell returns a literal for text that keeps the escapes of an old literal,
// such as \u00e9 or \/. One of the two strings must hold all the characters of the
// other in order, as a wrapped command holds its original. Characters are paired
// from the end, in the same way in both directions, so respelling back gives the
// old literal again without anything having been stored.
func respell(old, text string) string {
	from, to := characters(old), characters(settings.Quote(text))
	for i, j := len(from)-1, len(to)-1; i >= 0 && j >= 0; {
		switch {
		case from[i] == to[j] || settings.Unquote(`"`+from[i]+`"`) == settings.Unquote(`"`+to[j]+`"`):
			to[j] = from[i]
			i, j = i-1, j-1
		case len(from) > len(to):
			i--
		default:
			j--
		}
	}
	return `"` + strings.Join(to, "") + `"`
}

// characters splits a string literal into the spellings of its characters.
func characters(literal string) []string {
	var all []string
	for rest := literal[1 : len(literal)-1]; rest != ""; {
		_, size := utf8.DecodeRuneInString(rest)
		switch {
		case len(rest) >= 12 && rest[:2] == `\u` && rest[6:8] == `\u` && utf8.RuneCountInString(settings.Unquote(`"`+rest[:12]+`"`)) == 1:
			size = 12 // a surrogate pair
		case strings.HasPrefix(rest, `\u`):
			size = 6
		case rest[0] == '\\':
			size = 2
		}
		all, rest = append(all, rest[:size]), rest[size:]
	}
	return all
}
