package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hookcap/internal/host"
)

const (
	specificKey  = "hookSpecificOutput"
	eventNameKey = "hookEventName"
)

// checkAnswer holds a JSON object against the event's fields.
func (j *judge) checkAnswer(answer value) form {
	top := j.topMembers()
	sound := j.checkObject("", answer, top)
	specific := answer.get(specificKey)
	result := accepted
	if _, taken := find(top, specificKey); taken && specific.IsObject() {
		result = j.checkSpecific(specific)
	}
	if !sound {
		return rejected
	}
	return result
}

// topMembers returns the top-level fields that the host accepts at this event.
func (j *judge) topMembers() []host.Member {
	if j.event.Output != nil {
		return j.event.Output
	}
	if j.host.Dialect == host.Lenient {
		return j.host.Output
	}
	return slices.DeleteFunc(slices.Clone(j.host.Output), func(m host.Member) bool {
		return (m.Name == "decision" || m.Name == "reason") && !j.event.DecisionBlocks ||
			m.Name == specificKey && j.event.Specific == nil && !j.guessed
	})
}

func (j *judge) checkSpecific(specific value) form {
	const path = specificKey + "." + eventNameKey
	name := specific.get(eventNameKey)
	named, known := j.host.Event(name.Str)
	p := Problem{Field: path, Harmful: true, Fix: fmt.Sprintf(`set "%s":%q in %s`, eventNameKey, j.event.Name, specificKey)}
	result := accepted
	switch {
	case j.event.Name == "", name.Str == j.event.Name && !known:
		return accepted
	case j.event.Specific == nil && !j.guessed:
		j.report(Problem{
			Kind: OtherEventField, Field: specificKey, Harmful: true,
			Message: j.event.Name + " takes no " + specificKey, Fix: "remove it; systemMessage shows text to the user",
		})
		if named.Specific != nil {
			return misnamed
		}
		return rejected
	case !name.Exists():
		p.Kind, p.Message = MissingEventName, specificKey+" lacks "+eventNameKey
		j.report(p)
		result = rejected
	case name.Str != j.event.Name:
		p.Kind, p.Message = WrongEventName, fmt.Sprintf("%s is %s, but the event is %s", eventNameKey, clip(name.Raw), j.event.Name)
		switch {
		case known && j.host.Dialect == host.Strict && named.Plain != host.PlainUnread:
			p.Harmful = false
		case known && named.Specific != nil:
			// The fields are checked first, as those of the event that is named.
			j.report(p)
			other := judge{call: j.call, host: j.host, event: named}
			if other.checkObject(specificKey+".", specific, named.Specific) {
				return misnamed
			}
			return rejected
		default:
			result = rejected
		}
		j.report(p)
	}
	if !j.checkObject(specificKey+".", specific, append([]host.Member{{Name: eventNameKey, Type: host.Any}}, j.event.Specific...)) {
		return rejected
	}
	return result
}

// checkObject reports the problems of an object's fields, and whether the host accepts it.
func (j *judge) checkObject(prefix string, object value, members []host.Member) (sound bool) {
	sound = true
	seen := make([]value, len(members))
	strays := 0
	object.each(func(name string, v value) {
		i, known := find(members, name)
		if !known {
			sound = sound && j.host.Dialect == host.Lenient
			if strays++; strays <= 4*maxNotes {
				j.report(j.stray(prefix, name, v))
			}
			return
		}
		if seen[i].Exists() {
			j.report(Problem{
				Kind: DuplicateField, Field: prefix + name,
				Message: prefix + name + " is given twice, and only the last counts", Fix: "give it once",
			})
		}
		seen[i] = v
	})
	for i, m := range members {
		v := seen[i]
		if j.host.Dialect == host.Strict && !v.given() && m.Type != host.Bool || m.When != "" && m.When != seen[0].Str {
			v = value{}
		}
		if p, found := mismatch(prefix, m, v); found {
			j.report(p)
			sound = false
		} else if m.Members != nil && v.Exists() && !j.checkObject(prefix+m.Name+".", v, m.Members) {
			sound = false
		}
	}
	return sound
}

