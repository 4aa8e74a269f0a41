// Package diagnose says why a hook is broken, from its recorded calls, its
// settings entry and the script that it names. It runs nothing.
//
// Each rule is one file, named like its type and its id, and is described in
// docs/rules.md. A rule stays quiet about whatever is only known at run time.
// A Finding quotes captured text as it is; Print makes that safe for a terminal.
package diagnose

import (
	"fmt"
	"strings"

	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/shell"
)

// A Finding is one fault, with its cure.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"` // the consequence, then the cause
	Fix      string   `json:"fix"`
	// Entry is set when Fix is a corrected command. It holds the fields to paste
	// into the hook's entry, in the syntax of its file.
	Entry string `json:"entry,omitempty"`
	Try   string `json:"try,omitempty"` // a command that shows the fault, or its cure

	File      string `json:"file,omitempty"`
	Line      int    `json:"line,omitzero"`
	Column    int    `json:"column,omitzero"`
	AlsoLines []int  `json:"also_lines,omitempty"` // where File repeats the fault
	Call      string `json:"call,omitempty"`       // the id of the latest call that shows it
	Hook      string `json:"hook,omitempty"`       // the hook's command

	Count    int      `json:"count"` // of calls when Call is set, and else of places
	Evidence []string `json:"evidence,omitempty"`
	Picture  []string `json:"picture,omitempty"` // damaged bytes under both readings

	asciiPicture []string
	shared       bool // its place, a script or a matcher, can belong to several hooks
	// detail tells apart the findings of one rule that are not repeats of each other.
	detail string
}

// Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // the hook does not do its job
	Warning Severity = "warning" // it will not, in circumstances that are likely
	Note    Severity = "note"    // worth knowing; it may be harmless
)

func (s Severity) rank() int {
	switch s {
	case Error:
		return 2
	case Warning:
		return 1
	}
	return 0
}

// Serious reports whether the finding is a warning or worse.
func (f Finding) Serious() bool { return f.Severity != Note }

// In returns f with its Try command pointed at a capture file; "" is the project's log.
func (f Finding) In(file string) Finding {
	if file != "" {
		f.Try = strings.Replace(f.Try, " --id ", " "+shell.Join(file)+" --id ", 1)
	}
	return f
}

// Print writes a finding for people: the consequence, the place, the evidence and the fix.
func Print(p *term.Printer, f Finding) {
	style := [...]term.Style{term.Dim, term.Yellow, term.Red}[f.Severity.rank()]
	heading := fmt.Sprintf("%s[%s]", f.Severity, f.Rule)
	p.Linef("%s: %s", p.Paint(style, heading), wrapped(phrase.Line(f.Message), len(heading+": "), p.Width))
	labelled(p, "at", f.place())
	labelled(p, "hook", clip(f.Hook))
	for _, line := range f.Evidence {
		if line = phrase.Line(line); !quotation.in(line) {
			line = wrapped(line, len("  "), p.Width)
		}
		p.Linef("  %s", line)
	}
	picture := f.Picture
	if p.ASCII {
		picture = f.asciiPicture
	}
	if len(picture) > 0 {
		p.Linef("")
		for _, line := range picture {
			p.Linef("    %s", phrase.Line(line))
		}
		p.Linef("")
	}
	labelled(p, "fix", f.Fix)
	labelled(p, "as an entry", f.Entry)
	labelled(p, "try", f.Try)
}

// A quotation is evidence with a short label, such as "stderr: ". It stays on one line, as a fix does, to be copied.
const quotation pattern = `^[\w -]{1,12}: `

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
func labelled(p *term.Printer, label, text string) {
	label += ": "
	for line := range strings.Lines(text) {
		p.Linef("  %s%s", p.Paint(term.Bold, label), phrase.Line(strings.TrimSuffix(line, "\n")))
		label = strings.Repeat(" ", len(label))
	}
}

func (f Finding) place() string {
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
