package rules

import (
	"slices"
	"strings"

	"hookcap/internal/diagnose/trace"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// What tells an error that a hook dealt with from one that it swallowed.

// anotherWay reports whether the hook had another way to do what failed at a position of its trace.
// If that way fails too, its own error is judged.
func (r *run) anotherWay(at int) bool {
	// fallsBack is a command after || that does more than echo, exit or true.
	const fallsBack lazy.Pattern = `\|\|\s*(?:\w+=)?(?:\$\(|[a-df-su-z][\w-]+ )`
	failed := r.trace.Events[at]
	if failed.Kind == trace.Error && failed.Name != "" {
		_, statement := r.handler(at)
		return failed.Args == nil && retries(failed.Code, statement)
	}
	return fallsBack.In(r.continued(failed)) || failed.Kind == trace.Program && r.later(at+1, func(e trace.Event) bool {
		return e.Kind == trace.Program && e.Name == failed.Name && e.Text == "" && e.File == failed.File && e.Line-failed.Line < 6 && !slices.Equal(e.Args, failed.Args) && e.Name != "jq"
	})
}

// retries reports whether a statement gets what a failed one was to get: both start with one variable, return or
// import. It must share another name with it, or work the variable's value out. An empty default does neither.
func retries(failed, statement string) bool {
	names := func(code string) []string {
		const name lazy.Pattern = `[A-Za-z_]\w*`
		code, _, _ = strings.Cut(code, "catch")
		return slices.DeleteFunc(name.Regexp().FindAllString(code, 30), func(word string) bool { return phrase.Listed("try const let var await from", word) })
	}
	first, second := names(failed), names(statement)
	if i, j := slices.Index(first, "import"), slices.Index(second, "import"); i >= 0 && j >= 0 {
		first, second = first[i:], second[j:]
	}
	if len(first) < 2 || len(second) < 2 || first[0] != second[0] || first[0] == "if" {
		return false
	}
	const worksOut lazy.Pattern = `= *(?:\w+\.\w+\(|\w+\(\w)`
	return worksOut.In(statement) || slices.ContainsFunc(first[1:], func(word string) bool { return slices.Contains(second[1:], word) })
}

// oneOfSeveral reports whether the line of an event ran again, as in a loop that tries one thing after another.
func (r *run) oneOfSeveral(at int) bool {
	failed := r.trace.Events[at]
	return failed.Args == nil && r.later(at+1, func(e trace.Event) bool {
		return e.Kind == trace.Step && e.SameLine(failed) && e.Process == failed.Process
	})
}

// continued returns the line of an event, with those that a shell reads as a part of it.
func (r *run) continued(e trace.Event) string {
	code := e.Code
	for n := e.Line + 1; n < e.Line+10 && (strings.HasSuffix(code, `\`) || strings.HasSuffix(code, "||")); n++ {
		code = strings.TrimSuffix(code, `\`) + r.disk.Script(e.File, "").Line(n)
	}
	return code
}

// handler returns the clause that caught the exception at a position, and the first statement in it.
func (r *run) handler(at int) (clause, statement string) {
	const catches lazy.Pattern = `(^except\b[^:]*:|\bcatch\b[^{]*\{)(.*)`
	failed := r.trace.Events[at]
	for i, e := range r.trace.Events[at:] {
		if i > 0 && (e.Kind != trace.Step || e.Process != failed.Process || e.SameLine(failed)) {
			continue
		}
		if found := catches.Regexp().FindStringSubmatch(e.Code); found != nil {
			clause, statement = found[1], strings.TrimSpace(found[2])
		} else if i > 0 {
			statement = e.Code
		}
		if statement != "" {
			break
		}
	}
	return clause, statement
}

// expected reports whether the hook caught only the kind of exception at a position, and took that for an answer or went on to its test.
func (r *run) expected(at int) bool {
	const (
		rethrows lazy.Pattern = `^if\b.*\.code\b`
		answers  lazy.Pattern = `^return (?i:true|false)\b`
	)
	failed := r.trace.Events[at]
	clause, statement := r.handler(at)
	named := failed.Name != "" && strings.Contains(clause, failed.Name) || rethrows.In(statement)
	return failed.Kind == trace.Error && named && (answers.In(statement) || r.later(at, func(e trace.Event) bool { return !e.SameLine(failed) && r.decides(e) }))
}

// decides reports whether a step is the test that stands before the hook's refusal, or before what it has to say.
func (r *run) decides(e trace.Event) bool {
	const test lazy.Pattern = `^(?:\} *)?(?:el(?:se )?)?if\b`
	if e.Kind != trace.Step || !test.In(e.Code) {
		return false
	}
	branch, src := e.Code, r.disk.Script(e.File, "")
	for n := e.Line + 1; n < e.Line+4 && !test.In(src.Line(n)); n++ {
		branch += "\n" + src.Line(n)
	}
	return refuses.In(branch) || !r.mentions(refuses) && (speaks.In(branch) || phrase.ContainsAny(branch, "print(", "console.log("))
}

// asksIfJSON reports whether jq was only to tell whether some text other than the payload is JSON, or to lay it out.
func (r *run) asksIfJSON(e trace.Event) bool {
	filter := slices.IndexFunc(e.Args, func(arg string) bool { return arg != "jq" && !strings.HasPrefix(arg, "-") })
	if e.Command() != "jq" || filter < 0 || !phrase.Listed(". empty type", e.Args[filter]) {
		return false
	}
	return !r.later(0, func(set trace.Event) bool {
		return set.Kind == trace.Value && strings.Contains(set.Text, r.payload.Fields.Session) && strings.Contains(e.Code, set.Name)
	})
}
