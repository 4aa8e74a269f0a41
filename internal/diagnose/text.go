package diagnose

import (
	"regexp"
	"strings"
	"sync"

	"hookcap/internal/phrase"
)

// A pattern is a regular expression that is compiled when first used, so that a
// hook call, which links this package, never pays for it.
type pattern string

var compiled sync.Map // pattern to *regexp.Regexp

func (p pattern) regexp() *regexp.Regexp {
	re, ok := compiled.Load(p)
	if !ok {
		re, _ = compiled.LoadOrStore(p, regexp.MustCompile(string(p)))
	}
	return re.(*regexp.Regexp)
}

func (p pattern) in(text string) bool { return text != "" && p.regexp().MatchString(text) }

// group returns the first group that took part in the first match, or "".
func (p pattern) group(text string) string {
	if text == "" {
		return ""
	}
	for i, group := range p.regexp().FindStringSubmatch(text) {
		if i > 0 && group != "" {
			return group
		}
	}
	return ""
}

// line returns the first line of text that matches, or "".
func (p pattern) line(text string) string {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); p.in(line) {
			return line
		}
	}
	return ""
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
}

// baseName returns the last element of a path from any operating system.
func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// isAbsolute reports whether a path from any operating system starts at a root.
func isAbsolute(path string) bool {
	return strings.HasPrefix(path, "/") || strings.HasPrefix(path, `\`) || len(path) > 1 && path[1] == ':'
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// loose returns a name without the differences that people overlook: case and separators.
func loose(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// nearest returns the name that wrong is a misspelling of, or "".
func nearest(wrong string, names []string) string {
	wrong = loose(clip(wrong))
	best, least := "", min(len(wrong)/4, 2)+1
	for _, name := range names {
		if d := editDistance(wrong, loose(name)); d < least {
			best, least = name, d
		}
	}
	return best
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

// isSlip reports whether wrong is right with one letter changed, added or lost, or with two swapped.
// A plural is no slip: it may be a name of its own.
func isSlip(wrong, right string) bool {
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

func clip(text string) string { return phrase.Clip(text) }
