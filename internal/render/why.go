package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hookcap/internal/diagnose"
	"hookcap/internal/diagnose/trace"
	"hookcap/internal/finding"
	"hookcap/internal/history"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
)

// Why is the result of hookcap why.
type Why struct {
	Found  []finding.Finding
	Reruns []*diagnose.Rerun
	Calls  int // that the reruns were chosen from
}

// Findings implements [Diagnosis].
func (w Why) Findings() []finding.Finding { return w.Found }

// Text implements [Report]. It shows the ways that the hooks without a fault went, each way once.
func (w Why) Text(p *Page) {
	found, traced := p.findings(w.Found), 0
	shown := map[string]bool{}
	for _, r := range w.Reruns {
		if r.Trace != nil {
			traced++
		}
		row := newWayRow(r)
		way := fmt.Sprint(row.Event, row.Hook, row.Outcome, row.Untraced, row.Gaps)
		for _, s := range row.Steps {
			way += fmt.Sprint(s.File, s.Line)
		}
		if r.Trace != nil { // the same lines with another status are another way
			for _, e := range r.Trace.Of(trace.Program) {
				way += fmt.Sprint(e.Name, e.Status)
			}
		}
		if !shown[way] && (len(w.Reruns) == 1 || !w.blames(row.Hook)) {
			shown[way] = true
			p.way(r, row)
		}
	}
	if traced == 0 && len(w.Found) == 0 {
		return // the command fails, and says so
	}
	p.Linef("%s in %s, of %d captured.", found, phrase.Count(traced, "traced call"), max(w.Calls, len(w.Reruns)))
	if left := len(w.Reruns) - traced; left > 0 {
		p.Linef("%s could not be traced.", phrase.Count(left, "other call"))
	}
}

func (w Why) blames(hook string) bool {
	hook = phrase.Clip(hook)
	return slices.ContainsFunc(w.Found, func(f finding.Finding) bool {
		return f.Serious() && (f.Hook == hook || slices.ContainsFunc(f.Also, func(at finding.Place) bool { return at.Hook == hook }))
	})
}

// wayLength is the number of a call's last steps that are shown to people.
const wayLength = 6

func (p *Page) way(r *diagnose.Rerun, row wayRow) {
	p.Linef("%s on %s, call %s: %s", p.Paint(term.Bold, phrase.Line(history.HookName(r.Command))), phrase.Line(joined(" ", row.Event, r.Payload.Tool())), phrase.Line(history.ShortID(row.Call)), row.Outcome)
	if r.Differs {
		then, change := r.Recorded.Verdict.Outcome()+", "+history.Ending(r.Recorded.Call), "the hook no longer ends that way"
		if then == row.Outcome+", "+history.Ending(r.Call) {
			change = "it ends that way still, but with other output"
		}
		p.labelled("recorded", then+"; "+change)
	}
	steps := row.Steps
	if skipped := len(steps) - wayLength; skipped > 0 {
		p.Linef("  (%s)", phrase.Count(skipped, "earlier line"))
		steps = steps[skipped:]
	}
	for _, s := range steps {
		p.Linef("  %s  %s", p.Paint(term.Dim, phrase.Line(fmt.Sprintf("%s:%d", cmp.Or(phrase.BaseName(s.File), "command"), s.Line))), phrase.Line(phrase.Cut(s.Code, 100)))
		for _, seen := range s.Seen[:min(len(s.Seen), 3)] {
			p.Linef("      %s", phrase.Line(phrase.Cut(seen, 100)))
		}
	}
	p.labelled("read", strings.Join(few(3, row.Read, phrase.Line), ", "))
	p.labelled("wrote", strings.Join(few(3, row.Wrote, phrase.Line), ", "))
	for _, text := range r.Verdict.Unheard {
		p.labelled("reached nobody", phrase.Line(phrase.Cut(text.Place+": "+text.Text, 100)))
	}
	p.labelled("not traced", phrase.Line(joined("; ", row.Untraced, strings.Join(row.Gaps, ", "))))
	p.Linef("")
}

// A wayRow is the way that a hook went in one call.
type wayRow struct {
	Call     string    `json:"call"`
	Event    string    `json:"event"`
	Hook     string    `json:"hook"`
	Outcome  string    `json:"outcome"`
	Traced   bool      `json:"traced"`
	Untraced string    `json:"untraced,omitempty"`
	Gaps     []string  `json:"gaps,omitempty"`
	Steps    []stepRow `json:"steps,omitempty"`
	Read     []string  `json:"read,omitempty"`
	Wrote    []string  `json:"wrote,omitempty"`
}

type stepRow struct {
	File string   `json:"file,omitempty"`
	Line int      `json:"line"`
	Code string   `json:"code"`
	Seen []string `json:"seen,omitempty"`
}

func newWayRow(r *diagnose.Rerun) wayRow {
	row := wayRow{Call: r.ID, Event: r.Event, Hook: r.Command.String(), Outcome: r.Verdict.Outcome(), Traced: r.Trace != nil, Untraced: r.Untraced}
	if r.Trace == nil {
		return row
	}
	row.Gaps, row.Read, row.Wrote = r.Trace.Gaps, r.Trace.Files(trace.Read), r.Trace.Files(trace.Write, trace.Append)
	for _, line := range r.Trace.Way() {
		s := stepRow{File: line[0].File, Line: line[0].Line, Code: phrase.Clip(line[0].Code)}
		for _, e := range line {
			if text := seenAt(e); text != "" && !slices.Contains(s.Seen, text) {
				s.Seen = append(s.Seen, text)
			}
		}
		row.Steps = append(row.Steps, s)
	}
	return row
}

// secretName is the name of a variable whose value is not shown.
const secretName lazy.Pattern = `(?i)key|token|secret|passw|credential|auth|webhook`

// seenAt says what an event shows beyond its line, or "".
func seenAt(e trace.Event) string {
	switch {
	case e.Kind == trace.Value && secretName.In(e.Name) && e.Text != "":
		return e.Name + " is set"
	case e.Kind == trace.Value && e.Args == nil && e.Status == 1:
		return e.Name + " = " + e.Text
	case e.Kind == trace.Value:
		return e.Name + " = " + strconv.Quote(phrase.Clip(e.Text))
	case e.Kind == trace.Missing:
		return "the payload has no " + e.Name
	case e.Kind == trace.Error:
		return joined(": ", e.Name, phrase.Clip(e.Text))
	case e.Kind == trace.Program:
		return joined(": ", fmt.Sprintf("%s returned %d", e.Name, e.Status), phrase.Clip(phrase.LastLine(e.Text)))
	}
	return ""
}

// Rows implements [Report].
func (w Why) Rows() []any { return append(findingRows(w.Found), rowsOf(w.Reruns, newWayRow)...) }
