package rules

import (
	"strings"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/diagnose/trace"
	"hookcap/internal/lazy"
)

// The patterns that are misread wherever they stand in a source, as in a list that a loop goes through.

const stringLiteral = `"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`

// eatenEscape finds a regular expression in a plain string anywhere in a source, where the language takes a backslash for its own.
func eatenEscape(r *run, src *script.Source, subject string) *report {
	const (
		// plainString passes over raw and long strings, and JavaScript's /.../, and has any other string as its group.
		plainString lazy.Pattern = `\w?(?s:""".*?"""|'''.*?''')|\w(?:` + stringLiteral + `)|[(=,:|&!\[]\s*/(?:\\.|[^/\\\n])+/|(` + stringLiteral + `)`
		hasWord     lazy.Pattern = `(?:^|[^\\])[A-Za-z]{2}`
	)
	eaten := map[script.Language]lazy.Pattern{script.Python: `\\b`, script.JavaScript: `\\[bsdw]`}[src.Language]
	if eaten == "" || !src.Has(`\bre\.|RegExp\(|\.(?:match|search)\(`) {
		return nil
	}
	for _, found := range plainString.Regexp().FindAllStringSubmatch(src.Text, 1000) {
		if !eaten.In(strings.ReplaceAll(found[1], `\\`, "")) || !hasWord.In(found[1]) {
			continue
		}
		if f := firstMisread(r, reading{inside(found[1]), subject, "", "it stands in a plain string, which takes its backslashes for escapes of its own", `write r"..." in Python, or /.../ in JavaScript`}); f != nil {
			return f.in(src, strings.Index(src.Text, found[1]))
		}
	}
	return nil
}

// doubledEscape finds a regular expression whose backslashes are doubled, as in JSON, where the language wants them single.
func doubledEscape(r *run, src *script.Source, subject string) *report {
	const raw lazy.Pattern = `\br(` + stringLiteral + `)|(/(?:\\.|[^/\\\n])+/)[gimsu]*[.,\]);]|-E\w* ('[^'\n]*')`
	for _, found := range raw.Regexp().FindAllStringSubmatch(src.Text, 1000) {
		literal := found[1] + found[2] + found[3]
		if !lazy.Pattern(`[^\\]\\\\[bsdw.]`).In(literal) || firstMatch(inside(literal), subject) != "" {
			continue
		}
		if f := firstMisread(r, reading{strings.ReplaceAll(inside(literal), `\\`, `\`), subject, `\w\w`, "its backslashes are doubled, so it looks for a real backslash", "write each backslash once"}); f != nil {
			return f.in(src, strings.Index(src.Text, literal))
		}
	}
	return nil
}

// joinedItems finds two strings in a Python list that have no comma between them, and so are one.
func joinedItems(r *run, src *script.Source, subject string) *report {
	const (
		pair     lazy.Pattern = `(?:\[|["'],)\s*r?(` + stringLiteral + `)[ \t]*(?:#.*)?\n\s*r?(` + stringLiteral + `)\s*[,\]]`
		why, fix              = "a comma is missing after it or before it, so Python joined it to its neighbour in the list", "add the comma"
	)
	if src.Language != script.Python {
		return nil
	}
	for _, found := range pair.Regexp().FindAllStringSubmatch(src.Text, 100) {
		first, second := inside(found[1]), inside(found[2])
		if firstMatch(first+second, subject) != "" || strings.ContainsAny(first[max(0, len(first)-1):]+second[:min(1, len(second))], "| (") {
			continue // it is one long pattern or sentence
		}
		if f := firstMisread(r, reading{first, subject, `\w\w`, why, fix}, reading{second, subject, `\w\w`, why, fix}); f != nil {
			return f.in(src, strings.Index(src.Text, found[1]))
		}
	}
	return nil
}

// lostCapitals finds a phrase with capitals that one of the call's texts has, in a hook that has that text only in small letters.
func lostCapitals(r *run, src *script.Source, texts ...string) *report {
	const (
		anyCase lazy.Pattern = `(?s)IGNORECASE|re\.I\b|\(\?i|/g?i\b|grep +-\w*i|nocase|(?i:lower.*lower)`
		phrase  lazy.Pattern = `\S \S*[A-Z]|[A-Z]\S* \S`
	)
	held := func(value string) bool {
		return r.later(0, func(e trace.Event) bool { return e.Kind == trace.Value && e.Text == value })
	}
	for _, text := range texts {
		if held(text) || !held(strings.ToLower(text)) || src.Has(anyCase) {
			continue
		}
		for _, literal := range lazy.Pattern(stringLiteral).Regexp().FindAllString(src.Text, 1000) {
			const why, fix = "it has capitals, and the hook has turned the text into small letters", "write the pattern in small letters"
			pattern := inside(literal)
			if !phrase.In(pattern) {
				continue
			}
			if f := firstMisread(r, reading{literally(pattern), text, phrase, why, fix}, reading{pattern, text, phrase, why, fix}); f != nil {
				return f.in(src, strings.Index(src.Text, literal))
			}
		}
	}
	return nil
}

// inside returns a string literal without its quotes.
func inside(literal string) string { return literal[1 : len(literal)-1] }
