package world

import (
	"path/filepath"
	"strings"

	"hookcap/internal/files"
)

// Filler holds the letters that masking puts in the place of ASCII text, the usual one first.
// None of them can end an escape.
const Filler = "xacdeghijklmopqsvwyzACDEGHIJKLMOPQSVWYZ"

// CouldBe reports whether masking could have made masked of text. It keeps lengths and
// punctuation, so whoever has the original at hand can mostly tell which it was.
func CouldBe(masked, text string) bool {
	if len(masked) != len(text) {
		return false
	}
	isLetter := func(i int) bool { return 0 <= i && i < len(masked) && isNameCharacter(rune(masked[i])) }
	for from := 0; from < len(masked); {
		to := from + 1
		for isLetter(from) && isLetter(to) {
			to++
		}
		// Only a short word of filler can lack the usual letter.
		word := masked[from:to]
		filled := isLetter(from) && (len(word) <= 2 || strings.Contains(word, Filler[:1]))
		for ; from < to; from++ {
			m, t := masked[from], text[from]
			// After a backslash that a code page may swallow, n stands for any letter of an escape.
			isFiller := filled && (strings.IndexByte(Filler, m) >= 0 || m == 'n' && word[0] == 'n') && t < 0x80 && t != '/' && t != '.' && t != ' '
			if m != t && !isFiller && (m < 0x80 || t < 0x80) {
				return false
			}
		}
	}
	return true
}

// Find returns the folder to which names lead from dir, or "" if there is none. If they are
// masked, it returns the first that they could stand for.
func Find(dir string, names []string, masked bool) string {
	if !files.IsDir(dir) {
		return ""
	} else if len(names) == 0 {
		return dir
	}
	if found := Find(filepath.Join(dir, names[0]), names[1:], masked); found != "" || !masked {
		return found
	}
	for _, path := range files.In(dir) {
		if name := filepath.Base(path); name != names[0] && CouldBe(names[0], name) {
			if found := Find(path, names[1:], masked); found != "" {
				return found
			}
		}
	}
	return ""
}
