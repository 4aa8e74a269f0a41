package common

import (
	"errors"
	"slices"
	"strings"

	"hookcap/internal/agent"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// A Value is a part of a hook's JSON. The zero value is an absent one.
type Value struct{ gjson.Result }

// errTrailing reports more text after a complete JSON value.
var errTrailing = errors.New("text follows the JSON")

// Parse reads text as one JSON value. With errTrailing, the value is the first.
func (d *Dialect) Parse(text string) (Value, error) {
	decoder := jsontext.NewDecoder(strings.NewReader(text),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(d.LoneSurrogates))
	if err := decoder.SkipValue(); err != nil {
		return Value{}, err
	}
	end := int(decoder.InputOffset())
	first := Value{gjson.Parse(text[:end])}
	if end < len(text) {
		return first, errTrailing
	}
	return first, nil
}

// each calls visit for every member of an object, in order.
func (v Value) each(visit func(name string, member Value)) {
	if v.IsObject() {
		v.ForEach(func(name, member gjson.Result) bool {
			visit(name.Str, Value{member})
			return true
		})
	}
}

// Get returns a member as the agents find it: letter case counts, and the last of two wins.
func (v Value) Get(name string) Value {
	var found Value
	v.each(func(candidate string, member Value) {
		if candidate == name {
			found = member
		}
	})
	return found
}

// At follows a dotted path.
func (v Value) At(path string) Value {
	for name := range strings.SplitSeq(path, ".") {
		v = v.Get(name)
	}
	return v
}

// Given reports whether the value is there and is not null.
func (v Value) Given() bool { return v.Type != gjson.Null }

// IsTrue reports whether the value is the boolean true.
func (v Value) IsTrue() bool { return v.Type == gjson.True }

// IsFalse reports whether the value is the boolean false.
func (v Value) IsFalse() bool { return v.Type == gjson.False }

func (v Value) is(t agent.Type) bool {
	switch t {
	case agent.String:
		return v.Type == gjson.String
	case agent.Bool:
		return v.IsBool()
	case agent.Number:
		return v.Type == gjson.Number
	case agent.Object:
		return v.IsObject()
	case agent.Objects:
		return v.isArrayOf(agent.Object)
	case agent.Strings:
		return v.isArrayOf(agent.String)
	}
	return true
}

func (v Value) isArrayOf(t agent.Type) bool {
	return v.IsArray() && !slices.ContainsFunc(v.Array(), func(item gjson.Result) bool { return !Value{item}.is(t) })
}

// Objects reports whether an answer tries to refuse something, in any event's words.
func (v Value) Objects() bool { return v.Objection() != "" || v.Get("continue").IsFalse() }

// Objection returns the path of a field that refuses something, in any agent's words, or "".
func (v Value) Objection() string {
	for _, path := range []string{
		Specific + ".permissionDecision", Specific + ".decision.behavior", Specific + ".decision", "permissionDecision", "decision", "permission", "behavior",
	} {
		if word := v.At(path).Str; strings.EqualFold(word, "deny") || strings.EqualFold(word, "block") || word == "ask" {
			return path
		}
	}
	return ""
}

// meantForAgent reports whether a JSON value is a hook's answer, rather than data that it logged.
func (v Value) meantForAgent() bool {
	return v.Get("hookSpecificOutput").IsObject() || v.Get("permissionDecision").is(agent.String) ||
		v.Get("decision").is(agent.String) || v.Get("continue").IsBool() || v.Get("systemMessage").is(agent.String) || v.Objection() != ""
}

// Brief returns the start of the value as it is written.
func (v Value) Brief() string { return clip(v.Raw) }
