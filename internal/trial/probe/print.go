package probe

import (
	"cmp"
	"slices"
	"strings"

	"hookcap/internal/diagnose"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
)

const pageWidth = 80

// signs has each mark's sign in the table, and its meaning.
var signs = [...]struct{ sign, meaning string }{
	inapplicable: {"-", "does not apply"},
	held:         {".", "same verdict"},
	unchecked:    {"?", "could not be checked"},
	failsClosed:  {"ok", "fails closed"},
	changed:      {"dif", "another answer"},
	hangs:        {"t/o", "hangs"},
	crashes:      {"err", "fails"},
	blocks:       {"blk", "blocks what it passed"},
	off:          {"off", "stops blocking"},
}

// Print writes the table of hooks by traps, its legend, and the findings.
func Print(p *term.Printer, traps []Trap, results []Result) {
	printTable(p, traps, results)
	printLegend(p, traps, results)
	for _, f := range condensed(results) {
		p.Linef("")
		diagnose.Print(p, f)
	}
}

func heading(t Trap) string { return strings.TrimPrefix(t.Name, "cp") }

func printTable(p *term.Printer, traps []Trap, results []Result) {
	column := func(t Trap, text string) string { return text + strings.Repeat(" ", len(heading(t))-len(text)) }
	var header string
	for _, t := range traps {
		header += " " + heading(t)
	}
	nameWidth := len("HOOK")
	for _, r := range results {
		nameWidth = max(nameWidth, phrase.Width(phrase.Line(r.hook.Name()))+1)
	}
	nameWidth = min(nameWidth, max(pageWidth, p.Width)-len(header))
	row := func(name, rest string) {
		name = phrase.Cut(phrase.Line(name), nameWidth)
		p.Linef("%s", strings.TrimRight(name+strings.Repeat(" ", nameWidth-phrase.Width(name))+rest, " "))
	}
	row("HOOK", header)
	group := func(r Result) string { return r.hook.event.Name + ", " + r.hook.host.Title + ":" }
	for i, first := range results {
		if slices.ContainsFunc(results[:i], func(r Result) bool { return group(r) == group(first) }) {
			continue
		}
		p.Linef("%s", p.Paint(term.Dim, phrase.Cut(phrase.Line(group(first)), pageWidth)))
		for _, r := range results[i:] {
			if group(r) != group(first) {
				continue
			}
			var cells string
			if r.cells == nil {
				cells = " " + p.Paint(term.Yellow, "not probed: "+r.skipped)
			}
			for _, c := range r.cells {
				if sign := column(c.trap, signs[c.mark].sign); c.serious() {
					cells += " " + p.Paint(term.Red, strings.ToUpper(sign))
				} else {
					cells += " " + sign
				}
			}
			row(r.hook.Name(), cells)
		}
	}
}

func (c cell) serious() bool { return c.mark.flipped() && c.trap.severity(c) != diagnose.Note }

func printLegend(p *term.Printer, traps []Trap, results []Result) {
	var used [len(signs)]bool
	for _, r := range results {
		for _, c := range r.cells {
			used[c.mark] = true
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
	if slices.Contains(used[changed:], true) {
		marks = append(marks, "capitals = a warning, small letters = a note")
	}
	for _, t := range traps {
		if t.page.Number != 0 {
			pages = append(pages, heading(t))
		} else {
			columns = append(columns, t.Name+" = "+t.legend)
		}
	}
	if len(pages) > 0 {
		columns = slices.Insert(columns, 0, strings.Join(pages, " ")+" = "+traps[0].legend)
	}
	p.Linef("")
	printWrapped(p, marks)
	printWrapped(p, columns)
}

func printWrapped(p *term.Printer, items []string) {
	line := items[0]
	for _, item := range items[1:] {
		if len(line)+len(";  "+item) < pageWidth {
			line += ";  " + item
			continue
		}
		p.Linef("%s", p.Paint(term.Dim, line))
		line = item
	}
	p.Linef("%s", p.Paint(term.Dim, line))
}

// condensed returns the findings, the gravest first. Notes are brief, and one that
// several hooks share comes once.
func condensed(results []Result) []diagnose.Finding {
	var serious, notes []diagnose.Finding
	for _, r := range results {
		for _, f := range r.Findings {
			if f.Serious() {
				serious = append(serious, f)
				continue
			}
			i := slices.IndexFunc(notes, func(n diagnose.Finding) bool { return n.Rule == f.Rule && n.Message == f.Message })
			if i >= 0 {
				if !slices.Contains(strings.Split(notes[i].Hook, ", "), r.hook.Name()) {
					notes[i].Hook += ", " + r.hook.Name()
				}
				continue
			}
			note := diagnose.Finding{Rule: f.Rule, Severity: f.Severity, Message: f.Message, Fix: f.Fix, Hook: r.hook.Name()}
			if r.cells == nil || f.Rule == pathTrap().rule {
				note.Evidence = f.Evidence[max(0, len(f.Evidence)-1):] // it names what is missing
			}
			notes = append(notes, note)
		}
	}
	// "error" sorts before "warning".
	slices.SortStableFunc(serious, func(a, b diagnose.Finding) int { return cmp.Compare(a.Severity, b.Severity) })
	return append(serious, notes...)
}
