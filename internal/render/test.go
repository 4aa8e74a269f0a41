package render

import (
	"cmp"
	"fmt"

	"hookcap/internal/finding"
	"hookcap/internal/home"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/trial/suite"
)

// Tested is the result of hookcap test.
type Tested struct {
	Project  home.Project
	Outcomes []*suite.Outcome
}

// standing returns the word for how a case came out.
func standing(o *suite.Outcome) (word string, style term.Style) {
	switch {
	case o.Updated:
		return "updated", term.Yellow
	case o.Failed():
		return "failed", term.Red
	case o.Status != suite.Passed:
		return "unchecked", term.Yellow
	}
	return "passed", term.Green
}

// Text implements [Report].
func (t Tested) Text(p *Page) {
	counts := map[string]int{}
	for _, o := range t.Outcomes {
		word, style := standing(o)
		counts[word]++
		p.Linef("%s %s", p.Paint(style, fmt.Sprintf("%-9s", word)), phrase.Line(o.Name+when(len(o.Got.Ran) == 0, " (no hook ran)")))
		if f := t.finding(o); o.Failed() {
			p.labelled("  at", fmt.Sprintf("%s:%d", shortPath(t.Project, o.File), o.Line))
			for _, e := range f.Evidence {
				p.labelled("  "+e.Label, e.Text)
			}
			p.labelled("  try", commandLine(f.Try))
			continue
		}
		if o.Updated {
			p.detailf("it now expects %s", o.Got.Verdict.Effect)
		} else if o.Status != suite.Passed {
			p.detailf("%s", o.Doubt)
			p.once(o.Doubt) // or a caution below would repeat it
		}
		for _, run := range o.Got.Ran {
			for _, caution := range cautions(o.Got, run) {
				if p.once(caution) {
					p.detailf("%s", caution)
				}
			}
		}
	}
	var parts []string
	for _, word := range []string{"passed", "failed", "unchecked", "updated"} {
		parts = append(parts, when(counts[word] > 0, fmt.Sprintf("%d %s", counts[word], word)))
	}
	p.Linef("\n%s: %s", phrase.Count(len(t.Outcomes), "case"), joined(", ", parts...))
}

// finding says what is wrong with a case. It has no rule if nothing is.
func (t Tested) finding(o *suite.Outcome) finding.Finding {
	f, got := finding.Finding{File: o.File, Line: o.Line}, o.Got.Verdict
	switch {
	case o.Updated:
		return f
	case o.Status == suite.Passed:
		for _, run := range o.Got.Ran {
			if all := cautions(o.Got, run); all != nil {
				f.Rule, f.Consequence, f.Cause, f.Count = "case-caution", o.Name, all[0], 1
			}
		}
		return f
	case o.Status == suite.Unemulated:
		f.Rule, f.Cause = "case-unchecked", o.Doubt
	case o.Status == suite.Unchecked:
		f.Rule, f.Severity, f.Cause = "case-unchecked", finding.Warning, o.Doubt
	case o.Status == suite.Malfunction:
		f.Rule, f.Severity, f.Cause = "case-failed", finding.Error, "a hook malfunctioned"
	case got.Effect != o.Expect:
		f.Rule, f.Severity, f.Cause = "case-failed", finding.Error, fmt.Sprintf("expected %s, got %s", o.Expect, got.Effect)
	default:
		f.Rule, f.Severity, f.Cause = "case-failed", finding.Error, fmt.Sprintf("neither the model nor the user is told %q", phrase.Clip(o.Says))
	}
	saying := func(text string) string { return when(o.Says != "", fmt.Sprintf(", saying %q", phrase.Clip(text))) }
	f.Consequence, f.Count, f.Try = o.Name, 1, finding.Try{Command: o.Explain[0], Flags: o.Explain[1:]}
	f.Evidence = append([]finding.Evidence{
		finding.Quote("expected", string(o.Expect)+saying(o.Says)),
		finding.Quote("got", string(got.Effect)+saying(cmp.Or(got.ToModel, got.ToUser))+when(o.Status == suite.Malfunction, ", and a hook malfunctioned")),
		finding.Quote("call", o.Got.Agent.Facts().Title+", "+occasionOf(o.Got)),
	}, hookLines(t.Project, o.Got)...)
	if o.Doubt != "" && len(o.Got.Ran) == 0 {
		f.Evidence = append(f.Evidence, finding.Quote("cause", o.Doubt))
	}
	for _, run := range o.Got.Ran {
		for _, cause := range causesOf(run) {
			f.Evidence = append(f.Evidence, finding.Quote("cause", cmp.Or(cause.Cause, cause.Consequence)))
		}
		if line := lastError(run.Call); run.Broken && line != "" {
			f.Evidence = append(f.Evidence, finding.Quote("stderr", line))
		}
	}
	return f
}

// Findings implements [Diagnosis].
func (t Tested) Findings() (found []finding.Finding) {
	for _, o := range t.Outcomes {
		if f := t.finding(o); f.Rule != "" {
			found = append(found, f)
		}
	}
	return found
}

func (t Tested) checks() []check {
	return each(t.Outcomes, func(o *suite.Outcome) check {
		return check{o.Name, o.Took, t.finding(o), o.Status == suite.Unchecked || o.Status == suite.Unemulated}
	})
}

// Rows implements [Report].
func (t Tested) Rows() []any {
	type row struct {
		Name     string    `json:"name"`
		File     string    `json:"file"`
		Line     int       `json:"line"`
		Status   string    `json:"status"`
		Passed   bool      `json:"passed"`
		Expected string    `json:"expected"`
		Got      string    `json:"got"`
		Message  string    `json:"message,omitempty"`
		Try      string    `json:"try,omitempty"`
		Result   *firedRow `json:"result"`
	}
	return rowsOf(t.Outcomes, func(o *suite.Outcome) row {
		word, _ := standing(o)
		f := t.finding(o)
		return row{o.Name, o.File, o.Line, word, o.Status == suite.Passed, string(o.Expect), string(o.Got.Verdict.Effect), f.Cause, commandLine(f.Try), newFiredRow(o.Got)}
	})
}
