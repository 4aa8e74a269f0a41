package common

import (
	"cmp"
	"strings"

	"hookcap/internal/verdict"
)

// Said is the text in a hook's result, by where it stands. An agent's package says who gets each.
type Said struct {
	Plain   string // stdout, where that is not JSON
	Stderr  string
	Message string // meant for the user
	Stop    string // why the turn is to end
	// Context and Reason are as written, whether or not the verdict took them.
	Context, Reason string
}

// Said returns the text in a result whose stdout was read as out.
func (j *Judge) Said(out Stdout) Said {
	said := Said{Stderr: j.Stderr()}
	switch answer := out.Answer; out.Form {
	case Plain:
		said.Plain = out.Text
	case Accepted:
		said.Message, said.Context = answer.Get("systemMessage").Str, answer.Get(Specific).Get("additionalContext").Str
		said.Reason = cmp.Or(answer.Get(Specific).Get("permissionDecisionReason").Str, answer.Get("reason").Str)
		if answer.Get("continue").IsFalse() {
			said.Stop = answer.Get("stopReason").Str
		}
	}
	return said
}

// NoteUnheard records the text that has been delivered to nobody.
func (j *Judge) NoteUnheard(said Said) {
	for _, u := range []verdict.Unheard{
		{Place: "stdout", Text: said.Plain}, {Place: "stderr", Text: said.Stderr}, {Place: "additionalContext", Text: said.Context},
		{Place: "systemMessage", Text: said.Message}, {Place: "reason", Text: said.Reason},
	} {
		u.Text = strings.ToValidUTF8(u.Text, "\uFFFD")
		if first, _, _ := strings.Cut(clip(u.Text), "\n"); !strings.Contains(j.ToModel+j.ToUser, strings.TrimSuffix(first, "...")) {
			j.Unheard = append(j.Unheard, u)
		}
	}
}
