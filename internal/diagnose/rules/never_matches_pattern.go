package rules

import (
	"regexp"
	"strings"

	"hookcap/internal/diagnose/trace"
	"hookcap/internal/finding"
	"hookcap/internal/jsonstr"
	"hookcap/internal/lazy"
)

// The patterns that mean something else than they seem to.

// otherDialect finds a shell's test that failed, and whose pattern matches when it is read as most languages would.
func (neverMatches) otherDialect(r *run) []finding.Finding {
	const (
		perlOnly     lazy.Pattern = `\\d|\(\?[:i]`
		extendedOnly lazy.Pattern = `[^\\][|+]`
		quotedRegexp lazy.Pattern = `=~ *(?:"[^"$]*[\^|*+\\][^"]*"|'[^']*[\^|*+\\][^']*'|"\$\{?\w+\}?") *\]\]`
	)
	text := r.subjectText()
	for _, e := range r.trace.Of(trace.Step, trace.Program) {
		if len(e.Args) < 2 || e.Status != 1 || r.acted() {
			continue
		}
		var why, fix string
		value, pattern, options := text, e.Args[len(e.Args)-1], strings.Join(e.Args[1:len(e.Args)-1], "")
		switch isGrep := e.Kind == trace.Program && e.Name == "grep" && !strings.ContainsAny(options, "FPv"); {
		case isGrep && perlOnly.In(pattern):
			why, fix = `grep knows neither \d nor (?:...)`, "write [0-9] and plain (...)"
		case isGrep && !strings.Contains(options, "E") && extendedOnly.In(pattern) && !strings.Contains(pattern, `\|`):
			why, fix = "without -E, grep takes | and + for plain characters", "use grep -E"
		case len(e.Args) == 5 && e.Args[2] == "=~" && quotedRegexp.In(e.Code):
			value, pattern, why, fix = e.Args[1], e.Args[3], "after =~, bash takes a quoted pattern for plain text", "put the pattern in a variable, and use that without quotes"
		case len(e.Args) == 5 && e.Args[0] == "[" && strings.HasPrefix(e.Args[2], "=") && strings.Contains(e.Args[3], "*"):
			value, pattern = e.Args[1], "^"+strings.ReplaceAll(regexp.QuoteMeta(e.Args[3]), `\*`, ".*")+"$"
			why, fix = "[ ] compares plain text, and knows no wildcards", "use [[ ]] with the pattern unquoted, or case"
		default:
			continue
		}
		if re, err := regexp.Compile("(?m)" + pattern); err == nil && re.FindString(value) != "" {
			return one(at(e, r.missed("the pattern did not match: "+why, fix, quote("it was to match", re.FindString(value)))))
		}
	}
	return nil
}

// falseBoundary finds a regular expression that failed only because a \b stands beside a character that is not part of a word.
func (neverMatches) falseBoundary(r *run) []finding.Finding {
	const (
		bounded    lazy.Pattern = `/((?:\\.|[^/\\\s])(?:\\.|[^/\\])*)/|'([^']*)'|"([^"]*)"`
		endsOther  lazy.Pattern = `[^\w\s]$`
		opensOther lazy.Pattern = `^[^\w\s]`
	)
	text := r.subjectText()
	for _, e := range r.trace.Of(trace.Step) {
		if !strings.Contains(e.Code, `\b`) || r.acted() {
			continue
		}
		for _, literal := range bounded.Regexp().FindAllStringSubmatch(e.Code, 10) {
			pattern := literal[1] + literal[2] + literal[3]
			if re, err := regexp.Compile(pattern); err != nil || re.MatchString(text) {
				continue
			}
			for loose, edge := range map[string]lazy.Pattern{strings.TrimSuffix(pattern, `\b`): endsOther, strings.TrimPrefix(pattern, `\b`): opensOther} {
				if re, err := regexp.Compile(loose); err == nil && edge.In(re.FindString(text)) {
					return one(at(e, r.missed(`the pattern did not match: \b holds only beside a letter, a digit or _, and here it stands beside a sign`,
						`drop that \b, or write (^|\s) or (\s|$)`, quote("it was to match", re.FindString(text)))))
				}
			}
		}
	}
	return nil
}

// eatenEscape finds a regular expression in a plain string, where the language took a backslash for its own.
func (neverMatches) eatenEscape(r *run) []finding.Finding {
	const inString lazy.Pattern = `\bre\.\w+\(["']((?:[^"'\\]|\\[^b\\])*\\b[^"']*)["']|RegExp\(["']([^"'\\]*\\[bsdw][^"']*)["']`
	for _, e := range r.trace.Of(trace.Step) {
		if re, err := regexp.Compile(inString.Group(e.Code)); err == nil && re.FindString(r.subjectText()) != "" && !r.acted() {
			return one(at(e, r.missed("the pattern did not match: it stands in a plain string, which takes its backslashes for escapes of its own",
				`write r"..." in Python, or /.../ in JavaScript`, quote("it was to match", re.FindString(r.subjectText())))))
		}
	}
	return nil
}

// subjectText returns the file and the text of the call, which a guard's patterns are for, each on its own line.
func (r *run) subjectText() string {
	fields := r.payload.Fields
	return r.payload.Get(jsonstr.First(r.payload.Raw, fields.Files...)) + "\n" + r.payload.Get(jsonstr.First(r.payload.Raw, fields.Texts...))
}
