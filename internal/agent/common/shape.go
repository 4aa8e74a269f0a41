package common

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/phrase"
	"hookcap/internal/verdict"
)

const (
	// Specific is the member of an answer that is particular to the event.
	Specific     = "hookSpecificOutput"
	eventNameKey = "hookEventName"
)

// checkAnswer holds a JSON object against the event's fields.
func (j *Judge) checkAnswer(answer Value) Form {
	top := j.Top(j)
	sound := j.checkObject("", answer, top)
	specific := answer.Get(Specific)
	result := Accepted
	if _, taken := find(top, Specific); taken && specific.IsObject() {
		result = j.checkSpecific(specific)
	}
	if !sound {
		return Rejected
	}
	return result
}

func (j *Judge) checkSpecific(specific Value) Form {
	const path = Specific + "." + eventNameKey
	name := specific.Get(eventNameKey)
	named, known := j.Facts.Event(name.Str)
	p := verdict.Problem{Field: path, Harmful: true, Fix: fmt.Sprintf(`set "%s":%q in %s`, eventNameKey, j.Event.Name, Specific)}
	result := Accepted
	switch {
	case j.Event.Name == "", name.Str == j.Event.Name && !known:
		return Accepted
	case j.Event.Specific == nil && !j.Guessed:
		j.Report(verdict.Problem{
			Kind: verdict.OtherEventField, Field: Specific, Harmful: true,
			Message: j.Event.Name + " takes no " + Specific, Fix: "remove it; systemMessage shows text to the user",
		})
		if named.Specific != nil {
			return Misnamed
		}
		return Rejected
	case !name.Exists():
		p.Kind, p.Message = verdict.MissingEventName, Specific+" lacks "+eventNameKey
		j.Report(p)
		result = Rejected
	case name.Str != j.Event.Name:
		p.Kind, p.Message = verdict.WrongEventName, fmt.Sprintf("%s is %s, but the event is %s", eventNameKey, name.Brief(), j.Event.Name)
		switch {
		case known && j.AnyEventName && named.Plain != agent.PlainUnread:
			p.Harmful = false
		case known && named.Specific != nil:
			// The fields are checked first, as those of the event that is named.
			j.Report(p)
			if j.scratch(named).checkObject(Specific+".", specific, named.Specific) {
				return Misnamed
			}
			return Rejected
		default:
			result = Rejected
		}
		j.Report(p)
	}
	if !j.checkObject(Specific+".", specific, j.specificMembers()) {
		return Rejected
	}
	return result
}

func (j *Judge) specificMembers() []agent.Member {
	return append([]agent.Member{{Name: eventNameKey, Type: agent.Any}}, j.Event.Specific...)
}

// checkObject reports the problems of an object's fields, and whether the agent accepts it.
func (j *Judge) checkObject(prefix string, object Value, members []agent.Member) (sound bool) {
	sound = true
	seen := make([]Value, len(members))
	strays := 0
	object.each(func(name string, v Value) {
		i, known := find(members, name)
		if !known {
			sound = sound && !j.UnknownVoids
			if strays++; strays <= 4*maxProblems {
				j.Report(j.stray(prefix, name, v))
			}
			return
		}
		if seen[i].Exists() {
			j.Report(verdict.Problem{
				Kind: verdict.DuplicateField, Field: prefix + name,
				Message: prefix + name + " is given twice, and only the last counts", Fix: "give it once",
			})
		}
		seen[i] = v
	})
	for i, m := range members {
		v := seen[i]
		if j.NullIsAbsent && !v.Given() && m.Type != agent.Bool || m.When != "" && m.When != seen[0].Str {
			v = Value{}
		}
		if p, found := mismatch(prefix, m, v); found {
			j.Report(p)
			sound = false
		} else if m.Members != nil && v.Exists() && !j.checkObject(prefix+m.Name+".", v, m.Members) {
			sound = false
		}
	}
	return sound
}

