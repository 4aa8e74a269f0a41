package rules

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"hookcap/internal/diagnose/trace"
	"hookcap/internal/jsonstr"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

const aboutFailure lazy.Pattern = `(?i)exit|return_?code|error|success|status`

// absentKey finds a traced read of a key that the payload lacks, where that kept the hook from its job.
func absentKey(r *run) *report {
	if r.verdict.Failed() {
		return nil
	}
	tried := map[string]bool{}
	for i, e := range r.trace.Of(trace.Missing) {
		path := firstAbsent(r, e.Name)
		if tried[path] || len(tried) > 8 {
			continue
		}
		tried[path] = true
		right, misspelt := nearestKey(r, path)
		why := fmt.Sprintf("this payload has no %s, so the hook saw nothing; the value is at %s", path, right)
		if right != "" && !readsToo(r, right) {
			if v, ok := r.wouldAnswer(Change{Stdin: supplied(r, path, right)}, Change{}); ok {
				return r.missed(why, "read "+right+" too", proof("with that value at "+path, v)).at(e)
			}
			if misspelt && (r.idle || !r.answered(r.verdict) && r.gaveUp(i) || r.trace.Worked() && !r.meansToAnswer()) {
				return r.missed(why, "read "+right).asWarning().costs("the hook saw no value").at(e)
			}
		}
		if right == "" && r.idle && r.gaveUp(i) && !optionalKey(r, path) && isLastRead(r, i) {
			parent, keys := siblingKeys(r, path)
			f := r.missed(fmt.Sprintf("it ends when it finds no %s, which this %s payload does not have", path, r.event.Name),
				"read a key that is there, or move the hook to an event that has this one", quote(cmp.Or(parent, "the payload")+" has", strings.Join(keys, ", ")))
			f.asWarning().costs("the hook has done nothing in any call")
			if other := r.event.IfToolFails; other != "" && aboutFailure.In(path) {
				f.Cause += "; a tool that fails brings " + other + " in its place"
				f.Fix = "move the hook to " + other
			}
			return f.at(e)
		}
	}
	for _, e := range r.trace.Of(trace.Nested) {
		if !r.answered(r.verdict) && !readsToo(r, e.Text) && r.idle {
			what := "the JSON that it reads has"
			if r.mentions(lazy.Pattern(r.payload.Fields.Transcript)) {
				what = "the transcript's lines have"
			}
			return warning("the hook saw an empty value", fmt.Sprintf("%s no %s at the top; the value is at %s", what, e.Name, e.Text), "read "+e.Text).at(e)
		}
	}
	return nil
}

// firstAbsent returns a path up to its first key that the payload lacks.
func firstAbsent(r *run, path string) string {
	for i, c := range path {
		if c == '.' && !r.payload.Has(path[:i]) {
			return path[:i]
		}
	}
	return path
}

func siblingKeys(r *run, path string) (parent string, keys []string) {
	object := gjson.ParseBytes(r.payload.JSON())
	if i := strings.LastIndexByte(path, '.'); i >= 0 {
		parent, object = path[:i], object.Get(path[:i])
	}
	for key := range object.ForEach {
		keys = append(keys, key.Str)
	}
	return parent, keys
}

// nearestKey returns where the payload has the value that a path seems to ask for. It is misspelt if no payload has that path.
func nearestKey(r *run, path string) (right string, misspelt bool) {
	fields := r.payload.Fields
	if right = r.fieldMeant(path); r.payload.Has(right) {
		return right, true
	}
	// One tool has a file or a text under another key than the next.
	for _, family := range [][]string{fields.Files, fields.Texts} {
		if slices.Contains(family, path) {
			return jsonstr.First(r.payload.Raw, slices.DeleteFunc(slices.Clone(family), func(other string) bool { return (other == fields.Command) != (path == fields.Command) })...), false
		}
	}
	parent, keys := siblingKeys(r, path)
	key := lastKey(path)
	if near := phrase.Nearest(key, keys); near != "" && !optionalKey(r, path) {
		return strings.TrimPrefix(parent+"."+near, "."), true
	}
	if parent == fields.Response && phrase.Listed("output content result text", key) && r.payload.Has(parent+".stdout") {
		return parent + ".stdout", true
	}
	for _, f := range r.texts() {
		if lastKey(f.path) == key {
			return f.path, !optionalKey(r, path)
		}
	}
	return "", false
}

// optionalKey reports whether the agent sends a path in some calls of the event, or may.
func optionalKey(r *run, path string) bool {
	fields := r.payload.Fields
	if slices.Contains([]string{fields.Input, fields.Response, fields.Tool, fields.Prompt}, path) {
		return false
	}
	tool, _ := r.facts.Tool(r.payload.Tool())
	return slices.Contains(append(fields.Top(), r.inputPaths()...), path) || strings.Contains(path, ".") && tool.Input == nil
}

// readsToo reports whether a line that ran names the right key, so that the wrong one is only a first try.
func readsToo(r *run, right string) bool {
	key := regexp.MustCompile(`[."']` + literally(lastKey(right)) + `\b`)
	top, _, nested := strings.Cut(right, ".")
	var hasKey, hasTop bool
	for _, e := range r.trace.Of(trace.Step) {
		text := e.Code + strings.Join(e.Args[:min(len(e.Args), 4)], " ")
		if len(text) < 1000 && !strings.Contains(text, r.payload.Fields.Session+`":`) {
			hasKey, hasTop = hasKey || key.MatchString(text), hasTop || strings.Contains(text, top)
		}
	}
	return hasKey && (hasTop || !nested)
}

// isLastRead reports whether the hook ended without getting any other value from the payload.
func isLastRead(r *run, at int) bool {
	texts := r.texts()
	return !r.later(at, func(e trace.Event) bool {
		return e.Kind == trace.Value && e.Text != "" && slices.ContainsFunc(texts, func(f field) bool { return f.Str == e.Text })
	})
}

// supplied returns the payload with the value of one path at another too.
func supplied(r *run, path, from string) []byte {
	parent, _ := siblingKeys(r, path)
	start := bytes.IndexByte(r.payload.Raw, '{') + 1
	if parent != "" {
		start = gjson.GetBytes(r.payload.Raw, parent).Index + 1
	}
	member := settings.Quote(lastKey(path)) + ":" + gjson.GetBytes(r.payload.Raw, from).Raw + ","
	return slices.Concat(r.payload.Raw[:start], []byte(member), r.payload.Raw[start:])
}
