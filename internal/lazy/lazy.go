// Package lazy puts off work that every hook call would otherwise pay for at start-up.
package lazy

import (
	"regexp"
	"strings"
	"sync"
)

// A Pattern is a regular expression that is compiled when first used. Declare it as a constant.
type Pattern string

var compiled sync.Map // Pattern to *regexp.Regexp

// Regexp returns the compiled pattern.
func (p Pattern) Regexp() *regexp.Regexp {
	re, ok := compiled.Load(p)
	if !ok {
		re, _ = compiled.LoadOrStore(p, regexp.MustCompile(string(p)))
	}
	return re.(*regexp.Regexp)
}

// In reports whether the pattern is found in a text that is not empty.
func (p Pattern) In(text string) bool { return text != "" && p.Regexp().MatchString(text) }

// Index returns the offset of the first match, or -1.
func (p Pattern) Index(text string) int {
	if at := p.Regexp().FindStringIndex(text); at != nil {
		return at[0]
	}
	return -1
}

// Group returns the first group that took part in the first match, or "".
func (p Pattern) Group(text string) string {
	if text == "" {
		return ""
	}
	for i, group := range p.Regexp().FindStringSubmatch(text) {
		if i > 0 && group != "" {
			return group
		}
	}
	return ""
}

// Line returns the first line of text that matches, without the space around it, or "".
func (p Pattern) Line(text string) string {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); p.In(line) {
			return line
		}
	}
	return ""
}
