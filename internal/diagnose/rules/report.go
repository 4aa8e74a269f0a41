package rules

import (
	"fmt"
	"slices"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/diagnose/trace"
	"hookcap/internal/finding"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

// A report is what a check returns: a finding, or nil for none. Its methods change it, and return it.
type report struct {
	finding.Finding
	more []*report // the check's other findings, if it has several
}

// The ways to make a report. Each takes the consequence, the cause and the fix.

func failure(consequence, cause, fix string, evidence ...finding.Evidence) *report {
	return &report{Finding: finding.Finding{Severity: finding.Error, Consequence: consequence, Cause: cause, Fix: fix, Evidence: evidence}}
}

func warning(consequence, cause, fix string, evidence ...finding.Evidence) *report {
	return failure(consequence, cause, fix, evidence...).asWarning()
}

func note(consequence, cause, fix string, evidence ...finding.Evidence) *report {
	return failure(consequence, cause, fix, evidence...).asNote()
}

// cause returns an error that has no consequence yet, as that differs between a call and a settings entry.
func cause(why, fix string) *report { return failure("", why, fix) }

// and adds a further finding. The report may be nil.
func (f *report) and(next *report) *report {
	if f == nil {
		return next
	}
	f.more = append(f.more, next)
	return f
}

func (f *report) all() []*report {
	if f == nil {
		return nil
	}
	return append([]*report{f}, f.more...)
}

func (f *report) asWarning() *report {
	f.Severity = finding.Warning
	return f
}

func (f *report) asNote() *report {
	f.Severity = finding.Note
	return f
}

func (f *report) costs(consequence string) *report {
	f.Consequence = consequence
	return f
}

// about tells a finding apart from those of its rule that have another detail.
func (f *report) about(detail string) *report {
	f.Detail = detail
	return f
}

func (f *report) withEdit(edit *settings.Edit) *report {
	f.Edit = edit
	return f
}

func (f *report) add(evidence ...finding.Evidence) *report {
	f.Evidence = append(f.Evidence, evidence...)
	return f
}

func (f *report) remark(text string) *report { return f.add(finding.Remark(text)) }

// quote returns a stranger's text as evidence.
func quote(label, text string) finding.Evidence { return finding.Quote(label, phrase.Clip(text)) }

// said returns a line of stderr as evidence.
func said(line string) finding.Evidence { return quote("stderr", line) }

// placed puts a finding at a line of a settings file.
func (f *report) placed(file string, line int) *report {
	f.File, f.Line = file, line
	return f
}

// in places a finding at an offset of a script. One in the command keeps the entry's place.
func (f *report) in(src *script.Source, offset int) *report {
	if src.Path == "" {
		return f
	}
	return f.onLine(src.Path, src.LineAt(offset), src.Line(src.LineAt(offset)))
}

// at places a finding at the line of an event.
func (f *report) at(e trace.Event) *report {
	return f.onLine(e.File, e.Line, e.Code).about(fmt.Sprint(e.File, e.Line))
}

func (f *report) onLine(path string, line int, code string) *report {
	if f.Shared = path != ""; code != "" {
		f.Evidence = slices.Insert(f.Evidence, 0, quote("code", code))
	}
	return f.placed(path, line)
}
