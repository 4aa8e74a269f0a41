package mask

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"hookcap/capture"
	"hookcap/internal/export/shrink"
)

// Advise returns the least that must be kept besides keep for survives to accept
// the masked call: single words if they will do, and else fields. It returns nil
// if keeping every field is not enough. survives is asked at most tries times.
func Advise(c *capture.Call, keep []string, tries int, survives func(*capture.Call) bool) []string {
	spent := func() bool { return tries <= 0 }
	suffices := func(more []string) bool {
		tries--
		return len(more) > 0 && survives(New(slices.Concat(keep, more)...).Call(c))
	}
	first := New(keep...)
	first.Call(c)
	var fields []string
	for _, field := range first.Summary().Masked { // the largest are the first to go
		fields = append(fields, field.Name)
	}
	if !suffices(fields) {
		return nil
	}
	fields = shrink.List(fields, suffices, spent)

	// Each word is searched for in the whole call.
	const maxWork = 1 << 28
	const few = 6 // more is no longer a list that a person would check
	// A guard may need the signs in a word too, as in --no-verify.
	for _, word := range []string{`\w+|[^\x00-\x7f]+`, `[^\s"\\]+`} {
		words := wordsIn(c, fields, word)
		if spent() || len(words)*(len(c.Stdin.Data)+len(c.Stdout.Data)+len(c.Stderr.Data)) > maxWork || !suffices(words) {
			continue
		}
		if words = shrink.List(words, suffices, spent); len(words) <= few {
			return words
		}
	}
	return fields
}

// wordsIn returns each different match of a pattern in some fields of a call.
func wordsIn(c *capture.Call, fields []string, word string) (words []string) {
	r := New(fields...)
	r.keptText = [][]byte{}
	r.Call(c)
	seen := map[string]bool{}
	pattern := regexp.MustCompile(`\\[\\nrt]|(` + word + `)`)
	for _, text := range r.keptText {
		for _, found := range pattern.FindAllSubmatch(text, -1) {
			// As a wish, a word that is also a member's name would keep that member.
			if word := string(found[1]); word != "" && !seen[word] && !vocabulary().isKey(word) {
				seen[word], words = true, append(words, word)
			}
		}
	}
	return words
}

// Reveals returns the different pieces of a call's text that more would bring to light, beyond what keep does.
func Reveals(c *capture.Call, keep, more []string) (pieces []string) {
	texts := func(c *capture.Call) [][]byte {
		all := [][]byte{c.Stdin.Data, c.Stdout.Data, c.Stderr.Data, []byte(c.Command.String()), []byte(c.Context.Dir)}
		for _, name := range slices.Sorted(maps.Keys(c.Context.Env)) {
			all = append(all, []byte(c.Context.Env[name]))
		}
		return all
	}
	plain, before, after := texts(c), texts(New(keep...).Call(c)), texts(New(slices.Concat(keep, more)...).Call(c))
	seen := map[string]bool{}
	for i, text := range after[:min(len(after), len(plain), len(before))] {
		if len(text) != len(plain[i]) || len(text) != len(before[i]) {
			continue
		}
		for _, piece := range newIn(text, before[i], plain[i]) {
			if !seen[piece] {
				seen[piece], pieces = true, append(pieces, piece)
			}
		}
	}
	return pieces
}

// newIn returns the pieces of the plain text that are in after and were not in before. All three have one length.
func newIn(after, before, plain []byte) (pieces []string) {
	shown := func(i int) bool {
		return 0 <= i && i < len(plain) && after[i] == plain[i] && plain[i] != '"' && plain[i] != '\n'
	}
	// Filler can happen to be the real letter, and punctuation may have been there before.
	inWord := func(i int) bool { return shown(i) && (isWordByte(plain[i]) || plain[i] >= utf8.RuneSelf) }
	for at := 0; at < len(plain); at++ {
		from, to := -1, 0
		for ; shown(at); at++ {
			if before[at] != plain[at] {
				if to = at + 1; from < 0 {
					from = at
				}
			}
		}
		if from < 0 {
			continue
		}
		for inWord(from) && inWord(from-1) && (from < 2 || plain[from-2] != '\\') {
			from--
		}
		for inWord(to-1) && inWord(to) {
			to++
		}
		pieces = append(pieces, strings.ToValidUTF8(string(plain[from:to]), ""))
	}
	return pieces
}
