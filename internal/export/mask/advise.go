package mask

import (
	"regexp"
	"slices"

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
	words := wordsIn(c, fields)
	if spent() || len(words)*(len(c.Stdin.Data)+len(c.Stdout.Data)+len(c.Stderr.Data)) > maxWork || !suffices(words) {
		return fields
	}
	const few = 6 // more is no longer a list that a person would check
	if words = shrink.List(words, suffices, spent); len(words) > few {
		return fields
	}
	return words
}

// wordsIn returns each different word in some fields of a call.
func wordsIn(c *capture.Call, fields []string) (words []string) {
	r := New(fields...)
	r.Call(c)
	seen := map[string]bool{}
	pattern := regexp.MustCompile(`\\[\\nrt]|(\w+|[^\x00-\x7f]+)`)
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
