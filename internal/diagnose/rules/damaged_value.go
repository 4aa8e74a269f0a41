package rules

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"hookcap/internal/diagnose/trace"
	"hookcap/internal/files"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// damagedValue finds a variable or an argument that holds a spoilt copy of its value.
func damagedValue(r *run) *report {
	if r.verdict.Failed() {
		return splitPath(r)
	}
	texts := r.texts()
	for i, e := range r.trace.Of(trace.Value) {
		cut := slices.IndexFunc(texts, func(f field) bool {
			return strings.HasSuffix(e.Text, `\`) && strings.HasPrefix(f.Raw, `"`+e.Text+`"`) && len(f.Raw) > len(e.Text)+2
		})
		f := r.missed("", "", holds(e.Name, e.Text))
		switch {
		case strings.Contains(e.Text, "\uFFFD") && e.Name == "the parsed text" && !bytes.Contains(r.payload.Raw, []byte("\uFFFD")):
			f.Consequence, f.Cause = "the hook worked on garbled text", "stdin was decoded chunk by chunk, so a character that was split between two chunks became U+FFFD"
			f.Fix = `process.stdin.setEncoding("utf8") before reading, or fs.readFileSync(0, "utf8")`
		case e.Text == "" && takesStdin.In(e.Code) && r.stdinWasGone(i):
			f.Cause = e.Name + " came out empty, as stdin had nothing left: it can be read only once, and an earlier command took it, or a launcher did not pass it on"
			f.Fix = `read it once, with input=$(cat), and give each command a copy: jq ... <<<"$input"`
		case r.acted():
			continue
		case cut >= 0:
			f.Cause = e.Name + " holds only the start of " + texts[cut].path + ": a pattern cut it out of the raw JSON, and stopped at the first escaped quote"
			f.Fix, f.Evidence = "use a JSON parser: jq -r ."+texts[cut].path, append(f.Evidence, quote("sent", texts[cut].Str))
		case e.Text == "null" && e.Args != nil && strings.Contains(e.Code, "jq") && r.givenToProgram(i):
			f.Cause, f.Fix = "jq printed null for a key that is absent, and "+e.Name+" was then used as if it held a value", "check the key's name, and end the filter with // empty"
		case e.Args != nil && r.globbed(i):
			f.Cause, f.Fix = "echo $"+e.Name+" has no quotes, so the shell put the names of files in the place of a * in it", `printf '%s\n' "$`+e.Name+`"`
		case e.Subshell && r.lostWithSubshell(i):
			f.Cause = e.Name + " was set in a subshell, as the loop is part of a pipeline, and was lost when that ended"
			f.Fix = "feed the loop without a pipe: while read ...; done < <(command)"
		default:
			continue
		}
		return f.at(e)
	}
	return cmp.Or(splitPath(r), shiftedFields(r), lastLineLost(r))
}

// takesStdin is an assignment that reads the hook's own stdin to its end.
const takesStdin lazy.Pattern = `=\s*"?\$\((?:cat(?: -)?\s*(?:\)|\||2>)|jq(?: -\w+)* (?:'[^']*'|"[^"]*"|[^\s'")]+)\s*(?:\)|2>[^<]*$|\|))|=\s*(?:sys\.stdin\.read\(|\w+\.readFileSync\(0)`

// stdinWasGone reports whether an empty value at a position is for want of input. A filter may give none by itself.
func (r *run) stdinWasGone(at int) bool {
	const drains lazy.Pattern = `^cat\s*>|^(?:IFS= )?read `
	e := r.trace.Events[at]
	return !strings.Contains(e.Code, "jq") && !strings.Contains(e.Code, "|") || slices.ContainsFunc(r.trace.Events[:at], func(earlier trace.Event) bool {
		return earlier.Kind == trace.Step && !earlier.SameLine(e) && (takesStdin.In(earlier.Code) || drains.In(earlier.Code) && earlier.Process == e.Process)
	})
}

// lostWithSubshell reports whether the shell later tests a variable that a subshell had set, and sees another value.
func (r *run) lostWithSubshell(at int) bool {
	set := r.trace.Events[at]
	for _, e := range r.trace.Events[at:] {
		switch {
		case e.Process != set.Process || e.Subshell:
		case e.Kind == trace.Value && e.Name == set.Name:
			return false
		case e.Kind == trace.Step && phrase.Listed("[ [[ test exit", e.Command()) && phrase.ContainsAny(e.Code, "$"+set.Name+" ", "$"+set.Name+`"`, "${"+set.Name):
			operands := slices.DeleteFunc(slices.Clone(e.Args[1:]), func(arg string) bool { return phrase.Listed("-n -z !", arg) })
			return len(operands) > 0 && operands[0] != set.Text
		}
	}
	return false
}

// givenToProgram reports whether the value at a position was later an argument of a program other than jq.
func (r *run) givenToProgram(at int) bool {
	set := r.trace.Events[at]
	return r.later(at, func(e trace.Event) bool {
		return e.Kind == trace.Program && e.Name != "jq" && slices.Contains(e.Args, set.Text) && strings.Contains(e.Code, set.Name)
	})
}

// globbed reports whether an echo of the value at a position, without quotes, gave other words than it holds.
func (r *run) globbed(at int) bool {
	set := r.trace.Events[at]
	return strings.Contains(set.Text, "*") && r.later(at, func(e trace.Event) bool {
		return e.Kind == trace.Step && len(e.Args) > 1 && e.Command() == "echo" && strings.Contains(e.Code, "echo $"+set.Name+" |") &&
			strings.Count(strings.Join(e.Args, ""), "*") < strings.Count(set.Text, "*")
	})
}

// lastLineLost finds a loop over a file's lines that never saw the last one.
func lastLineLost(r *run) *report {
	for _, e := range r.trace.Of(trace.Read) {
		if !slices.Contains(e.Args, "read") || !strings.HasPrefix(e.Code, "while") || strings.Contains(e.Code, "||") {
			continue
		}
		if text, _ := files.Read(e.Name); len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) && !r.acted() {
			return r.missed("the loop never saw the last line of "+phrase.BaseName(e.Name)+": read fails on a line that has no newline at its end",
				`while read -r line || [ -n "$line" ]`, quote("last line", phrase.LastLine(string(text)))).at(e)
		}
	}
	return nil
}

// splitPath finds a program that was given the payload's file as several arguments.
func splitPath(r *run) *report {
	key, path := r.firstText(r.payload.Fields.Files)
	parts := strings.Fields(path)
	for _, e := range r.trace.Of(trace.Step) {
		if len(parts) > 1 && slices.Contains(e.Args, parts[0]) && !phrase.Listed("echo printf", e.Command()) {
			return r.missed(e.Command()+" got "+key+" split at its spaces, as a variable is not quoted", `quote it, as in "$file"`, quote("argument", parts[0])).at(e)
		}
	}
	return nil
}

// shiftedFields finds a read of tab-separated values of which one before the last was empty.
func shiftedFields(r *run) *report {
	for _, missing := range r.trace.Of(trace.Missing) {
		_, rest, _ := strings.Cut(missing.Code, missing.Name)
		value, later, _ := strings.Cut(rest, ",")
		if !strings.Contains(later, "@tsv") || strings.Contains(value, "//") && !phrase.ContainsAny(value, `""`, "empty") || r.acted() {
			continue
		}
		for _, e := range r.trace.Of(trace.Step) {
			if slices.Contains(e.Args, "read") && strings.Contains(e.Code, `IFS=$'\t'`) {
				return r.missed("read skips an empty field between tabs, so with no "+missing.Name+" the values after it shifted into the wrong variables",
					"give an empty value a stand-in, or read each value with a jq of its own").at(e)
			}
		}
	}
	return nil
}
