package render

import (
	"fmt"
	"slices"
	"strings"

	"hookcap/internal/finding"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/trial/probe"
)

// A Probe is the result of hookcap probe.
type Probe struct{ probe.Survey }

// Rows implements [Report].
func (s Probe) Rows() []any { return findingRows(s.Findings()) }

// Text writes the table of hooks by traps, its legend, and the findings.
func (s Probe) Text(p *Page) {
	s.table(p)
	s.legend(p)
	for _, f := range s.condensed() {
		p.Linef("")
		p.finding(f)
	}
}

const probeWidth = 80

// signs has each mark's sign in the table, and its meaning.
var signs = [...]struct{ sign, meaning string }{
	probe.Inapplicable: {"-", "does not apply"},
	probe.Held:         {".", "same verdict"},
	probe.Unchecked:    {"?", "could not be checked"},
	probe.FailsClosed:  {"ok", "fails closed"},
	probe.Changed:      {"dif", "another answer"},
	probe.Hangs:        {"t/o", "hangs"},
	probe.Crashes:      {"err", "fails"},
	probe.Blocks:       {"blk", "blocks what it passed"},
	probe.Off:          {"off", "stops blocking"},
}

func trapHeading(t probe.Trap) string { return strings.TrimPrefix(t.Name, "cp") }

func (s Probe) table(p *Page) {
	var header string
	for _, t := range s.Traps {
		header += " " + trapHeading(t)
	}
	var titles []string
	groups, nameWidth := map[string][]probe.Result{}, len("HOOK")
	for _, r := range s.Results {
		title := r.Event.Name + ", " + r.Host.Facts().Title + ":"
		if groups[title] = append(groups[title], r); len(groups[title]) == 1 {
			titles = append(titles, title)
		}
		nameWidth = max(nameWidth, phrase.Width(phrase.Line(r.Name()))+1)
	}
	nameWidth = min(nameWidth, max(probeWidth, p.Width)-len(header))
	row := func(name, rest string) {
		name = phrase.Cut(phrase.Line(name), nameWidth)
		p.Linef("%s", strings.TrimRight(name+strings.Repeat(" ", nameWidth-phrase.Width(name))+rest, " "))
	}
	row("HOOK", header)
	for _, title := range titles {
		p.Linef("%s", p.Paint(term.Dim, phrase.Cut(phrase.Line(title), probeWidth)))
		for _, r := range groups[title] {
			row(r.Name(), p.cells(r))
		}
	}
}

func (p *Page) cells(r probe.Result) (cells string) {
	if r.Skipped != probe.NotSkipped {
		return " " + p.Paint(term.Yellow, "not probed: "+[...]string{
			probe.TooSlow: "too slow", probe.NeedsPayloads: "needs captured payloads",
			probe.Broken: "fails with no trap", probe.Varies: "varies from run to run",
		}[r.Skipped])
	}
	for _, c := range r.Cells {
		sign := fmt.Sprintf("%-*s", len(trapHeading(c.Trap)), signs[c.Mark].sign)
		if c.Serious() {
			sign = p.Paint(term.Red, strings.ToUpper(sign))
		}
		cells += " " + sign
	}
	return cells
}

func (s Probe) legend(p *Page) {
	var used [len(signs)]bool
	for _, r := range s.Results {
		for _, c := range r.Cells {
			used[c.Mark] = true
		}
	}
	var marks, columns, pages []string
	for m, s := range slices.Backward(signs[:]) {
		if used[m] {
			marks = append(marks, s.sign+" = "+s.meaning)
		}
	}
	if len(marks) == 0 {
		return
	}
	if slices.Contains(used[probe.Changed:], true) {
		marks = append(marks, "capitals = a warning, small letters = a note")
	}
	for _, t := range s.Traps {
		if t.Page.IsZero() {
			columns = append(columns, t.Name+" = "+t.Legend)
		} else {
			pages = append(pages, trapHeading(t))
		}
	}
	if len(pages) > 0 {
		columns = slices.Insert(columns, 0, strings.Join(pages, " ")+" = "+s.Traps[0].Legend)
	}
	p.Linef("")
	p.flow(marks)
	p.flow(columns)
}

// flow writes as many items on each line as fit.
func (p *Page) flow(items []string) {
	for len(items) > 0 {
		line := items[0]
		for items = items[1:]; len(items) > 0 && len(line+";  "+items[0]) < probeWidth; items = items[1:] {
			line += ";  " + items[0]
		}
		p.Linef("%s", p.Paint(term.Dim, line))
	}
}

// condensed returns the findings, the gravest first. Notes are brief, and one that
// several hooks share comes once.
func (s Probe) condensed() []finding.Finding {
	var all []finding.Finding
	hooks := map[int][]string{} // of each note
	for _, r := range s.Results {
		for _, f := range r.Findings {
			if f.Serious() {
				all = append(all, f)
				continue
			}
			i := slices.IndexFunc(all, func(n finding.Finding) bool {
				return !n.Serious() && n.Rule == f.Rule && n.Consequence == f.Consequence
			})
			if i < 0 {
				i, all = len(all), append(all, finding.Finding{Rule: f.Rule, Consequence: f.Consequence, Fix: f.Fix})
				if r.Skipped != probe.NotSkipped || f.Rule == probe.RulePath {
					all[i].Evidence = f.Evidence[max(0, len(f.Evidence)-1):] // it names what is missing
				}
			}
			if !slices.Contains(hooks[i], r.Name()) {
				hooks[i] = append(hooks[i], r.Name())
			}
			all[i].Hook = strings.Join(hooks[i], ", ")
		}
	}
	slices.SortStableFunc(all, finding.GravestFirst)
	return all
}