// mismatch holds one value against its description.
func mismatch(prefix string, m host.Member, v value) (p Problem, found bool) {
	p = Problem{Field: prefix + m.Name, Harmful: true}
	want := string(m.Type)
	if m.Values != nil {
		want = `one of "` + strings.Join(m.Values, `", "`) + `"`
	}
	switch {
	case !v.Exists() && m.Required:
		p.Kind, p.Message, p.Fix = MissingField, p.Field+" is missing", "set it to "+want
	case !v.Exists():
		return p, false
	case !v.is(m.Type):
		p.Kind, p.Message, p.Fix = WrongType, fmt.Sprintf("%s is %s, not %s", p.Field, clip(v.Raw), m.Type), "set it to "+want+", or leave it out"
	case m.Values != nil && !slices.Contains(m.Values, v.Str):
		p.Kind, p.Message, p.Fix = WrongValue, fmt.Sprintf("%s cannot be %s", p.Field, clip(v.Raw)), "set it to "+want+", or leave it out"
	default:
		return p, false
	}
	return p, true
}

// stray explains a field that the host does not read where it stands.
func (j *judge) stray(prefix, name string, v value) Problem {
	p := Problem{Field: prefix + clip(name), Harmful: j.host.Dialect == host.Strict}
	fate := "is ignored"
	if p.Harmful {
		fate = "voids the whole answer"
	}
	// Words such as "message" are as likely to be the hook's own as a mistake.
	telling := v.given() && !slices.Contains([]string{"message", "content", "action", "reason", "retry"}, name)
	if home := j.homeOf(name); home != "" {
		p.Kind, p.Harmful = MisplacedField, p.Harmful || telling && name != eventNameKey
		p.Message = fmt.Sprintf("%s %s; %s reads %s", p.Field, fate, cmp.Or(j.event.Name, j.host.Title), home)
		p.Fix = "give it as " + nest(home, clip(v.Raw), j.event.Name)
	} else if events := j.eventsWith(name); len(events) > 0 && telling && !j.guessed {
		p.Kind, p.Harmful = OtherEventField, true
		p.Message = fmt.Sprintf("%s %s on %s; it is for %s", p.Field, fate, j.event.Name, oneOf(events))
		p.Fix = "remove it, or move the hook to that event"
		if name == "decision" || name == "permissionDecision" {
			p.Fix = j.howToBlock()
		}
	} else {
		p.Kind, p.Fix = UnknownField, "remove it"
		p.Message = fmt.Sprintf("the unknown field %s (%s) %s", p.Field, clip(v.Raw), fate)
	}
	return p
}

// homeOf returns the path at which this event reads a field of about this name, or "".
func (j *judge) homeOf(name string) string {
	if j.event.Specific != nil && alike(name, eventNameKey) {
		return specificKey + "." + eventNameKey
	}
	if path := pathOf(j.event.Specific, name); path != "" {
		return specificKey + "." + path
	}
	return pathOf(j.topMembers(), name)
}

// eventsWith names up to three events that read a field of this name.
func (j *judge) eventsWith(name string) (events []string) {
	for i := range j.host.Events {
		e := &j.host.Events[i]
		if len(events) < 3 && (pathOf(e.Specific, name) != "" || name == "decision" && e.DecisionBlocks) {
			events = append(events, e.Name)
		}
	}
	return events
}

func pathOf(members []host.Member, name string) string {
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
		if name == specificKey && path != specificKey && !strings.HasSuffix(path, eventNameKey) {
			raw = fmt.Sprintf(`{%q:%q,%s`, eventNameKey, event, raw[1:])
		}
		raw = fmt.Sprintf(`{%q:%s}`, name, raw)
	}
	return raw
}

func find(members []host.Member, name string) (index int, found bool) {
	index = slices.IndexFunc(members, func(m host.Member) bool { return m.Name == name })
	return index, index >= 0
}
