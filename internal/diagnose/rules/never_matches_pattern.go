package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"hookcap/internal/diagnose/trace"
	"hookcap/internal/files"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// A reading is what the author of a pattern seems to have meant, where the hook's language takes it otherwise.
type reading struct {
	meant    string       // as a regular expression
	value    string       // that it was tested on
	shape    lazy.Pattern // that the match must have, if any; an empty match never counts
	why, fix string
}

// misreadPattern finds a test that failed, and whose pattern matches when it is read as it was meant.
func misreadPattern(r *run) *report {
	if r.acted() {
		return nil
	}
	_, file := r.firstText(r.payload.Fields.Files)
	_, text := r.firstText(r.payload.Fields.Texts)
	subject := strings.TrimSpace(file + "\n" + text) // what a guard's patterns are for
	for _, e := range r.trace.Of(trace.Step, trace.Program) {
		if f := firstMisread(r, append(shellReadings(e, subject), boundaryReadings(e.Code, subject)...)...); f != nil {
			return f.at(e)
		}
	}
	for _, src := range r.sources() {
		if f := cmp.Or(eatenEscape(r, src, subject), doubledEscape(r, src, subject), joinedItems(r, src, subject), lostCapitals(r, src, file, text)); f != nil {
			return f
		}
	}
	return keptLineEnd(r, file, text)
}

func firstMisread(r *run, all ...reading) *report {
	for _, read := range all {
		if match := firstMatch(read.meant, read.value); read.shape.In(match) {
			return r.missed("the pattern did not match: "+read.why, read.fix, quote("it was to match", match))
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
	case len(e.Args) == 5 && e.Command() == "[" && strings.HasPrefix(e.Args[2], "=") && strings.Contains(e.Args[3], "*"):
		return []reading{{trace.Glob(e.Args[3]), e.Args[1], "", "[ ] compares plain text, and knows no wildcards", "use [[ ]] with the pattern unquoted, or case"}}
	}
	return nil
}

// boundaryReadings reads the patterns on a line without a \b that stands beside a sign.
func boundaryReadings(code, subject string) (all []reading) {
	const (
		delimited lazy.Pattern = `/((?:\\.|[^/\\\s])(?:\\.|[^/\\])*)/|'([^']*)'|"([^"]*)"`
		why, fix               = `\b holds only beside a letter, a digit or _, and here it stands beside a sign`, `drop that \b, or write (^|\s) or (\s|$)`
	)
	if !strings.Contains(code, `\b`) {
		return nil
	}
	for _, literal := range delimited.Regexp().FindAllStringSubmatch(code, 10) {
		if pattern := literal[1] + literal[2] + literal[3]; firstMatch(pattern, subject) == "" {
			all = append(all, reading{strings.TrimSuffix(pattern, `\b`), subject, `[^\w\s]$`, why, fix}, reading{strings.TrimPrefix(pattern, `\b`), subject, `^[^\w\s]`, why, fix})
		}
	}
	return all
}

// keptLineEnd finds a test of one of the call's texts against the lines of a file, each with its line end.
// A trace has only the first rounds of a loop, so one such test stands for all the lines of that file.
func keptLineEnd(r *run, texts ...string) *report {
	e, tested, pattern := testWithLineEnd(r.trace, texts)
	if pattern == "" {
		return nil
	}
	for _, path := range r.trace.Files(trace.Read) {
		content, _ := files.Read(path)
		if !strings.Contains("\n"+string(content), "\n"+pattern) {
			continue
		}
		why := "each line of " + phrase.BaseName(path) + " still has its newline or carriage return when it is tested"
		const fix = `strip each line: line.strip(), line.trim() or ${line%$'\r'}`
		for _, line := range endedLine.Regexp().FindAllStringSubmatch(string(content), 1000) {
			if f := firstMisread(r, reading{literally(line[1]), tested, "", why, fix}, reading{line[1], tested, "", why, fix}); f != nil {
				return f.at(e)
			}
		}
	}
	return nil
}

// endedLine is a line that has a line end, and is neither blank nor a comment. Its group is the text.
const endedLine lazy.Pattern = `(?m)^([^#\s][^\r\n]*)\r?\n`

// testWithLineEnd returns the first test that has one of some texts as an operand, and another operand with a line end.
func testWithLineEnd(t *trace.Trace, texts []string) (e trace.Event, tested, pattern string) {
	const (
		name  lazy.Pattern = `[A-Za-z_]\w*`
		tests lazy.Pattern = `\bif\b|\bgrep\b|=~|==`
	)
	values := map[string]string{}
	for _, e := range t.Of(trace.Value, trace.Step) {
		if e.Kind == trace.Value {
			values[e.Name] = e.Text
		} else if tests.In(e.Code) && !tidies.In(e.Code) {
			operands := slices.Clone(e.Args)
			for _, variable := range name.Regexp().FindAllString(e.Code, 20) {
				operands = append(operands, values[variable])
			}
			text := slices.IndexFunc(operands, func(value string) bool { return value != "" && slices.Contains(texts, value) })
			line := slices.IndexFunc(operands, func(value string) bool {
				return strings.TrimRight(value, "\r\n") != value && !slices.Contains(texts, value)
			})
			if text >= 0 && line >= 0 {
				return e, operands[text], operands[line]
			}
		}
	}
	return e, "", ""
}
