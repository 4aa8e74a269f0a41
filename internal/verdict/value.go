package verdict

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"hookcap/internal/host"
)

// A value is a part of a hook's JSON. The zero value is an absent one.
type value struct{ gjson.Result }

// errTrailing reports more text after a complete JSON value.
var errTrailing = errors.New("text follows the JSON")

// parse reads text as one JSON value. With errTrailing, the value is the first.
func parse(text string, dialect host.Dialect) (value, error) {
	// JavaScript takes half of a surrogate pair, and Rust does not.
	decoder := jsontext.NewDecoder(strings.NewReader(text),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(dialect == host.Lenient))
	if err := decoder.SkipValue(); err != nil {
		return value{}, err
	}
	end := int(decoder.InputOffset())
	first := value{gjson.Parse(text[:end])}
	if end < len(text) {
		return first, errTrailing
	}
	return first, nil
}

// each calls visit for every member of an object, in order.
func (v value) each(visit func(name string, member value)) {
	if v.IsObject() {
		v.ForEach(func(name, member gjson.Result) bool {
			visit(name.Str, value{member})
			return true
		})
	}
}

// get returns a member as the hosts find it: letter case counts, and the last of two wins.
func (v value) get(name string) value {
	var found value
	v.each(func(candidate string, member value) {
		if candidate == name {
			found = member
		}
	})
	return found
}

// at follows a dotted path.
func (v value) at(path string) value {
	for name := range strings.SplitSeq(path, ".") {
		v = v.get(name)
	}
	return v
}

// given reports whether the value is there and is not null.
func (v value) given() bool   { return v.Type != gjson.Null }
func (v value) isTrue() bool  { return v.Type == gjson.True }
func (v value) isFalse() bool { return v.Type == gjson.False }

func (v value) is(t host.Type) bool {
	switch t {
	case host.String:
		return v.Type == gjson.String
	case host.Bool:
		return v.IsBool()
	case host.Number:
		return v.Type == gjson.Number
	case host.Object:
		return v.IsObject()
	case host.Objects:
		return v.isArrayOf(host.Object)
	case host.Strings:
		return v.isArrayOf(host.String)
	}
	return true
}

func (v value) isArrayOf(t host.Type) bool {
	all := v.IsArray()
	v.ForEach(func(_, item gjson.Result) bool {
		all = all && value{item}.is(t)
		return all
	})
	return all
}

// objects reports whether an answer tries to refuse something, in any event's words.
func (v value) objects() bool {
	specific := v.get("hookSpecificOutput")
	decision := specific.get("permissionDecision").Str
	return decision == "deny" || decision == "ask" || v.get("decision").Str == "block" ||
		specific.at("decision.behavior").Str == "deny" || v.get("continue").isFalse()
}

// meantForHost reports whether a JSON value is a hook's answer, rather than data that it logged.
func (v value) meantForHost() bool {
	return v.get("hookSpecificOutput").IsObject() || v.get("permissionDecision").is(host.String) ||
		v.get("decision").is(host.String) || v.get("continue").IsBool() || v.get("systemMessage").is(host.String)
}
