package render

import (
	"cmp"
	"slices"

	"hookcap/internal/agent"
	"hookcap/internal/diagnose"
	"hookcap/internal/finding"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
)

// Doctor is the result of hookcap doctor.
type Doctor struct{ *diagnose.Checkup }

// Findings implements [Diagnosis]. A report for CI is read without the run's other output, so it also says what was not examined.
func (d Doctor) Findings() []finding.Finding {
	switch {
	case d.Damage != nil:
		return append(slices.Clip(d.Found), finding.Finding{Rule: "unchecked", Severity: finding.Error, Cause: d.Damage.Error()})
	case d.Hooks+d.Calls+len(d.Found) == 0:
		return []finding.Finding{{Rule: "unchecked", Cause: "there is no hook and no captured call to examine", Fix: "run doctor in the folder where the agent starts"}}
	}
	return d.Found
}

// Text implements [Report].
func (d Doctor) Text(p *Page) {
	if d.Occasion != nil {
		p.occasion(d.Occasion)
	}
	found := p.findings(d.Found)
	examined := joined(" and ", when(d.ReadSettings, phrase.Count(d.Hooks, "configured hook")), phrase.Count(d.Calls, "captured call"))
	p.Linef("%s in %s.", found, examined)
	if d.ScriptsUnread {
		p.Linef("The hooks' scripts were not examined, because this file stands in no project or plugin.")
	}
	if d.Calls > 0 && d.ReadSettings && !d.Serious() {
		p.Linef("If a hook ends well and still does not do its job, hookcap why runs its calls under a trace.")
	}
	if d.ReadSettings && d.Hooks+d.Calls+len(d.Found) == 0 {
		p.Linef("If you expected hooks, run doctor in the folder where the agent starts, or name their file: hookcap doctor FILE")
	}
	if d.NeedsCalls {
		p.Linef("Most faults show only in real calls: run hookcap on, use the agent, then run doctor again.")
	}
}

// findings writes each finding, and returns how many there are of each severity.
func (p *Page) findings(all []finding.Finding) string {
	counts := map[finding.Severity]int{}
	for _, f := range all {
		counts[f.Severity]++
		p.finding(f)
		p.Linef("")
	}
	var found []string
	for severity := finding.Error; severity >= finding.Note; severity-- {
		found = append(found, when(counts[severity] > 0, phrase.Count(counts[severity], severity.String())))
	}
	return cmp.Or(joined(", ", found...), "Nothing found")
}

func (p *Page) occasion(o *diagnose.Occasion) {
	p.Linef("%s configured for %s", phrase.Count(len(o.Firings), "hook"), phrase.Line(joined(" ", o.Event, o.Tool)))
	for _, f := range o.Firings {
		style, label := term.Yellow, "may fire"
		switch f.Fires {
		case agent.Yes:
			style, label = term.Green, "fires"
		case agent.No:
			style, label = term.Red, "does not fire"
		}
		p.Linef("  %s: %s", p.Paint(style, label), phrase.Line(f.Hook))
		p.Linef("    from %s:%d (%s, %s)", phrase.Line(f.File), f.Line, f.Host, f.Scope)
		p.Linef("    %s", phrase.Line(f.Why))
	}
	p.Linef("")
}

// Rows implements [Report].
func (d Doctor) Rows() (rows []any) {
	if d.Occasion != nil {
		rows = each(d.Occasion.Firings, func(f diagnose.Firing) any { return f })
	}
	return append(rows, findingRows(d.Found)...)
}
