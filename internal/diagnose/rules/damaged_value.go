package rules

import (
	"bytes"
	"slices"
	"strings"

	"hookcap/internal/diagnose/trace"
	"hookcap/internal/finding"
	"hookcap/internal/lazy"
)

// damagedValue finds a variable that holds a spoilt copy of a part of the payload.
func damagedValue(r *run) []finding.Finding {
	if r.verdict.Failed() {
		return nil
	}
	texts := r.texts()
	for i, e := range r.trace.Of(trace.Value) {
		report := func(why, fix string) []finding.Finding { return one(at(e, r.missed(why, fix, holds(e.Name, e.Text)))) }
		if strings.Contains(e.Text, "\uFFFD") && e.Name == "the parsed text" && !bytes.Contains(r.payload.Raw, []byte("\uFFFD")) {
			found := report("stdin was decoded chunk by chunk, so a character that was split between two chunks became U+FFFD",
				`process.stdin.setEncoding("utf8") before reading, or fs.readFileSync(0, "utf8")`)
			found[0].Consequence = "the hook worked on garbled text"
			return found
		}
		if e.Text == "" && e.Args != nil && r.readStdinBefore(i) {
			return report(e.Name+" came out empty, as an earlier command had already read stdin, which can be read only once",
				`read it once, with input=$(cat), and give each command a copy: jq ... <<<"$input"`)
		}
		if r.acted() || !strings.HasSuffix(e.Text, `\`) {
			continue
		}
		for _, f := range texts {
			if strings.HasPrefix(f.Raw, `"`+e.Text+`"`) && len(f.Raw) > len(e.Text)+2 {
				found := report(e.Name+" holds only the start of "+f.path+": a pattern cut it out of the raw JSON, and stopped at the first escaped quote",
					"use a JSON parser: jq -r ."+f.path)
				found[0].Evidence = append(found[0].Evidence, quote("sent", f.Str))
				return found
			}
		}
	}
	return nil
}

// takesStdin is an assignment whose first command reads the shell's own stdin to its end.
const takesStdin lazy.Pattern = `=\s*"?\$\((?:cat(?: -)?\s*(?:\)|\||2>)|jq(?: -\w+)* (?:'[^']*'|"[^"]*"|[^\s'")]+)\s*(?:\)|2>[^<]*$|\|))`

// readStdinBefore reports whether the line of the event at a position reads stdin after another has.
func (r *run) readStdinBefore(at int) bool {
	const drains lazy.Pattern = `^cat\s*>|^(?:IFS= )?read `
	e := r.trace.Events[at]
	return takesStdin.In(e.Code) && slices.ContainsFunc(r.trace.Events[:at], func(earlier trace.Event) bool {
		return earlier.Kind == trace.Step && !earlier.SameLine(e) && (takesStdin.In(earlier.Code) || drains.In(earlier.Code))
	})
}
