package render

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/history"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
)

// Compared is two calls, as hookcap show prints them when it is given two ids.
type Compared [2]Shown

// Rows implements [Report].
func (c Compared) Rows() []any { return append(c[0].Rows(), c[1].Rows()...) }

// Text implements [Report].
func (c Compared) Text(p *Page) {
	ids := [2]string{phrase.Line(history.ShortID(c[0].ID)), phrase.Line(history.ShortID(c[1].ID))}
	for i, v := range c {
		p.Linef("%s  %s", p.Paint([]term.Style{term.Red, term.Green}[i], "-+"[i:i+1]+" "+ids[i]), phrase.Line(joined(", ", clock(v.Time), dash(history.Label(v.Call)), took(v.Analysis))))
		p.Linef("  %s", p.Paint(verdictStyle(v.Verdict), phrase.Line(Sentence(v.Verdict))))
		if v.Group != nil {
			p.Linef("  %s", v.company())
		}
	}
	same := c.facts(p)
	for _, name := range streamNames() {
		a, b := c[0].Stream(name), c[1].Stream(name)
		if bytes.Equal(a.Data, b.Data) {
			same = append(same, string(name)+when(!a.Whole() || !b.Whole(), " as far as it was recorded"))
			continue
		}
		p.Linef("")
		old, now := indented(decode(c[0].Call, name).text), indented(decode(c[1].Call, name).text)
		if old == now { // they differ in layout or in encoding
			p.streamDiff(name, ids[0], ids[1], c[0].Call, c[1].Call)
		} else {
			p.Diff(detailIndent, string(name)+", "+ids[0], string(name)+", "+ids[1], old, now)
		}
	}
	if len(same) > 0 {
		p.Linef("\n%s", wrapped("The same in both: "+strings.Join(same, ", ")+".", 0, p.Width))
	}
}

// facts prints the facts that differ, and names the main ones that do not.
func (c Compared) facts(p *Page) (same []string) {
	var labels []string
	texts := map[string]*[2]string{}
	for i, v := range c {
		for _, f := range v.comparable(c[1-i].World != nil && c[1-i].World.EnvSums != "") {
			if texts[f.Label] == nil {
				labels, texts[f.Label] = append(labels, f.Label), new([2]string)
			}
			texts[f.Label][i] = joined("; ", texts[f.Label][i], f.Text)
		}
	}
	for _, label := range labels {
		if pair := texts[label]; pair[0] != pair[1] {
			p.Linef("%s%s", when(p.once("compared"), "\n"), p.Paint(term.Bold, phrase.Line(label)))
			p.Linef("%s%s", detailIndent, p.Paint(term.Red, "-"+phrase.Line(phrase.Clip(cmp.Or(pair[0], "(none)")))))
			p.Linef("%s%s", detailIndent, p.Paint(term.Green, "+"+phrase.Line(phrase.Clip(cmp.Or(pair[1], "(none)")))))
		} else if !strings.Contains(label, " ") {
			same = append(same, label)
		}
	}
	return same
}

// comparable returns the facts in which two calls need not differ. Checksums of variables only count if the other call has them too.
func (v Shown) comparable(sums bool) facts {
	var all facts
	all.add("result", history.Ending(v.Call))
	all = append(all, told(v.Verdict)...)
	for _, f := range v.Found {
		all.add("findings", f.Rule)
	}
	all = append(all, v.setting()[1:]...) // the first is the call's id and time
	if w := v.World; w != nil {
		all.add("commit", w.Commit)
		for _, file := range append([]capture.File{w.Interpreter}, w.Scripts...) {
			all.add("file "+file.Path, when(file.Sum != "", "checksum "+file.Sum))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.Context.Env)) {
		all.add("variable "+name, cmp.Or(v.Context.Env[name], "(empty)"))
	}
	for i, name := range v.Context.EnvNames {
		value := "set"
		if w := v.World; sums && w != nil && len(w.EnvSums) == 4*len(v.Context.EnvNames) {
			value += ", checksum " + w.EnvSums[4*i:][:4]
		}
		all.add("variable "+name, value)
	}
	return all
}
