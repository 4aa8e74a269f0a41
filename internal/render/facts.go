package render

import (
	"cmp"
	"fmt"

	"hookcap/internal/phrase"
	"hookcap/internal/verdict"
)

// A fact is one thing that is known of a call. The terminal, the page and a comparison give the same ones.
type fact struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

type facts []fact

// add puts the parts that are not empty under a label.
func (f *facts) add(label string, parts ...string) {
	if text := joined(", ", parts...); text != "" {
		*f = append(*f, fact{label, text})
	}
}

// told says what reached the model and the user. Silence is only worth a word where a hook objected or failed.
func told(v verdict.Verdict) (all facts) {
	nothing := when(v.Effect != verdict.Unknown && v.State == "" && (v.Objects() || v.Failed()), "(nothing from the hook)")
	all.add(joined(", ", "to model", when(v.Late, "late"), when(v.Limit > 0, "cut short")), cmp.Or(v.ToModel, nothing))
	all.add("to user", cmp.Or(v.ToUser, nothing))
	for _, u := range v.Unheard {
		all.add("unheard", fmt.Sprintf("%s: %s", u.Place, phrase.Clip(u.Text)))
	}
	return all
}
