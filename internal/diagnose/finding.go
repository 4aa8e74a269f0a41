// Package diagnose says why a hook is broken, from its recorded calls, its
// settings entry and the script that it names. It runs nothing.
//
// Each rule is one file, named like its type and its id, and is described in
// docs/rules.md. A rule stays quiet about whatever is only known at run time.
// A Finding quotes captured text as it is; Print makes that safe for a terminal.
package diagnose

import (
	"strings"

	"hookcap/internal/codepage"
	"hookcap/internal/finding"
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

	damage *codepage.Damage
	shared bool // its place, a script or a matcher, can belong to several hooks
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

const quotation pattern = `^[\w -]{1,12}: `

func public(found []Finding) (all []finding.Finding) {
	for _, f := range found {
		p := finding.Finding{
			Rule: f.Rule, Severity: finding.Severity(f.Severity.rank()), Consequence: f.Message, Damage: f.damage, Fix: f.Fix, Entry: f.Entry,
			File: f.File, Line: f.Line, Column: f.Column, AlsoLines: f.AlsoLines, Call: f.Call, Hook: f.Hook, Count: f.Count,
		}
		for _, line := range f.Evidence {
			e := finding.Remark(line)
			if quotation.in(line) {
				e.Label, e.Text, _ = strings.Cut(line, ": ")
			}
			p.Evidence = append(p.Evidence, e)
		}
		if words := strings.Fields(f.Try); f.Call != "" && f.Try != "" {
			p.Try = finding.Try{Command: "replay", Call: f.Call, Flags: words[4:]}
		} else if f.Try != "" {
			p.Try = finding.Try{Command: "replay", Flags: words[2:]}
		}
		all = append(all, p)
	}
	return all
}
