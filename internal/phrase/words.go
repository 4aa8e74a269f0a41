package phrase

import "strings"

// BaseName returns the last element of a path from any operating system.
func BaseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// ClipTo shortens text to a number of characters, marks the cut, and lets go of the rest.
func ClipTo(text string, limit int) string {
	count := 0
	for i := range text {
		if count++; count > limit {
			return text[:i] + "..."
		}
	}
	return strings.Clone(text)
}

// OneOf joins names as alternatives: "a, b or c".
func OneOf(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

// Clip shortens a stranger's text to fit a message.
func Clip(text string) string { return ClipTo(text, 200) }
