package rules

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"hookcap/internal/codepage"
	"hookcap/internal/finding"
	"hookcap/internal/lazy"
	"hookcap/internal/verdict"
)

const (
	pythonJSONError     lazy.Pattern = `JSONDecodeError: |line \d+ column \d+ \(char \d+\)`
	powerShellJSONError lazy.Pattern = `ConvertFrom-Json`
	pythonErrorPosition lazy.Pattern = `\(char (\d+)\)`
)

// codepageEscape finds a payload whose JSON escapes a legacy code page destroyed.
func codepageEscape(r *run) *report {
	stdin := r.call.Stdin.Data
	if utf8.RuneCount(stdin) == len(stdin) || !utf8.Valid(stdin) {
		return nil
	}
	if line := pythonJSONError.Line(r.stderr); line != "" {
		return escapeCrash(r, codepage.Python, line)
	}
	if line := powerShellJSONError.Line(r.stderr); line != "" {
		return escapeCrash(r, codepage.PowerShell, line)
	}
	return silentEscape(r)
}

// escapeCrash explains a JSON error on a payload that is valid.
func escapeCrash(r *run, rt codepage.Runtime, complaint string) *report {
	page, recorded := r.pageOf(rt)
	pages := codepage.All()
	if recorded {
		pages = []codepage.Page{page}
	}
	at, err := strconv.Atoi(pythonErrorPosition.Group(complaint))
	if err == nil && at == 0 { // the hook parsed something else
		return nil
	}
	for _, page := range pages {
		damage := rt.Analyze(page, r.call.Stdin.Data)
		if damage.Kind == codepage.ParseError && (recorded || err == nil && stopsAt(r, damage, at, complaint)) {
			f := r.fault(fmt.Sprintf("the hook read its payload as %s, and could not parse it", page), r.pageFix(rt, codepage.Input), said(complaint))
			return illustrated(r, f, damage)
		}
	}
	return nil
}

// stopsAt reports whether Python's complaint fits the damage, which shows the page
// where none is on record.
func stopsAt(r *run, d codepage.Damage, char int, complaint string) bool {
	if r.call.Redacted || strings.Contains(complaint, "Unterminated string") {
		return true
	}
	const slack = 32 // a string that runs on ends at the next key
	broken := utf8.RuneCountInString(d.Page.Decode(r.call.Stdin.Data[:d.Offset]))
	return broken-2 <= char && char <= broken+slack
}

// silentEscape finds damage that the hook gave no sign of. Only its source shows whether
// it read text, so without that the finding is a note.
func silentEscape(r *run) *report {
	if r.verdict.Effect == verdict.Block || !r.exited(0) {
		return nil
	}
	for _, src := range r.sources() {
		if at := textRead(src); at >= 0 {
			rt, _ := runtimeOf(src.Language)
			if f := unnoticedDamage(r, rt, "the hook read its payload"); f != nil {
				return f.in(src, at)
			}
		}
	}
	for _, st := range r.Steps {
		rt, modelled := runtimeOf(r.languageOf(st))
		if src := r.sourceOf(st); !modelled || src != nil && (rt == codepage.PowerShell || setsStdinUTF8(src)) {
			continue
		}
		stream := [...]string{codepage.Python: "sys.stdin", codepage.PowerShell: "stdin"}[rt]
		if f := unnoticedDamage(r, rt, "if the hook reads "+stream+" as text, it did so"); f != nil {
			return f.asNote()
		}
	}
	return nil
}

// unnoticedDamage says what the hook saw, if a runtime's page does more to the payload than garble it.
func unnoticedDamage(r *run, rt codepage.Runtime, reading string) *report {
	page, legacy := r.pageOf(rt)
	damage := rt.Analyze(page, r.call.Stdin.Data)
	if !legacy || damage.Kind < codepage.EscapeLost {
		return nil
	}
	what := "text in which an escape was lost, so a pattern that blocks under UTF-8 can miss"
	if damage.Kind == codepage.ParseError {
		what = "JSON that does not parse, and hid the error"
	}
	f := r.fault(fmt.Sprintf("%s as %s and saw %s", reading, page, what), r.pageFix(rt, codepage.Input), r.python(r.stderr).doubt(rt)...)
	return illustrated(r, f.about(damage.Kind.String()), damage)
}

func illustrated(r *run, f *report, d codepage.Damage) *report {
	if fields := r.payload.Fields; d.Path != "" && (d.Path == fields.Transcript || d.Path == fields.Dir) {
		f.remark("the name of a folder does this, so it happens on every call, whatever the agent was doing")
	}
	f.add(finding.Quote("sent", d.Sent), finding.Quote("seen", d.Seen))
	f.remark(fmt.Sprintf("the agent sent valid UTF-8; %s breaks it at %s:", d.Page, d.Where()))
	f.Try.Flags, f.Damage = []string{"--codepage", d.Page.String()}, &d
	return f
}
