// Package trace holds what a hook did in one run, as the tracers of package trial/trace wrote it down.
//
// All tracers append records to one file. A record starts with the byte 1E, and has the
// fields kind, process, file, line, time, name, status and text, with the byte 1F between them.
package trace

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/phrase"
)

// A Trace is the steps of one run, in order.
type Trace struct {
	Events []Event
	// Gaps says which parts of the hook were not traced.
	Gaps []string
}

// An Event is one thing that a hook did, at a line of its own source.
type Event struct {
	Kind    Kind
	Process string
	File    string // "" for source in the command
	Line    int
	Code    string // the text of that line
	Time    time.Duration

	Name   string
	Text   string
	Status int

	// These are known of a shell's Step.
	Args     []string // the command, with its values filled in
	Subshell bool
	Errexit  bool // set -e is on
}

// Command returns the first word of a shell's step. It is "" in other languages, which may run in a shell's process after an exec.
func (e Event) Command() string {
	if len(e.Args) == 0 {
		return ""
	}
	return e.Args[0]
}

// A Kind says what an Event is, and what its Name, Text and Status mean.
type Kind string

// The kinds of event.
const (
	Step    Kind = "step"    // the line ran; under a shell, with a Status
	Value   Kind = "value"   // the variable Name now holds Text
	Missing Kind = "missing" // the payload has nothing at the path Name
	Nested  Kind = "nested"  // other JSON has no key Name, but has it further down, at the path Text
	Parsed  Kind = "parsed"  // the payload was parsed
	Error   Kind = "error"   // an exception of the type Name, or a shell's message, with its Text
	Program Kind = "program" // the program Name ended with a Status, and wrote Text to stderr
	Exit    Kind = "exit"    // the source asked to end with a Status
	End     Kind = "end"     // a shell ended with a Status
	Pending Kind = "pending" // the work Name was not done when the process ended
	Read    Kind = "read"    // the file Name was opened, as by the next two
	Write   Kind = "write"
	Append  Kind = "append"
)

// Of yields the events of some kinds, with their positions.
func (t *Trace) Of(kinds ...Kind) iter.Seq2[int, Event] {
	return func(yield func(int, Event) bool) {
		for i, e := range t.Events {
			if slices.Contains(kinds, e.Kind) && !yield(i, e) {
				return
			}
		}
	}
}

// HasLineOf reports whether anything happened in a script.
func (t *Trace) HasLineOf(path string) bool {
	return slices.ContainsFunc(t.Events, func(e Event) bool { return e.File == path })
}

// OnlyStarts reports whether the trace shows no more than a command that starts what was not traced.
func (t *Trace) OnlyStarts() bool {
	steps := slices.DeleteFunc(slices.Clone(t.Events), func(e Event) bool { return e.Kind != Step })
	return t.Gaps != nil && len(steps) == 1 && steps[0].File == ""
}

// Files returns the files that were opened in some ways.
func (t *Trace) Files(kinds ...Kind) (paths []string) {
	for _, e := range t.Of(kinds...) {
		if !slices.Contains(paths, e.Name) {
			paths = append(paths, e.Name)
		}
	}
	return paths
}

// SameLine reports whether two events happened at one line.
func (e Event) SameLine(other Event) bool { return e.File == other.File && e.Line == other.Line }

// LinesAfter counts the other lines that ran after the event at a position.
func (t *Trace) LinesAfter(at int) int {
	seen := map[string]bool{}
	for _, e := range t.Events[at:] {
		if e.Kind == Step && !e.SameLine(t.Events[at]) {
			seen[fmt.Sprint(e.File, e.Line)] = true
		}
	}
	return len(seen)
}

// Way returns the lines that ran, in order, each with what happened at it. A line that ran again
// comes at its latest place. The command itself is left out where it only started scripts.
func (t *Trace) Way() (lines [][]Event) {
	inScripts := slices.ContainsFunc(t.Events, func(e Event) bool { return e.File != "" })
	leaving := false
	for _, e := range t.Events {
		// An exit in Python steps on each except clause on its way out, which would hide the line that decided.
		passed := leaving && strings.HasPrefix(e.Code, "except ") && !phrase.ContainsAny(e.Code, "SystemExit", "BaseException")
		if leaving = e.Kind == Exit || leaving && (e.Kind != Step || passed); passed || e.Code == "" || e.Kind == End || e.File == "" && inScripts {
			continue
		}
		i := slices.IndexFunc(lines, func(line []Event) bool { return line[0].SameLine(e) })
		switch {
		case i >= 0 && (e.Kind != Step || i == len(lines)-1):
			lines[i] = append(lines[i], e)
		case i >= 0:
			lines = append(slices.Delete(lines, i, i+1), []Event{e})
		default:
			lines = append(lines, []Event{e})
		}
	}
	return lines
}

// filters are the programs that only work out a value.
const filters = `jq yq cat grep egrep rg sed awk gawk tr cut head tail wc sort uniq basename dirname date pwd realpath readlink ` +
	`mktemp mkdir uname ls find stat which test sleep python node perl git id whoami hostname md5sum shasum sha256sum base64 xargs`

// IsFilter reports whether a program only works out a value.
func IsFilter(program string) bool { return phrase.Listed(filters, script.ProgramName(program)) }

// Worked reports whether the hook wrote a file, or ran a program for its effect.
func (t *Trace) Worked() bool {
	return slices.ContainsFunc(t.Events, func(e Event) bool {
		return e.Kind == Write || e.Kind == Append || e.Kind == Program && e.Status == 0 && !IsFilter(e.Name)
	})
}

// Slowest returns the step after which the most time passed, given how long the whole run took.
func (t *Trace) Slowest(total time.Duration) (step Event, took time.Duration) {
	var last Event
	for _, e := range t.Of(Step) {
		if last.Kind != "" && e.Time-last.Time > took {
			step, took = last, e.Time-last.Time
		}
		last = e
	}
	if total-last.Time > took {
		return last, total - last.Time
	}
	return step, took
}
