package rules

import (
	"fmt"
	"slices"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/diagnose/trace"
	"hookcap/internal/finding"
	"hookcap/internal/phrase"
)

// The ways to make a finding. Each takes the consequence, the cause and the fix.

func note(consequence, cause, fix string, evidence ...finding.Evidence) finding.Finding {
	return finding.Finding{Severity: finding.Note, Consequence: consequence, Cause: cause, Fix: fix, Evidence: evidence}
}

func warning(consequence, cause, fix string, evidence ...finding.Evidence) finding.Finding {
	return finding.Finding{Severity: finding.Warning, Consequence: consequence, Cause: cause, Fix: fix, Evidence: evidence}
}

func failure(consequence, cause, fix string, evidence ...finding.Evidence) finding.Finding {
	return finding.Finding{Severity: finding.Error, Consequence: consequence, Cause: cause, Fix: fix, Evidence: evidence}
}

// A reporter gives a cause its consequence, which differs between a call and a settings entry.
type reporter func(why, fix string) finding.Finding

func one(f finding.Finding) []finding.Finding { return []finding.Finding{f} }

// about tells a finding apart from those of its rule that have another detail.
func about(detail string, f finding.Finding) finding.Finding {
	f.Detail = detail
	return f
}

// quote returns a stranger's text as evidence.
func quote(label, text string) finding.Evidence { return finding.Quote(label, phrase.Clip(text)) }

// said returns a line of stderr as evidence.
func said(line string) finding.Evidence { return quote("stderr", line) }

// placed puts a finding at a line of a settings file.
func placed(file string, line int, f finding.Finding) finding.Finding {
	f.File, f.Line = file, line
	return f
}

// inSource places a finding at an offset of a script. One in the command keeps the entry's place.
func inSource(src *script.Source, offset int, f finding.Finding) finding.Finding {
	if src.Path == "" {
		return f
	}
	return onLine(src.Path, src.LineAt(offset), src.Line(src.LineAt(offset)), f)
}

// at places a finding at the line of an event.
func at(e trace.Event, f finding.Finding) finding.Finding {
	return about(fmt.Sprint(e.File, e.Line), onLine(e.File, e.Line, e.Code, f))
}

func onLine(path string, line int, code string, f finding.Finding) finding.Finding {
	if code != "" {
		f.Evidence = slices.Insert(f.Evidence, 0, quote("code", code))
	}
	f.File, f.Line, f.Shared = path, line, path != ""
	return f
}
