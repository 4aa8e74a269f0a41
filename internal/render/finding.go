package render

import (
	"fmt"
	"strconv"
	"strings"

	"hookcap/capture"
	"hookcap/internal/finding"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/shell"
)

// finding writes a finding: the consequence, the place, the evidence and the fix.
func (p *Page) finding(f finding.Finding) {
	style := [...]term.Style{finding.Note: term.Dim, finding.Warning: term.Yellow, finding.Error: term.Red}[f.Severity]
	p.headline(style, fmt.Sprintf("%s[%s]", f.Severity, f.Rule), f)
	p.labelled("at", place(f))
	hook, more, _ := strings.Cut(phrase.Clip(f.Hook), "\n")
	p.labelled("hook", hook+when(more != "", " ..."))
	p.labelled("also", otherPlaces(f.Also))
	for _, e := range f.Evidence {
		line := phrase.Line(evidenceLine(e))
		if e.Label == "" {
			line = wrapped(line, len("  "), p.Width)
		}
		p.Linef("  %s", line)
	}
	if f.Damage != nil {
		p.picture("  ", *f.Damage)
	}
	for _, step := range cure(f) {
		p.labelled(step.Label, step.Text)
	}
}

func (p *Page) headline(style term.Style, heading string, f finding.Finding) {
	p.Linef("%s: %s", p.Paint(style, heading), wrapped(phrase.Line(message(f)), len(heading+": "), p.Width))
}

func cure(f finding.Finding) (all facts) {
	all.add("fix", f.Fix)
	all.add("as an entry", f.Entry)
	all.add("try", commandLine(f.Try))
	return all
}

// findingText returns a finding as the text format has it in a file.
func findingText(f finding.Finding) string {
	var text strings.Builder
	page := NewPage(term.NewPrinter(&text))
	page.finding(f)
	_ = page.Flush() // a Builder takes all
	return strings.TrimSuffix(text.String(), "\n")
}

// details is like findingText, for a format that has its own places for the severity and the rule.
func details(f finding.Finding) string {
	_, rest, _ := strings.Cut(findingText(f), "]: ")
	return rest
}

// A FindingRow is a finding in JSON.
type FindingRow struct {
	Rule      string          `json:"rule"`
	Severity  string          `json:"severity"`
	Message   string          `json:"message"`
	Fix       string          `json:"fix"`
	Entry     string          `json:"entry,omitempty"`
	Try       string          `json:"try,omitempty"`
	File      string          `json:"file,omitempty"`
	Line      int             `json:"line,omitzero"`
	Column    int             `json:"column,omitzero"`
	AlsoLines []int           `json:"also_lines,omitempty"`
	Also      []finding.Place `json:"also,omitempty"`
	Call      string          `json:"call,omitempty"`
	Hook      string          `json:"hook,omitempty"`
	Count     int             `json:"count"`
	Evidence  []string        `json:"evidence,omitempty"`
	Picture   []string        `json:"picture,omitempty"`
}

// findingRows returns the JSON objects of findings.
func findingRows(findings []finding.Finding) []any {
	return rowsOf(findings, func(f finding.Finding) FindingRow {
		row := FindingRow{
			Rule: f.Rule, Severity: f.Severity.String(), Message: message(f), Fix: f.Fix, Entry: f.Entry, Try: commandLine(f.Try),
			File: f.File, Line: f.Line, Column: f.Column, AlsoLines: f.AlsoLines, Also: f.Also, Call: f.Call, Hook: f.Hook, Count: f.Count,
			Evidence: each(f.Evidence, evidenceLine),
		}
		if f.Damage != nil {
			row.Picture = f.Damage.Picture(false)
		}
		return row
	})
}

func message(f finding.Finding) string { return joined(": ", f.Consequence, f.Cause) }

func evidenceLine(e finding.Evidence) string {
	if e.Label == "" {
		return e.Text
	}
	return e.Label + ": " + e.Text
}

func commandLine(try finding.Try) string {
	if try.Command == "" {
		return ""
	}
	words := []string{"hookcap", try.Command}
	if try.Call != "" && try.File != "" {
		words = append(words, try.File)
	}
	if try.Call != "" {
		words = append(words, "--id", try.Call)
	}
	return shell.Join(append(words, try.Flags...)...)
}

// wrapped breaks prose that starts in some column at its spaces, so that it fits a width; 0 is no limit.
func wrapped(prose string, column, width int) string {
	const indent = "    "
	if width == 0 {
		return prose
	}
	var out strings.Builder
	for i, word := range strings.Split(prose, " ") {
		switch {
		case i == 0:
		case column+1+phrase.Width(word) > width:
			out.WriteString("\n" + indent)
			column = len(indent)
		default:
			out.WriteByte(' ')
			column++
		}
		out.WriteString(word)
		column += phrase.Width(word)
	}
	return out.String()
}

// labelled writes text after a label, with its later lines under its first.
func (p *Page) labelled(label, text string) {
	label += ": "
	for line := range strings.Lines(text) {
		p.Linef("  %s%s", p.Paint(term.Bold, label), phrase.Line(strings.TrimSuffix(line, "\n")))
		label = strings.Repeat(" ", len(label))
	}
}

func place(f finding.Finding) string {
	var parts []string
	if f.File != "" {
		at := phrase.Line(f.File)
		for _, n := range []int{f.Line, f.Column} {
			if n > 0 {
				at += fmt.Sprintf(":%d", n)
			}
		}
		parts = append(parts, at)
	}
	switch {
	case f.Call != "" && f.Also != nil:
		parts = append(parts, fmt.Sprintf("%d calls in all, such as %s", f.Count, phrase.Line(f.Call)))
	case f.Call != "" && f.Count > 1:
		parts = append(parts, fmt.Sprintf("%d calls, the latest %s", f.Count, phrase.Line(f.Call)))
	case f.Call != "":
		parts = append(parts, "call "+phrase.Line(f.Call))
	case f.Count > 1:
		parts = append(parts, phrase.Count(f.Count, "time")+" in all")
	}
	if len(f.AlsoLines) > 0 {
		parts = append(parts, "also at line "+strings.Join(each(f.AlsoLines, strconv.Itoa), ", "))
	}
	return strings.Join(parts, "; ")
}

// otherPlaces lists the first few places, one on a line.
func otherPlaces(places []finding.Place) string {
	return strings.Join(few(5, places, func(at finding.Place) string {
		return phrase.Line(joined("; ", place(finding.Finding{File: at.File, Line: at.Line}), when(at.Hook != "", history.HookName(capture.Command{Text: at.Hook}))))
	}), "\n")
}
