package common

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"hookcap/internal/agent"
	"hookcap/internal/verdict"
)

// Lenient is the dialect of an agent that parses any text as JSON, takes from it the fields that it knows, and rejects nothing.
var Lenient = Dialect{
	Trim: func(text string) string {
		return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) && r != '\u0085' || r == '\uFEFF' })
	},
	Top:            func(j *Judge) []agent.Member { return slices.Concat(j.Event.Output, j.Facts.Output) },
	LoneSurrogates: true, NullIsAbsent: true,
}

// Leniently returns the verdict of such an agent. It calls decide if the hook ran to its end.
func Leniently(j Judge, decide func(*Judge)) verdict.Verdict {
	if !j.Stopped() {
		decide(&j)
	}
	return j.Finish()
}

// Field returns a top-level field of the answer, if the event reads it.
func (j *Judge) Field(answer Value, name string) Value {
	if _, read := find(j.Event.Output, name); !read {
		return Value{}
	}
	return answer.Get(name)
}

// Review reports what the agent has missed in an answer that it has acted on leniently.
func (j *Judge) Review(out Stdout) {
	if path := out.Answer.Objection(); path != "" && !j.Objects() {
		p := verdict.Problem{
			Kind: verdict.OtherEventField, Field: path, Harmful: true, Fix: j.HowToBlock(),
			Message: fmt.Sprintf("%s ignores %s: %s on %s", j.Facts.Title, path, out.Answer.At(path).Brief(), j.Event.Name),
		}
		if out.Answer.Get("continue").IsFalse() && j.Event.Halt == agent.HaltLetsStop && j.Event.DecisionBlocks {
			p.Message, p.Fix = `"continue":false lets the agent stop, and outranks `+path, `leave out "continue"`
		}
		j.Report(p)
	} else if out.Answer.Get("continue").IsFalse() && !j.Objects() && !j.Overrules {
		j.ApplyHalt(out.Answer)
	} else if out.Form == Accepted && path == "" {
		j.checkObject("", out.Answer, j.Top(j))
		j.checkObject(Specific+".", out.Answer.Get(Specific), j.specificMembers())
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
