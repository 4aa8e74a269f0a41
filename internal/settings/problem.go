package settings

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"
)

// A Problem is a mistake in a file.
type Problem struct {
	Kind         Kind
	Effect       Effect
	Line, Column int    // from 1; a column counts characters
	Name         string // the event or field concerned, if any
	Message      string // the cause, such as `"timeout" must be a number above 0, not "5"`
	Fix          string // "" if the kind tells
}

// Error returns the problem's place and its cause.
func (p *Problem) Error() string { return fmt.Sprintf("%d:%d: %s", p.Line, p.Column, p.Message) }

// Consequence says what the problem costs under an agent, as a clause.
func (p *Problem) Consequence(agent string) string {
	if p.Kind == Unreadable { // the limit may be hookcap's alone
		return "hookcap cannot tell which hooks " + agent + " takes from this file"
	}
	return agent + [...]string{
		DropsEntry: " ignores this part of the file",
		DropsFile:  " ignores this whole file, so none of its hooks run",
		StopsHost:  " refuses to start",
	}[p.Effect]
}

// Kind is a class of mistake.
type Kind string

// The kinds of Problem.
const (
	Unreadable    Kind = "unreadable" // no permission, not a regular file, or too large
	Syntax        Kind = "syntax"
	Comment       Kind = "comment"
	TrailingComma Kind = "trailing-comma"
	UTF16         Kind = "utf-16"
	BOM           Kind = "bom"
	WrongType     Kind = "wrong-type" // or a value outside those allowed
	MissingField  Kind = "missing-field"
	DuplicateKey  Kind = "duplicate-key"
	NoGroup       Kind = "no-group"  // a handler stands where a group should
	Misplaced     Kind = "misplaced" // hooks stand where the agent does not look for them
	UnknownEvent  Kind = "unknown-event"
	UnknownKey    Kind = "unknown-key"
	Unsupported   Kind = "unsupported" // a type of hook that this agent skips
)

// Effect is what the agent does about a Problem.
type Effect int

// The effects, mildest first.
const (
	DropsEntry Effect = iota // it ignores the handler, group, event or value
	DropsFile                // it ignores the whole file
	StopsHost                // it refuses to start
)

// maxProblems bounds those listed for each Effect, so that a hopeless file does
// not bury the reader.
const maxProblems = 100

// Report records a problem at a byte offset.
func (f *File) Report(kind Kind, effect Effect, at int, name, format string, args ...any) {
	if f.mute {
		return
	}
	f.Dropped = f.Dropped || effect >= DropsFile
	listed := 0
	for _, p := range f.Problems {
		if p.Effect == effect {
			listed++
		}
	}
	if listed == maxProblems {
		return
	}
	at = min(max(at, 0), len(f.Raw))
	line := f.lineAt(at)
	before := bytes.TrimPrefix(f.Raw[f.lineStarts[line-1]:at], []byte(UTF8BOM))
	f.Problems = append(f.Problems, Problem{
		Kind: kind, Effect: effect, Line: line, Column: utf8.RuneCount(before) + 1,
		Name: name, Message: fmt.Sprintf(format, args...),
	})
}

// Advise gives the fix for the problem that was reported last.
func (f *File) Advise(fix string) {
	if len(f.Problems) > 0 {
		f.Problems[len(f.Problems)-1].Fix = fix
	}
}

// Muted returns a stand-in for f that numbers lines alike and takes no reports. It is
// for listing the hooks in a part of the file that the agent does not look at.
func (f *File) Muted() *File { return &File{lineStarts: f.lineStarts, mute: true} }

// Fatal returns the first problem for which the agent ignores the whole file.
func (f *File) Fatal() (p Problem, found bool) {
	i := slices.IndexFunc(f.Problems, func(p Problem) bool { return p.Effect != DropsEntry })
	if i < 0 {
		return p, false
	}
	return f.Problems[i], true
}

// LineOf returns the line on which a value's key stands, or 0 for an absent value.
func (f *File) LineOf(n *Node) int {
	if n == nil {
		return 0
	}
	return f.lineAt(n.At)
}

// lineAt returns the number of the line that holds a byte offset.
func (f *File) lineAt(at int) int {
	line, _ := slices.BinarySearch(f.lineStarts, at+1)
	return line
}

// offset returns the byte offset of a line and a column of bytes.
func (f *File) offset(line, column int) int {
	return f.lineStarts[min(max(line, 1), len(f.lineStarts))-1] + column - 1
}

func lineStarts(raw []byte) []int {
	starts := make([]int, 1, bytes.Count(raw, []byte("\n"))+1)
	for i, b := range raw {
		if b == '\n' {
			starts = append(starts, i+1)
		}
	}
	return starts
}
