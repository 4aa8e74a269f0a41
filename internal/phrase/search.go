package phrase

import (
	"slices"
	"strings"
)

// Listed reports whether an item is one of the words of a list that is separated by spaces.
func Listed(list, item string) bool {
	for word := range strings.FieldsSeq(list) {
		if word == item {
			return true
		}
	}
	return false
}

// ContainsAny reports whether text has one of the parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// LastLine returns the last line of text that is not blank, without the space around it.
func LastLine(text string) string {
	text = strings.TrimSpace(text)
	return strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
}
