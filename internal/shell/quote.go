package shell

import (
	"runtime"
	"strings"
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
