package render

import (
	"fmt"
	"strings"

	"hookcap/capture"
	"hookcap/internal/finding"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/shell"
)

// Finding writes a finding: the consequence, the place, the evidence and the fix.
func (p *Page) Finding(f finding.Finding) {
	style := [...]term.Style{finding.Note: term.Dim, finding.Warning: term.Yellow, finding.Error: term.Red}[f.Severity]
	heading := fmt.Sprintf("%s[%s]", f.Severity, f.Rule)
	p.Linef("%s: %s", p.Paint(style, heading), wrapped(phrase.Line(message(f)), len(heading+": "), p.Width))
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
	p.labelled("fix", f.Fix)
	p.labelled("as an entry", f.Entry)
	p.labelled("try", commandLine(f.Try))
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

// FindingRows returns the JSON objects of findings.
func FindingRows(findings []finding.Finding) []any {
	return rowsOf(findings, func(f finding.Finding) FindingRow {
		row := FindingRow{
			Rule: f.Rule, Severity: f.Severity.String(), Message: message(f), Fix: f.Fix, Entry: f.Entry, Try: commandLine(f.Try),
			File: f.File, Line: f.Line, Column: f.Column, AlsoLines: f.AlsoLines, Also: f.Also, Call: f.Call, Hook: f.Hook, Count: f.Count,
		}
		for _, e := range f.Evidence {
			row.Evidence = append(row.Evidence, evidenceLine(e))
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
	if try.Call != "" {
		if try.File != "" {
			words = append(words, shell.Join(try.File))
		}
		words = append(words, "--id", shell.Join(try.Call))
	}
	for _, flag := range try.Flags {
		words = append(words, shell.Join(flag))
	}
	return strings.Join(words, " ")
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
	case f.Call != "" && f.Count > 1:
		parts = append(parts, fmt.Sprintf("%d calls, the latest %s", f.Count, phrase.Line(f.Call)))
	case f.Call != "":
		parts = append(parts, "call "+phrase.Line(f.Call))
	case f.Count > 1:
		parts = append(parts, phrase.Count(f.Count, "time")+" in all")
	}
	if len(f.AlsoLines) > 0 {
		parts = append(parts, "also at line "+strings.Trim(strings.ReplaceAll(fmt.Sprint(f.AlsoLines), " ", ", "), "[]"))
	}
	return strings.Join(parts, "; ")
}

// otherPlaces lists the first few places, one on a line.
func otherPlaces(places []finding.Place) string {
	const most = 5
	var lines []string
	for _, at := range places[:min(len(places), most)] {
		lines = append(lines, phrase.Line(joined("; ", place(finding.Finding{File: at.File, Line: at.Line}), when(at.Hook != "", history.HookName(capture.Command{Text: at.Hook})))))
	}
	return joined("\n", append(lines, when(len(places) > most, fmt.Sprintf("and %d more", len(places)-most)))...)
}
