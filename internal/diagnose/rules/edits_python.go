package rules

import (
	"bytes"
	"slices"
	"strings"

	"hookcap/internal/codepage"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

// readUTF8 puts all three of a Python hook's streams in UTF-8. In a script, that is done just before
// the statement that reads sys.stdin. If there are several, or the read has another form, it is done after the imports.
func (h *hook) readUTF8(src *script.Source) *settings.Edit {
	if src.Language != script.Python {
		return nil
	} else if src.Path == "" {
		return h.startUTF8()
	}
	reads, edit := pythonReads(src), editOf(src.Path)
	if edit == nil || strings.Contains(src.Text, "open(0)") { // that is a stream of its own
		return nil
	}
	output, _, _ := strings.Cut(codepage.Python.Fix(codepage.Output), "\n")
	statements := append([]string{`sys.stdin.reconfigure(encoding="utf-8")`}, strings.Split(output, "; ")...)
	first := src.LineAt(reads[0])
	number := statementStart(src, first)
	if first != src.LineAt(reads[len(reads)-1]) || !strings.Contains(src.Line(first), "sys.stdin") || phrase.Listed("elif else: except finally:", strings.Fields(src.Line(number))[0]) {
		var imports string
		if imports, number = leadingImports(src); imports == "" || number > first {
			return nil
		} else if !importsSys.In(imports) {
			statements = slices.Insert(statements, 0, "import sys")
		}
	}
	lines := slices.Collect(bytes.Lines(edit.From))
	if number > len(lines) {
		return nil
	}
	line, at := string(lines[number-1]), len(bytes.Join(lines[:number-1], nil))
	separator := lineEnd(edit.From) + line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	// The line may import sys itself.
	if i := strings.LastIndexByte(line[:max(0, strings.Index(line, "sys.stdin"))], ';'); i >= 0 {
		at, line, separator = at+i+1, line[i+1:], "; "
	}
	at += len(line) - len(strings.TrimLeft(line, " \t"))
	edit.Splices = []settings.Splice{splice(at, at, strings.Join(statements, separator)+separator)}
	return edit
}

const importsSys lazy.Pattern = `(?m)^import (?:.*, *)?sys *(?:,|#|$)`

// statementStart returns the first line of the statement that a line belongs to.
func statementStart(src *script.Source, number int) int {
	for strings.TrimRight(src.Line(number-1), `([{,\`) != src.Line(number-1) {
		number--
	}
	return number
}

// leadingImports returns the imports that a script starts with, and the number of the line after them.
func leadingImports(src *script.Source) (imports string, next int) {
	const atStart lazy.Pattern = `\A(?:\s*(?:import|from) (?:[^\n(;\\]|\\\n|\([^)]*\))*\n)+`
	imports = atStart.Regexp().FindString(src.Text)
	return imports, src.LineAt(len(imports))
}

// startUTF8 is for source that stands in the command.
func (h *hook) startUTF8() *settings.Edit {
	for _, st := range h.Steps {
		for _, w := range st.Args {
			if h.Form != script.ExecForm && st.Language == script.Python && st.Inline != "" && w.Value == "-c" {
				return h.corrected(&report{}, replace(w, "-X utf8 -c")).Edit
			}
		}
	}
	return nil
}
