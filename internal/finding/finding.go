// Package finding defines what hookcap reports about a fault. A Finding is data:
// it quotes captured text as it is, and package render turns it into sentences
// that are safe to print.
package finding

import (
	"hookcap/internal/codepage"
	"hookcap/internal/settings"
)

// A Finding is one fault, with its cure.
type Finding struct {
	Rule     string
	Severity Severity

	// Consequence says what the fault costs, such as "the hook never runs", and Cause
	// says why. Both are clauses that start in lower case. One of them may be empty.
	Consequence, Cause string
	Evidence           []Evidence
	// Damage is what a code page did to a stream, where that is the cause.
	Damage *codepage.Damage

	Fix string
	// Entry is set when Fix is a corrected command. It holds the fields to paste
	// into the hook's entry, in the syntax of its file.
	Entry string
	// Edit makes the fix, where that is a plain change to a settings file.
	Edit *settings.Edit
	Try  Try

	File         string
	Line, Column int
	AlsoLines    []int   // where File repeats the fault
	Also         []Place // the other files and hooks that have it
	Call         string  // the id of the latest call that shows it
	Hook         string  // the hook's command
	Count        int     // of calls when Call is set, and else of places

	// Detail tells apart the findings of one rule that are not repeats of each other.
	Detail string
	// Shared is set when the place, a script or a matcher, can belong to several hooks.
	Shared bool
	// Vague is set when two findings with this cause may still be different faults.
	Vague bool
}

// A Place is a line of a file, and the hook that it is a part of.
type Place struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitzero"`
	Hook string `json:"hook,omitempty"`
}

// Serious reports whether the finding is a warning or worse.
func (f Finding) Serious() bool { return f.Severity > Note }

// Severity says how much a finding matters. A greater one matters more.
type Severity int

// The severities.
const (
	Note    Severity = iota // worth knowing; it may be harmless
	Warning                 // the hook will not do its job, in circumstances that are likely
	Error                   // the hook does not do its job
)

func (s Severity) String() string { return [...]string{"note", "warning", "error"}[s] }

// GravestFirst orders findings for slices.SortStableFunc.
func GravestFirst(a, b Finding) int { return int(b.Severity - a.Severity) }

// Evidence is one line that supports a finding.
type Evidence struct {
	Label string // names the origin of a quotation, such as "stderr"; "" for a remark
	Text  string
}

// Quote returns evidence that is kept on one line, so that it can be copied.
func Quote(label, text string) Evidence { return Evidence{label, text} }

// Remark returns evidence in hookcap's own words.
func Remark(text string) Evidence { return Evidence{Text: text} }

// A Try is a hookcap command that shows a fault, or its cure. The zero Try is none.
type Try struct {
	Command string   // such as "replay"
	Call    string   // the id of the call that it takes, if any
	File    string   // the capture that holds that call; "" for the project's log
	Flags   []string // unquoted
}
