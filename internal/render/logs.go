package render

import (
	"cmp"

	"hookcap/internal/history"
	"hookcap/internal/phrase"
)

// Logs is the result of hookcap status --all.
type Logs []history.Kept

// Text implements [Report].
func (all Logs) Text(p *Page) {
	if len(all) == 0 {
		p.Linef("No project has captures; `hookcap on` starts capturing in one.")
		return
	}
	for _, k := range all {
		p.plainf("%s%s", cmp.Or(k.Root, "a project whose folder is not known"), when(k.Gone, " (moved or deleted)"))
		p.plainf("  capture is %s; %s in %s", cmp.Or(when(k.On, "on"), "off"), phrase.Size(k.Bytes), k.Log())
	}
	p.Linef("\n`hookcap list LOG` shows the calls in one, and `hookcap clean --all` deletes them all.")
}

// Rows implements [Report].
func (all Logs) Rows() []any {
	type row struct {
		On       bool   `json:"on"`
		Project  string `json:"project"`
		Gone     bool   `json:"gone"`
		Log      string `json:"log"`
		LogFiles int    `json:"log_files"`
		LogBytes int64  `json:"log_bytes"`
	}
	return rowsOf(all, func(k history.Kept) row { return row{k.On, k.Root, k.Gone, k.Log(), k.Files, k.Bytes} })
}

// Deleted says what hookcap clean did with one log.
func (p *Page) Deleted(k history.Kept) {
	if k.Files == 0 {
		p.plainf("There are no captures for %s.", cmp.Or(k.Root, k.Log()))
	} else {
		p.plainf("Deleted %s of captures for %s.", phrase.Size(k.Bytes), cmp.Or(k.Root, k.Log()))
	}
}

// Strays points to the logs that no project leads to any more.
func (p *Page) Strays(n int) {
	if n > 0 {
		p.Linef("hookcap still has the captures of %s; `hookcap status --all` lists them, and `hookcap clean --all` deletes them.", phrase.Count(n, "moved or deleted project"))
	}
}
