package host

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Matcher is a hook group's matcher, as its host reads it on one event.
type Matcher struct {
	Text  string
	Kind  MatcherKind
	Names []string // of a MatchList
	Err   error    // why it is MatchInvalid

	host   *Host
	event  Event
	search func(string) (bool, error)
}

// A MatcherKind says how a matcher is read.
type MatcherKind string

// The kinds of matcher.
const (
	MatchAll     MatcherKind = "all"     // empty or *
	MatchIgnored MatcherKind = "ignored" // the event has nothing to test, so the hook always runs
	MatchList    MatcherKind = "list"    // exact names
	MatchRegexp  MatcherKind = "regexp"  // unanchored
	MatchInvalid MatcherKind = "invalid" // matches nothing
)

// ErrTooSlow reports a regular expression that backtracks for too long to be tried.
var ErrTooSlow = errors.New("the regular expression backtracks for too long")

// matchTimeout bounds one try of a regular expression.
const matchTimeout = 200 * time.Millisecond

// Matcher reads a matcher of the named event. An absent one is "".
func (h *Host) Matcher(event, text string) Matcher {
	e, known := h.Event(event)
	m := Matcher{Text: text, host: h, event: e}
	punctuation := "_|"
	if h.Dialect == Lenient && !e.NarrowLists {
		punctuation = "_|,- "
	}
	switch {
	case text == "" || text == "*":
		m.Kind = MatchAll
	case known && e.Subject == "":
		m.Kind = MatchIgnored
	case !strings.ContainsFunc(text, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune(punctuation, r) }):
		m.Kind = MatchList
		for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '|' || r == ',' }) {
			if name = strings.TrimSpace(name); name != "" {
				m.Names = append(m.Names, name)
			}
		}
	default:
		m.Kind = MatchRegexp
		compile := compileJavaScript
		if h.Dialect == Strict {
			compile = compileRust
		}
		if m.search, m.Err = compile(text); m.Err != nil {
			m.Kind = MatchInvalid
		}
	}
	return m
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// compileRust stands in Go's engine for Rust's: both follow RE2, and neither backtracks.
func compileRust(pattern string) (func(string) (bool, error), error) {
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
		tool, _ := m.host.Tool(subject)
		return append([]string{tool.Name}, tool.Aliases...)
	case m.event.Subject == "file_path":
		return []string{subject[strings.LastIndexAny(subject, `/\`)+1:]}
	}
	return []string{subject}
}

// Explain returns what Match does, and the reason as a clause.
func (m Matcher) Explain(subject string) (matches bool, why string) {
	matches, err := m.Match(subject)
	switch {
	case err != nil:
		return false, fmt.Sprintf("%v on %q, and can stall the agent", err, subject)
	case m.Kind == MatchAll:
		return true, "the matcher selects everything"
	case m.Kind == MatchIgnored:
		return true, m.event.Name + " ignores matchers"
	case m.Kind == MatchInvalid:
		return false, fmt.Sprintf("%q is not a valid regular expression (%v), so it matches nothing", m.Text, m.Err)
	case matches:
		return true, fmt.Sprintf("%q matches %s", m.Text, subject)
	case m.Kind == MatchList:
		return false, fmt.Sprintf("%q is a list of exact names, and %s is not one of them%s", m.Text, subject, m.listHint(subject))
	}
	return false, fmt.Sprintf("%q is a regular expression, and is not found in %s%s", m.Text, subject, m.regexpHint(subject))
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
