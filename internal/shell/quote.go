package shell

import (
	"path/filepath"
	"runtime"
	"strings"
	"unicode"
)

// Quote returns word as one word of a POSIX shell.
func Quote(word string) string {
	if isPlain(word, "@%+:,./-_") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// PowerShellQuotes all open and close a single-quoted string.
const PowerShellQuotes = "'‘’‚‛"

// QuotePowerShell returns word as a PowerShell string, in which nothing expands.
func QuotePowerShell(word string) string {
	var quoted strings.Builder
	for _, r := range word {
		if quoted.WriteRune(r); strings.ContainsRune(PowerShellQuotes, r) {
			quoted.WriteRune(r)
		}
	}
	return "'" + quoted.String() + "'"
}

// Join returns a command line to paste into this machine's usual shell.
func Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case runtime.GOOS != "windows":
			quoted[i] = Quote(word)
		case isPlain(word, `:./\-_`):
			quoted[i] = word
		default:
			quoted[i] = QuotePowerShell(word)
		}
	}
	return strings.Join(quoted, " ")
}

func isPlain(word, punctuation string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool {
		alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !alphanumeric && !strings.ContainsRune(punctuation, r)
	})
}

// NeedsNoQuotes reports whether every shell takes a path, with forward slashes, for one word.
func NeedsNoQuotes(path string) bool {
	ascii := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsMark(r) {
			return 'a'
		}
		return r
	}, filepath.ToSlash(path))
	return isPlain(ascii, ":./-_~+")
}

// Words splits a command line that has no shell syntax but quotes.
func Words(line string) (words []string) {
	var word strings.Builder
	var quote rune
	started, escaped := false, false
	for _, r := range line + " " {
		switch {
		case escaped:
			word.WriteRune(r)
			escaped = false
		case r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote, started = r, true
		case quote == 0 && r == '\\':
			escaped, started = true, true
		case quote != 0 || !unicode.IsSpace(r):
			word.WriteRune(r)
			started = true
		case started:
			words, started = append(words, word.String()), false
			word.Reset()
		}
	}
	return words
}

// SplitPrefix returns the program and the arguments of a shell prefix, in which they start at the last " -".
func SplitPrefix(prefix string) []string {
	if i := strings.LastIndex(prefix, " -"); i > 0 {
		return append([]string{prefix[:i]}, Words(prefix[i:])...)
	}
	return []string{prefix}
}
