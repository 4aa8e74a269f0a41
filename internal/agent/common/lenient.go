package common

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"hookcap/internal/agent"
	"hookcap/internal/verdict"
)

// Lenient returns the dialect of an agent that parses any text as JSON, takes from it
// the fields that it knows, and rejects nothing.
func Lenient() *Dialect {
	return &Dialect{
		Trim: func(text string) string {
			return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
		},
		Top:            func(j *Judge) []agent.Member { return slices.Concat(j.Event.Output, j.Facts.Output) },
		LoneSurrogates: true, NullIsAbsent: true,
	}
}

// ReadText is ReadStdout for a [Lenient] agent, which may read another stream than stdout, or a part of one.
func (j *Judge) ReadText(raw string, whole bool) Stdout {
	text := j.Trim(strings.ToValidUTF8(raw, "\uFFFD"))
	switch answer, err := j.Parse(text); {
	case !whole && (text == "" || text[0] == '{'):
		j.noteCut()
	case text == "":
		return Stdout{}
	case err == nil && answer.IsObject():
		return Stdout{Accepted, text, answer}
	default:
		j.explainPlain(raw, text)
	}
	return Stdout{Form: Plain, Text: text}
}

// Review reports what the agent has missed in a [Lenient] answer, once that has been acted on.
func (j *Judge) Review(out Stdout) {
	if path := out.Answer.Objection(); path != "" && !j.Objects() {
		j.Report(verdict.Problem{
			Kind: verdict.OtherEventField, Field: path, Harmful: true, Fix: j.HowToBlock(),
			Message: fmt.Sprintf("%s ignores %s: %s on %s", j.Facts.Title, path, out.Answer.At(path).Brief(), j.Event.Name),
		})
	} else if out.Answer.Get("continue").IsFalse() && !j.Objects() && !j.Overrules {
		j.ApplyHalt(out.Answer)
	} else if out.Form == Accepted && path == "" {
		j.checkObject("", out.Answer, j.Top(j))
		j.checkObject(Specific+".", out.Answer.Get(Specific), append([]agent.Member{{Name: eventNameKey, Type: agent.Any}}, j.Event.Specific...))
	}
	if j.Effect == verdict.Proceed {
		j.FailByOutput(out)
	}
}

// Text returns the first string that is not empty at one of some paths.
func (v Value) Text(names ...string) string {
	for _, name := range names {
		if text := v.At(name).Str; text != "" {
			return text
		}
	}
	return ""
}

// Conforms reports whether stdout is an object whose known fields have the right types and values, and else reports why not.
func (j *Judge) Conforms(out Stdout) bool {
	if out.Form == Accepted {
		return j.scratch(j.Event).checkObject("", out.Answer, j.Top(j)) || j.checkObject("", out.Answer, j.Top(j))
	}
	if _, explained := j.Harm(); !explained {
		j.Report(verdict.Problem{Kind: verdict.PlainText, Harmful: true, Message: j.Event.Name + " takes only a JSON object on stdout, not " + Quote(out.Text), Fix: onlyJSON})
	}
	return false
}
