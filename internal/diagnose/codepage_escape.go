package diagnose

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"hookcap/internal/codepage"
	"hookcap/internal/verdict"
)

// codepageEscape finds a payload whose JSON escapes a legacy code page destroyed.
type codepageEscape struct{}

const (
	pythonJSONError     pattern = `JSONDecodeError: |line \d+ column \d+ \(char \d+\)`
	powerShellJSONError pattern = `ConvertFrom-Json`
	pythonErrorPosition pattern = `\(char (\d+)\)`
)

func (c codepageEscape) checkCall(r *run) []Finding {
	stdin := r.call.Stdin.Data
	if utf8.RuneCount(stdin) == len(stdin) || !utf8.Valid(stdin) {
		return nil
	}
	if line := pythonJSONError.line(r.stderr); line != "" {
		return c.crash(r, python, line)
	}
	if line := powerShellJSONError.line(r.stderr); line != "" {
		return c.crash(r, powerShell, line)
	}
	return c.silent(r)
}

// crash explains a JSON error on a payload that is valid.
func (c codepageEscape) crash(r *run, lang language, complaint string) []Finding {
	page, recorded := r.pythonPage(r.call.Context.CodePage)
	if lang == powerShell {
		page, recorded = codepage.ByNumber(r.call.Context.ConsoleCodePage)
	}
	pages := codepage.All()
	if recorded {
		pages = []codepage.Page{page}
	}
	at, err := strconv.Atoi(pythonErrorPosition.group(complaint))
	if err == nil && at == 0 { // the hook parsed something else
		return nil
	}
	for _, page := range pages {
		damage := codepage.Analyze(page, r.call.Stdin.Data)
		if damage.Kind == codepage.ParseError && (recorded || err == nil && c.stopsAt(r, damage, at, complaint)) {
			f := r.fault(fmt.Sprintf("the hook read its payload as %s, and could not parse it", page), stdinFix(lang), said(complaint))
			return one(c.illustrate(r, f, damage))
		}
	}
	return nil
}

// stopsAt reports whether Python's complaint fits the damage, which shows the page
// where none is on record.
func (codepageEscape) stopsAt(r *run, d codepage.Damage, char int, complaint string) bool {
	if r.call.Redacted || strings.Contains(complaint, "Unterminated string") {
		return true
	}
	const slack = 32 // a string that runs on ends at the next key
	broken := utf8.RuneCountInString(d.Page.Decode(r.call.Stdin.Data[:d.Offset]))
	return broken-2 <= char && char <= broken+slack
}

// silent finds damage that the hook gave no sign of. Only its source shows whether
// it read text, so without that the finding is a note.
func (c codepageEscape) silent(r *run) []Finding {
	page, legacy := r.pythonPage(r.call.Context.CodePage)
	if !legacy || r.verdict.Effect == verdict.Block || !r.exited(0) {
		return nil
	}
	for _, st := range r.steps {
		src := r.sourceOf(st)
		if r.languageOf(st) != python || src != nil && setsStdinUTF8(src) {
			continue
		}
		damage := codepage.Analyze(page, r.call.Stdin.Data)
		what := "text in which an escape was lost, so a pattern that blocks under UTF-8 can miss"
		if damage.Kind == codepage.ParseError {
			what = "JSON that does not parse, and hid the error"
		} else if damage.Kind != codepage.EscapeLost {
			return nil
		}
		f := r.fault(fmt.Sprintf("the hook read its payload as %s and saw %s", page, what), stdinFix(python))
		if src == nil || textRead(src) < 0 {
			f = r.fault(fmt.Sprintf("if the hook reads sys.stdin as text, it did so as %s and saw %s", page, what), stdinFix(python))
			f.Severity = Note
		} else {
			f = src.at(textRead(src), f)
		}
		f.detail = damage.Kind.String()
		return one(c.illustrate(r, f, damage))
	}
	return nil
}

func (codepageEscape) illustrate(r *run, f Finding, d codepage.Damage) Finding {
	f.Evidence = append(f.Evidence, "sent: "+d.Sent, "seen: "+d.Seen,
		fmt.Sprintf("the agent sent valid UTF-8; %s breaks it at %s:", d.Page, d.Where()))
	f.Try = r.replay() + " --codepage " + d.Page.String()
	return withDamage(f, d)
}
