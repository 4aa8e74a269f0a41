// Package render is where results become output. A command makes a [Report], which
// is data, and hands it to the [Output] of the [Format] that the user chose.
//
// A new format is one file with an Output, and one line in [Formats]. Text from a
// capture or a settings file is a stranger's, so it is escaped on the way out.
package render

import (
	"hookcap/internal/finding"
	"hookcap/internal/render/term"
)

// A Report is a command's result, or the next part of a result that is streamed.
type Report interface {
	// Text writes the report for people.
	Text(*Page)
	// Rows returns the objects that stand for the report in JSON. Their field names
	// are a promise to scripts.
	Rows() []any
}

// A Diagnosis is a Report that has findings. A format for CI needs no more than those.
type Diagnosis interface {
	Report
	Findings() []finding.Finding
}

// An Output writes reports in one format.
type Output interface {
	Write(Report) error
	// Flush writes what the format has held back, such as rows that are still being
	// aligned. It is called when the command ends, or has no more to say for now.
	Flush() error
}

// A Format is a way to write reports.
type Format struct {
	Name string // as in --format
	Open func(*term.Printer) Output
}

// Formats lists the formats, the default one first.
func Formats() []Format { return []Format{Text(), JSON(), SARIF(), JUnit(), GitHub()} }

// rowsOf converts each item of a report to its JSON object.
func rowsOf[T, R any](items []T, row func(T) R) []any {
	return each(items, func(item T) any { return row(item) })
}

func each[T, R any](items []T, convert func(T) R) (all []R) {
	for _, item := range items {
		all = append(all, convert(item))
	}
	return all
}
