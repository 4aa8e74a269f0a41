package agent

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"hookcap/internal/phrase"
)

// A Matcher is a hook group's matcher, as its agent reads it on one event.
type Matcher struct {
	Text  string
	Kind  MatcherKind
	Names []string // of a MatchList
	Err   error    // why it is MatchInvalid

	facts  *Facts
	event  Event
	search Search
}

// A MatcherKind says how a matcher is read.
type MatcherKind string

// The kinds of matcher.
const (
	MatchAll     MatcherKind = "all"     // empty or *
	MatchIgnored MatcherKind = "ignored" // the event has nothing to test, so the hook always runs
	MatchList    MatcherKind = "list"    // exact names
	MatchRegexp  MatcherKind = "regexp"
	MatchInvalid MatcherKind = "invalid" // matches nothing
)

// ErrTooSlow reports a regular expression that is too long, or backtracks for too long, to be tried.
var ErrTooSlow = errors.New("the regular expression backtracks for too long")

// MaxStalls is how many matchers that are too slow are worth waiting for.
const MaxStalls = 5

// matchTimeout bounds one try of a regular expression.
const matchTimeout = 200 * time.Millisecond

// maxPattern bounds the length of one that is compiled. A longer one counts as too slow.
const maxPattern = 64 << 10

// An Engine compiles a regular expression into a Search.
type Engine func(pattern string) (Search, error)

// A Search reports whether its pattern is found in a text.
type Search func(text string) (bool, error)

// NewMatcher reads a matcher in the usual way. Text that has only letters, digits and
// some punctuation is a list of exact names, and any other is for the engine.
func (f *Facts) NewMatcher(event, text, punctuation string, compile Engine) Matcher {
	if strings.ContainsFunc(text, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune(punctuation, r) }) {
		return f.Pattern(event, text, compile)
	}
	var names []string
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '|' || r == ',' }) {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return f.List(event, text, names...)
}

// List returns a matcher of exact names, unless its text is empty or *, or the event ignores it.
func (f *Facts) List(event, text string, names ...string) Matcher {
	e, known := f.Event(event)
	m := Matcher{Text: text, facts: f.On(event), event: e}
	switch {
	case text == "" || text == "*":
		m.Kind = MatchAll
	case known && e.Subject == "":
		m.Kind = MatchIgnored
	default:
		m.Kind, m.Names = MatchList, names
	}
	return m
}

// Pattern is like List, for a regular expression.
func (f *Facts) Pattern(event, text string, compile Engine) Matcher {
	m := f.List(event, text)
	if m.Kind == MatchList {
		m.Kind = MatchRegexp
		if len(text) > maxPattern {
			m.search = func(string) (bool, error) { return false, ErrTooSlow }
		} else if m.search, m.Err = compile(text); m.Err != nil {
			m.Kind = MatchInvalid
		}
	}
	return m
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// RE2 is the Engine of Go. It stands in for Rust's too, as both follow RE2 and neither backtracks.
func RE2(pattern string) (Search, error) {
	re, err := regexp.Compile(pattern)
	return func(text string) (bool, error) { return re.MatchString(text), nil }, err
}

// Match reports whether the matcher selects subject, which is the payload's value
// for the event's Subject, such as a tool's name. The only error is [ErrTooSlow].
func (m Matcher) Match(subject string) (bool, error) {
	if m.Kind == MatchAll || m.Kind == MatchIgnored {
		return true, nil
	}
	for _, name := range m.namesOf(subject) {
		if slices.Contains(m.Names, name) {
			return true, nil
		}
		if m.Kind == MatchRegexp {
			if found, err := m.search(name); found || err != nil {
				return found, err
			}
		}
	}
	return false, nil
}

// namesOf returns each name under which a matcher sees subject.
func (m Matcher) namesOf(subject string) []string {
	switch {
	case m.event.AboutTool():
		tool, _ := m.facts.Tool(subject)
		return append([]string{tool.Name}, tool.Aliases...)
	case m.event.Tests == FileName:
		return []string{phrase.BaseName(subject)}
	}
	return []string{subject}
}

// Answer returns what Match does, and the reason as a clause. It gives Maybe for a regular expression that is too slow to be tried.
func (m Matcher) Answer(subject string) (Answer, string) {
	matches, err := m.Match(subject)
	switch {
	case err != nil:
		return Maybe, fmt.Sprintf("%v on %q, and can stall the agent", err, subject)
	case m.Kind == MatchAll:
		return Yes, "the matcher selects everything"
	case m.Kind == MatchIgnored:
		return Yes, m.event.Name + " ignores matchers"
	case m.Kind == MatchInvalid:
		return No, fmt.Sprintf("%q is not a valid regular expression (%v), so it matches nothing", m.Text, m.Err)
	case matches:
		return Yes, fmt.Sprintf("%q matches %s", m.Text, subject)
	case m.Kind == MatchList:
		return No, fmt.Sprintf("%q is a list of exact names, and %s is not one of them%s", m.Text, subject, m.listHint(subject))
	}
	return No, fmt.Sprintf("%q is a regular expression, and is not found in %s%s", m.Text, subject, m.regexpHint(subject))
}

// SelectsAll reports whether the hook runs whatever the subject is.
func (m Matcher) SelectsAll() bool {
	return m.Kind == MatchAll || m.Kind == MatchIgnored || m.Text == ".*"
}

func (m Matcher) listHint(subject string) string {
	for _, name := range m.Names {
		switch {
		case strings.EqualFold(name, subject):
			return "; letter case counts"
		case strings.HasPrefix(name, "mcp__") && strings.HasPrefix(subject, name):
			return fmt.Sprintf("; for all of a server's tools write %s__.*", strings.TrimRight(name, "_"))
		case slices.Contains(strings.Fields(name), subject):
			return "; separate names with |, not with spaces"
		}
	}
	return ""
}

func (m Matcher) regexpHint(subject string) string {
	switch {
	case strings.Contains(m.Text, subject+"("):
		return "; a matcher sees only the name, never the arguments"
	case strings.ContainsAny(m.Text, ", ") && strings.Contains(m.Text, subject):
		return "; commas and spaces are literal in it, so separate names with | alone"
	}
	return ""
}
