package trace

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// A Comparison is a line that held a value against literals.
type Comparison struct {
	Event                   // the line
	Subject, Value string   // the variable or key, and what it held
	Literals       []string // in shell source, with their wildcards
}

const (
	compares lazy.Pattern = `==|!=|\s=\s.*\]|\bin\b|^(?:case|switch|match)\b|(?i:includes|startswith|endswith|has|fnmatch)\(`
	quoted   lazy.Pattern = `"([^"$]+)"|'([^']+)'`
	word     lazy.Pattern = `\$?\{?[A-Za-z_]\w*`
	// casePattern is the start of a branch of a shell's case.
	casePattern lazy.Pattern = `(?:^|\bin\s|;;)\s*\(?((?:[^\s()|;"']|"[^"]*"|'[^']*')+(?:\s*\|\s*(?:[^\s()|;"']|"[^"]*"|'[^']*')+)*)\)`
)

// Comparisons returns the tests that the hook made. Known gives the payload's values by
// their keys, for a line that reads one without a variable.
func (t *Trace) Comparisons(disk *script.Disk, known map[string]string) (all []Comparison) {
	values := map[[2]string]string{}
	for _, e := range t.Of(Value, Step) {
		switch {
		case e.Kind == Value:
			values[[2]string{e.Process, e.Name}] = e.Text
		case phrase.Listed("[ [[ test", e.Command()):
			if args := e.Args; len(args) >= 4 && phrase.Listed("= == !=", args[2]) {
				all = append(all, Comparison{e, cmp.Or(variableName.Group(e.Code), "the value"), args[1], args[3:4]})
			}
		case (e.Args == nil || e.Command() == "case") && compares.In(e.Code):
			literals := literalsAt(disk, e)
			code := e.Code
			if e.Args != nil {
				code = strings.Join(e.Args[1:min(2, len(e.Args))], "")
			}
			for _, name := range word.Regexp().FindAllString(code, 20) {
				name = strings.TrimLeft(name, "${")
				value, found := values[[2]string{e.Process, name}]
				if !found {
					value, found = known[name]
				}
				if found {
					all = append(all, Comparison{e, name, value, slices.DeleteFunc(slices.Clone(literals), func(l string) bool { return l == name })})
				}
			}
		}
	}
	return all
}

// literalsAt returns the strings on a line, or the patterns of the case or switch that it opens.
func literalsAt(disk *script.Disk, e Event) (literals []string) {
	lines := []string{e.Code}
	if opens, _, _ := strings.Cut(e.Code, " "); e.File != "" && (e.Args != nil || phrase.Listed("switch match", opens)) {
		src := disk.Script(e.File, "")
		for n := e.Line + 1; n < e.Line+200 && !strings.Contains(lines[len(lines)-1], "esac"); n++ {
			if line := src.Line(n); e.Args != nil || strings.HasPrefix(line, "case ") {
				lines = append(lines, line)
			}
		}
	}
	for _, line := range lines {
		if e.Args == nil {
			for _, found := range quoted.Regexp().FindAllStringSubmatch(line, -1) {
				literals = append(literals, found[1]+found[2])
			}
			continue
		}
		for _, found := range casePattern.Regexp().FindAllStringSubmatch(line, -1) {
			for pattern := range strings.SplitSeq(found[1], "|") {
				if pattern = strings.NewReplacer(`"`, "", "'", "").Replace(strings.TrimSpace(pattern)); pattern != "*" {
					literals = append(literals, pattern)
				}
			}
		}
	}
	return literals
}

// Match returns the first literal that a value would pass the test with, or "".
func (c Comparison) Match(value string) string {
	code := strings.ToLower(c.Code)
	for _, literal := range c.Literals {
		pattern := literal
		if strings.Contains(code, "startswith") {
			pattern += "*"
		} else if strings.Contains(code, "endswith") {
			pattern = "*" + pattern
		}
		if regexp.MustCompile(Glob(pattern)).MatchString(value) {
			return literal
		}
	}
	return ""
}

// Glob returns the regular expression for a pattern in which * stands for any text.
func Glob(pattern string) string {
	return `(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")), `\*`, ".*") + `$`
}

// WithoutCR returns the comparison with no carriage return in its literals.
func (c Comparison) WithoutCR() Comparison {
	c.Literals = strings.Split(strings.ReplaceAll(strings.Join(c.Literals, "\x00"), "\r", ""), "\x00")
	return c
}
