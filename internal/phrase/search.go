package phrase

import "strings"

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
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// LastLine returns the last line of text that is not blank, without the space around it.
func LastLine(text string) string {
	text = strings.TrimSpace(text)
	return strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
}
