package swap

import (
	"strings"

	"hookcap/internal/jsonstr"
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
		_, size := jsonstr.Next([]byte(rest[:min(len(rest), len(`\ud83d\ude80`))]))
		all, rest = append(all, rest[:size]), rest[size:]
	}
	return all
}
