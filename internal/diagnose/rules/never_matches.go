package rules

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hookcap/capture"
	"hookcap/internal/diagnose/script"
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
	return missedPart(r)
}

// missedPart finds a hook that answers one part of a compound command alone, and not the whole.
func missedPart(r *run) *report {
	const fix = "search the whole text, without ^, $, re.match, head or a single read; or split it at newlines, ; and && and test each part"
	key := r.payload.Fields.Command
	for i, part := range script.Statements(r.payload.Get(key)) {
		// An approval rightly holds for the part alone, as does a refusal that asks for a compound command.
		if v, ok := r.wouldAnswer(r.with(key, part), Change{}); ok && v.Effect != verdict.Allow && !strings.Contains(v.Reason, "&&") {
			why := "the hook's test sees only the start or the first line of a command, and misses a later part of a compound or multi-line one"
			if i == 0 {
				why = "the hook's test holds only at the end of a command, and misses the first part of a compound or multi-line one"
			}
			return r.missed(why, fix, proof("given "+strconv.Quote(phrase.Clip(part))+" alone", v)).about(fix)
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

// A form is another way to put a call that means the same.
type form struct {
	change, control Change
	how, why, fix   string
}

const (
	spacedJSON lazy.Pattern = `(?:grep|sed|awk|==|=~| in )[^\n]*\\?": \\?["tf]`
	wantsPipe  lazy.Pattern = `-p /dev/stdin|(?i:is_?FIFO)`
)

// otherForms returns those forms of the call that its payload or the hook's source give a reason to try.
func otherForms(r *run) (forms []form) {
	raw, fields := r.payload.Raw, r.payload.Fields
	if key, path := r.firstText(fields.Files); key != "" {
		if relative, inside := files.Below(r.project, path); inside {
			// A guard may refuse every relative path, and that is no fault.
			forms = append(forms, form{r.with(key, relative), r.with(key, "hookcap-control"), "given " + phrase.Clip(relative),
				key + " is an absolute path, and the hook's test matches only a relative one", "take the project's folder off the path first, or let the pattern start anywhere"})
			if strings.Contains(relative, " ") {
				forms = append(forms, form{r.with(key, filepath.Join(r.project, strings.ReplaceAll(relative, " ", "_"))), Change{}, "without the spaces",
					"the hook splits " + key + " at its spaces", `quote each use of the path, as in "$file"`})
			}
		}
		if strings.Contains(path, `\`) {
			forms = append(forms, form{r.with(key, strings.ReplaceAll(path, `\`, "/")), Change{}, "with forward slashes",
				key + " has backslashes, and the hook's test expects slashes", "turn backslashes into slashes before the test"})
		}
	}
	if r.mentions(spacedJSON) {
		forms = append(forms, form{Change{Stdin: bytes.ReplaceAll(raw, []byte(`":`), []byte(`": `))}, Change{}, "with a space after each colon",
			"the hook looks in the raw JSON for a space after the colon, and the agent sends compact JSON", "use a JSON parser, such as jq -r"})
	}
	if r.call.Stdin.Kind == capture.Socket && r.mentions(wantsPipe) {
		forms = append(forms, form{Change{Pipe: true}, Change{}, "through a pipe",
			"the hook reads stdin only if that is a pipe, and the agent gives it a socket", "read stdin whenever it is not a terminal: [ -t 0 ] || input=$(cat)"})
	}
	if path := onlyInProject(r); path != "" {
		forms = append(forms, form{Change{Dir: r.project}, Change{}, "in the project's folder",
			phrase.Clip(path) + " is a relative path, and the hook ran in " + phrase.Clip(r.dir) + ", the agent's current directory after a cd",
			"write " + r.inProject(path) + ", or find the file from the script's own folder"})
	}
	return forms
}

// onlyInProject returns a relative path in the lines that ran, which leads to a file from the project's folder and not from the hook's.
func onlyInProject(r *run) string {
	const pathLike lazy.Pattern = `[\w.][\w./-]*`
	if samePlace(r.dir, r.project) {
		return ""
	}
	for _, e := range r.trace.Of(trace.Step) {
		for _, path := range pathLike.Regexp().FindAllString(e.Code, 30) {
			if strings.ContainsAny(path, "./") && files.Exists(r.project, path) && !files.Exists(r.dir, path) {
				return path
			}
		}
	}
	return ""
}
