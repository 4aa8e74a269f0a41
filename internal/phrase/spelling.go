package phrase

import "strings"

// Loose returns a name without the differences that people overlook: case and separators.
func Loose(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// Nearest returns the name that wrong is a misspelling of, or "".
func Nearest(wrong string, names []string) string {
	wrong = Loose(Clip(wrong))
	best, least := "", min(len(wrong)/4, 2)+1
	for _, name := range names {
		if d := editDistance(wrong, Loose(name)); d < least {
			best, least = name, d
		}
	}
	return best
}

// Suggest says what to write in place of a wrong name: the nearest one, or else all.
func Suggest(wrong string, names []string) string {
	meant := Nearest(wrong, names)
	for _, name := range names {
		if meant == "" && IsSlip(wrong, name) {
			meant = name
		}
	}
	if meant != "" {
		return "did you mean " + meant + "?"
	}
	return "use " + OneOf(names)
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// IsSlip reports whether wrong is right with one letter changed, added or lost, or with two swapped.
// A plural is no slip: it may be a name of its own.
func IsSlip(wrong, right string) bool {
	if len(right) < 4 || len(wrong) > len(right)+1 || wrong == right+"s" || wrong+"s" == right {
		return false
	}
	for i := 1; i < len(right); i++ {
		if right[i] != right[i-1] && wrong == right[:i-1]+right[i:i+1]+right[i-1:i]+right[i+1:] {
			return true
		}
	}
	return editDistance(wrong, right) == 1
}
