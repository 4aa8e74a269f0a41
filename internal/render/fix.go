package render

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"hookcap/internal/finding"
	"hookcap/internal/history"
	"hookcap/internal/home"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/trial"
	"hookcap/internal/trial/mend"
)

// Proposal writes the faults that fixes are for, and one diff for each file.
func (p *Page) Proposal(project home.Project, fixes []*mend.Fix) {
	said := map[string]bool{}
	for _, f := range fixes {
		if words := f.Rule + message(f.Finding); !said[words] {
			said[words] = true
			p.headline(term.Bold, f.Rule, f.Finding)
		}
	}
	for _, f := range mend.Files(fixes) {
		p.patch(project, f)
	}
	p.Linef("")
}

// patchOf returns a fix as a unified diff.
func patchOf(project home.Project, f *mend.Fix) string {
	name := filepath.ToSlash(shortPath(project, f.Edit.Path))
	_, patch, _ := strings.Cut(string(diff.Diff(name, f.Old, name, f.New)), "\n") // after its own command line
	if f.OldMode != f.NewMode {
		patch += fmt.Sprintf("mode of %s: %o -> %o\n", name, f.OldMode.Perm(), f.NewMode.Perm())
	}
	return patch
}

func (p *Page) patch(project home.Project, f *mend.Fix) {
	keepsCR := bytes.Count(f.Old, []byte("\r")) <= bytes.Count(f.New, []byte("\r"))
	for line := range strings.Lines(patchOf(project, f)) {
		if line = strings.TrimSuffix(line, "\n"); keepsCR {
			line = strings.TrimSuffix(line, "\r") // it is only in the way
		}
		p.Linef("%s", p.PaintDiff(phrase.Block(line)))
	}
}

// Mended is what became of the fixes of hookcap doctor --fix.
type Mended struct {
	Project home.Project
	Fixes   []*mend.Fix
}

// Text implements [Report].
func (m Mended) Text(p *Page) {
	var proposed []*mend.Fix
	for _, f := range m.Fixes {
		if f.Status == mend.Proposed {
			proposed = append(proposed, f)
			continue
		}
		style, label := term.Yellow, "not edited"
		switch f.Status {
		case mend.Proved:
			style, label = term.Green, "fixed and proved"
		case mend.Unproved:
			label = "fixed, but unproved"
		case mend.TakenBack:
			style, label = term.Red, "taken back"
		}
		p.Linef("%s: %s", p.Paint(style, label), phrase.Line(f.Rule+" in "+shortPath(m.Project, f.Edit.Path)))
		for _, e := range reasonsOf(f) {
			p.labelled(e.Label, e.Text)
		}
		if f.Status == mend.Protected {
			p.patch(m.Project, f)
		}
		p.Linef("")
	}
	if proposed != nil {
		p.Proposal(m.Project, proposed)
	}
}

func reasonsOf(f *mend.Fix) []finding.Evidence {
	proof := f.Proof
	if proof == nil {
		return []finding.Evidence{finding.Quote("why", f.Why)}
	}
	answer := func(o *trial.Outcome) string {
		if o == nil {
			return "the hook did not run"
		}
		return endingAndOutcome(o.Call, o.Verdict)
	}
	subject, _, _ := strings.Cut(phrase.ClipTo(proof.Agent.Payload(proof.Payload).Subject(), 60), "\n")
	call := joined(" ", proof.Event, proof.Tool(), when(subject != "", fmt.Sprintf("%q", subject)))
	return []finding.Evidence{
		finding.Quote("call", joined(", ", strings.TrimSpace(proof.Hook)+" on "+call, when(proof.Call != "", "captured as "+history.ShortID(proof.Call)), proof.Under)),
		finding.Quote("before", answer(proof.Before)), finding.Quote("after", answer(proof.After)),
	}
}

// Rows implements [Report].
func (m Mended) Rows() []any {
	type row struct {
		Fixes    string      `json:"fixes"`
		Status   mend.Status `json:"status"`
		File     string      `json:"file"`
		Diff     string      `json:"diff"`
		Evidence []string    `json:"evidence,omitempty"`
	}
	return rowsOf(m.Fixes, func(f *mend.Fix) row {
		r := row{Fixes: f.Rule, Status: f.Status, File: f.Edit.Path}
		for _, file := range mend.Files([]*mend.Fix{f}) {
			r.Diff += patchOf(m.Project, file)
		}
		if f.Status != mend.Proposed {
			r.Evidence = each(reasonsOf(f), evidenceLine)
		}
		return r
	})
}
