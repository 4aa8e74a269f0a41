package rules

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hookcap/internal/diagnose/trace"
	"hookcap/internal/files"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/verdict"
)

// neverMatches finds a test that misses what it is for, because the value comes in another form.
func neverMatches(r *run) *report {
	if r.verdict.Failed() {
		return nil
	}
	known := map[string]string{}
	for _, f := range r.texts() {
		known[lastKey(f.path)] = f.Str
	}
	comparisons := r.trace.Comparisons(r.disk, known)
	if f := cmp.Or(nearMiss(r, comparisons), misreadPattern(r), otherOccasion(r, comparisons)); f != nil {
		return f
	}
	for _, form := range otherForms(r) {
		if v, ok := r.wouldAnswer(form.change, form.control); ok {
			return r.missed(form.why, form.fix, proof(form.how, v)).about(form.fix)
		}
	}
	for _, form := range otherCommands(r) {
		// An approval rightly holds for the plain command alone, as does a refusal that asks for a compound one.
		if v, ok := r.wouldAnswer(form.change, Change{}); ok && v.Effect != verdict.Allow && !strings.Contains(v.Reason, "&&") {
			return r.missed(form.why, form.fix, proof(form.how, v)).about(form.fix)
		}
	}
	return nil
}

// tidies is source that evens out a value as it compares it.
const tidies lazy.Pattern = `(?i)strip\(|trim\(|lower|upper|casefold|relative|relpath|basename`

// nearMiss finds a comparison that failed, and would have held after one repair of its value.
func nearMiss(r *run, all []trace.Comparison) *report {
	_, file := r.firstText(r.payload.Fields.Files)
	for _, c := range all {
		matched := func(other trace.Comparison) bool { return other.Value == c.Value && other.Match(c.Value) != "" }
		if c.Value == "" || r.acted() && c.Args == nil || tidies.In(c.Code) || slices.ContainsFunc(all, matched) {
			continue
		}
		relative, inside := files.Below(r.project, c.Value)
		tool, _ := r.facts.Tool(c.Value)
		var why, fix string
		switch other := slices.IndexFunc(c.Literals, func(l string) bool { return strings.EqualFold(l, c.Value) }); {
		case strings.HasSuffix(c.Value, "\r") && c.Match(strings.TrimSuffix(c.Value, "\r")) != "":
			why, fix = "it ends in a carriage return, as a line from a CRLF file or from jq on Windows does", `drop the CR where the value is read: | tr -d '\r', or jq -b`
		case c.WithoutCR().Match(c.Value) != "":
			why, fix = "the pattern ends in a carriage return, as a line from a file with CRLF line ends does", `save that file with LF, or drop the CR: ${line%$'\r'}`
		case c.Match(strings.TrimSpace(c.Value)) != "":
			why, fix = "it has white space or a newline around it", "strip or trim the value before the test"
		case c.Match(strings.Trim(c.Value, `"`)) != "":
			why, fix = "it still has the quotes of JSON around it", "have jq print raw text: jq -r"
		case c.Value != "." && c.Value == filepath.Ext(file) && c.Match(c.Value[1:]) != "":
			why, fix = "the extension has its dot, and the test has none", "compare with "+strconv.Quote(c.Value)
		case strings.HasSuffix(file, "/."+c.Value) && c.Match("."+c.Value) != "":
			why, fix = `it has lost its first dot, as strip("./") takes off every dot and slash`, `use removeprefix("./")`
		case other >= 0 && (c.Value == r.payload.Tool() || c.Value == r.event.Name || phrase.Listed("true false", strings.ToLower(c.Value))):
			why, fix = "letter case counts", "compare with "+strconv.Quote(c.Value)
		case c.Value == r.payload.Tool() && slices.ContainsFunc(tool.Aliases, func(name string) bool { return c.Match(name) != "" }):
			why, fix = "a matcher accepts the tool's other name, but the payload has only this one", "compare with "+strconv.Quote(c.Value)+" too"
		case inside && !r.acted() && !r.mentions(tidies) && c.Match(relative) != "" && !slices.ContainsFunc(all, func(o trace.Comparison) bool { return o.Value == relative }):
			why, fix = "the agent sends an absolute path, and the pattern is for a relative one", "take the project's folder off the path first, or start the pattern with */"
		default:
			continue
		}
		f := r.missed(fmt.Sprintf("%s does not match %s: %s", c.Subject, phrase.Clip(phrase.OneOf(c.Literals)), why), fix, holds(c.Subject, c.Value))
		if r.acted() {
			f.Consequence = "the hook took the wrong branch"
		}
		return f.at(c.Event)
	}
	return nil
}

// otherOccasion finds a hook that tests only for tools or events which its entry never gives it.
func otherOccasion(r *run, all []trace.Comparison) *report {
	if !r.idle || r.call.Hook == nil {
		return nil
	}
	matcher := r.host.Matcher(r.event.Name, r.call.Hook.Matcher)
	var wanted []string
	var first trace.Comparison
	for _, c := range all {
		for _, literal := range c.Literals {
			isTool := r.isTool(literal)
			if c.Value == r.payload.Tool() && isTool && !missesTool(matcher, literal) || c.Value == r.event.Name && literal == c.Value {
				return nil
			}
			if c.Value == r.payload.Tool() && isTool || c.Value == r.event.Name && isEvent(r.host, literal) {
				if wanted = append(wanted, literal); first.Value == "" {
					first = c
				}
			}
		}
	}
	if wanted == nil || slices.ContainsFunc(all, func(c trace.Comparison) bool { return c.Value == r.payload.Tool() && c.Match(c.Value) != "" }) {
		return nil
	}
	entry := strings.TrimSuffix(fmt.Sprintf("%s with the matcher %q", r.event.Name, phrase.Clip(matcher.Text)), ` with the matcher ""`)
	f := r.missed(fmt.Sprintf("it tests for %s, which its entry, on %s, never gives it", phrase.OneOf(wanted), entry),
		"change the entry's matcher or event, or the test, so that they agree", holds(first.Subject, first.Value))
	f.Consequence = "the hook never sees what it looks for"
	return f.at(first.Event)
}
