package rules

import (
	"regexp"
	"strings"

	"hookcap/internal/diagnose/trace"
	"hookcap/internal/finding"
	"hookcap/internal/lazy"
)

// A reading is what the author of a pattern seems to have meant, where the hook's language takes it otherwise.
type reading struct {
	meant    string       // as a regular expression
	value    string       // that it was tested on
	shape    lazy.Pattern // that the match must have, if any
	why, fix string
}

// misreadPattern finds a test that failed, and whose pattern matches when it is read as it was meant.
func misreadPattern(r *run) []finding.Finding {
	if r.acted() {
		return nil
	}
	_, file := r.firstText(r.payload.Fields.Files)
	_, text := r.firstText(r.payload.Fields.Texts)
	subject := file + "\n" + text // what a guard's patterns are for
	for _, e := range r.trace.Of(trace.Step, trace.Program) {
		for _, read := range append(shellReadings(e, subject), sourceReadings(e.Code, subject)...) {
			if match := firstMatch(read.meant, read.value); read.shape.In(match) {
				return one(at(e, r.missed("the pattern did not match: "+read.why, read.fix, quote("it was to match", match))))
			}
		}
	}
	return nil
}

func firstMatch(pattern, text string) string {
	re, err := regexp.Compile(pattern)
	if err != nil {
		return ""
	}
	return re.FindString(text)
}

// shellReadings reads the pattern of a shell's failed test as most languages would.
func shellReadings(e trace.Event, subject string) []reading {
	const (
		perlOnly     lazy.Pattern = `\\d|\(\?[:i]`
		extendedOnly lazy.Pattern = `[^\\][|+]`
		quotedRegexp lazy.Pattern = `=~ *(?:"[^"$]*[\^|*+\\][^"]*"|'[^']*[\^|*+\\][^']*'|"\$\{?\w+\}?") *\]\]`
	)
	if len(e.Args) < 2 || e.Status != 1 {
		return nil
	}
	pattern, options := "(?m)"+e.Args[len(e.Args)-1], strings.Join(e.Args[1:len(e.Args)-1], "")
	switch isGrep := e.Kind == trace.Program && e.Name == "grep" && !strings.ContainsAny(options, "FPv"); {
	case isGrep && perlOnly.In(pattern):
		return []reading{{pattern, subject, "", `grep knows neither \d nor (?:...)`, "write [0-9] and plain (...)"}}
	case isGrep && !strings.Contains(options, "E") && extendedOnly.In(e.Args[len(e.Args)-1]) && !strings.Contains(pattern, `\|`):
		return []reading{{pattern, subject, "", "without -E, grep takes | and + for plain characters", "use grep -E"}}
	case len(e.Args) == 5 && e.Args[2] == "=~" && quotedRegexp.In(e.Code):
		return []reading{{"(?m)" + e.Args[3], e.Args[1], "", "after =~, bash takes a quoted pattern for plain text", "put the pattern in a variable, and use that without quotes"}}
	case len(e.Args) == 5 && e.Args[0] == "[" && strings.HasPrefix(e.Args[2], "=") && strings.Contains(e.Args[3], "*"):
		return []reading{{trace.Glob(e.Args[3]), e.Args[1], "", "[ ] compares plain text, and knows no wildcards", "use [[ ]] with the pattern unquoted, or case"}}
	}
	return nil
}

// sourceReadings reads the patterns on a line without a \b that stands beside a sign, and with the backslashes that a plain string takes.
func sourceReadings(code, subject string) (all []reading) {
	const (
		delimited lazy.Pattern = `/((?:\\.|[^/\\\s])(?:\\.|[^/\\])*)/|'([^']*)'|"([^"]*)"`
		inString  lazy.Pattern = `\bre\.\w+\(["']((?:[^"'\\]|\\[^b\\])*\\b[^"']*)["']|RegExp\(["']([^"'\\]*\\[bsdw][^"']*)["']`
		why, fix               = `\b holds only beside a letter, a digit or _, and here it stands beside a sign`, `drop that \b, or write (^|\s) or (\s|$)`
	)
	if !strings.Contains(code, `\`) {
		return nil
	}
	for _, literal := range delimited.Regexp().FindAllStringSubmatch(code, 10) {
		if pattern := literal[1] + literal[2] + literal[3]; firstMatch(pattern, subject) == "" {
			all = append(all, reading{strings.TrimSuffix(pattern, `\b`), subject, `[^\w\s]$`, why, fix}, reading{strings.TrimPrefix(pattern, `\b`), subject, `^[^\w\s]`, why, fix})
		}
	}
	return append(all, reading{inString.Group(code), subject, "", "it stands in a plain string, which takes its backslashes for escapes of its own", `write r"..." in Python, or /.../ in JavaScript`})
}