// mismatch holds one value against its description.
func mismatch(prefix string, m agent.Member, v Value) (p verdict.Problem, found bool) {
	p = verdict.Problem{Field: prefix + m.Name, Harmful: true}
	want := string(m.Type)
	if m.Values != nil {
		want = `one of "` + strings.Join(m.Values, `", "`) + `"`
	}
	switch {
	case !v.Exists() && m.Required:
		p.Kind, p.Message, p.Fix = verdict.MissingField, p.Field+" is missing", "set it to "+want
	case !v.Exists():
		return p, false
	case !v.is(m.Type):
		p.Kind, p.Message, p.Fix = verdict.WrongType, fmt.Sprintf("%s is %s, not %s", p.Field, v.Brief(), m.Type), "set it to "+want+", or leave it out"
	case m.Values != nil && !slices.Contains(m.Values, v.Str):
		p.Kind, p.Message, p.Fix = verdict.WrongValue, fmt.Sprintf("%s cannot be %s", p.Field, v.Brief()), "set it to "+want+", or leave it out"
	default:
		return p, false
	}
	return p, true
}

// stray explains a field that the agent does not read where it stands.
func (j *Judge) stray(prefix, name string, v Value) verdict.Problem {
	p := verdict.Problem{Field: prefix + clip(name), Harmful: j.UnknownVoids}
	fate := "is ignored"
	if p.Harmful {
		fate = "voids the whole answer"
	}
	// Words such as "message" are as likely to be the hook's own as a mistake.
	telling := v.Given() && !slices.Contains([]string{"message", "content", "action", "reason", "retry"}, name)
	if home := j.homeOf(name); home != "" {
		p.Kind, p.Harmful = verdict.MisplacedField, p.Harmful || telling && name != eventNameKey
		p.Message = fmt.Sprintf("%s %s; %s reads %s", p.Field, fate, cmp.Or(j.Event.Name, j.Facts.Title), home)
		p.Fix = "give it as " + nest(home, v.Brief(), j.Event.Name)
	} else if events := j.eventsWith(name); len(events) > 0 && telling && !j.Guessed {
		p.Kind, p.Harmful = verdict.OtherEventField, true
		p.Message = fmt.Sprintf("%s %s on %s; it is for %s", p.Field, fate, j.Event.Name, phrase.OneOf(events))
		p.Fix = "remove it, or move the hook to that event"
		if name == "decision" || name == "permissionDecision" {
			p.Fix = j.HowToBlock()
		}
	} else {
		p.Kind, p.Fix = verdict.UnknownField, "remove it"
		if !j.UnknownVoids {
			p.Fix = harmless
		}
		p.Message = fmt.Sprintf("the unknown field %s (%s) %s", p.Field, v.Brief(), fate)
	}
	return p
}

// homeOf returns the path at which this event reads a field of about this name, or "".
func (j *Judge) homeOf(name string) string {
	if j.Event.Specific != nil && alike(name, eventNameKey) {
		return Specific + "." + eventNameKey
	}
	if path := pathOf(j.Event.Specific, name); path != "" {
		return Specific + "." + path
	}
	return pathOf(j.Top(j), name)
}

// eventsWith names up to three events that read a field of this name.
func (j *Judge) eventsWith(name string) (events []string) {
	for i := range j.Facts.Events {
		e := &j.Facts.Events[i]
		if len(events) < 3 && (pathOf(e.Specific, name) != "" || name == "decision" && e.DecisionBlocks) {
			events = append(events, e.Name)
		}
	}
	return events
}

func pathOf(members []agent.Member, name string) string {
	for _, m := range members {
		if alike(name, m.Name) {
			return m.Name
		}
		if path := pathOf(m.Members, name); path != "" {
			return m.Name + "." + path
		}
	}
	return ""
}

// alike reports whether name is field, but for letter case and underscores.
func alike(name, field string) bool {
	return len(name) < 2*len(field) && strings.EqualFold(strings.ReplaceAll(name, "_", ""), field)
}

// nest writes the JSON that holds raw at path.
func nest(path, raw, event string) string {
	for _, name := range slices.Backward(strings.Split(path, ".")) {
		if name == Specific && path != Specific && !strings.HasSuffix(path, eventNameKey) {
			raw = fmt.Sprintf(`{%q:%q,%s`, eventNameKey, event, raw[1:])
		}
		raw = fmt.Sprintf(`{%q:%s}`, name, raw)
	}
	return raw
}

func find(members []agent.Member, name string) (index int, found bool) {
	index = slices.IndexFunc(members, func(m agent.Member) bool { return m.Name == name })
	return index, index >= 0
}

// scratch returns a judge of the same call on some event, whose findings are thrown away.
func (j *Judge) scratch(event agent.Event) *Judge {
	return &Judge{Call: j.Call, Dialect: j.Dialect, Facts: j.Facts, Event: event}
}
