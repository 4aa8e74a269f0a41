package settings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A node is a value from JSON, TOML or YAML, with its place in the file. Its
// methods accept nil, which stands for an absent value.
type node struct {
	kind     kind
	at       int     // byte offset; of its key, when it has one
	key      string  // in the parent object
	text     string  // a string's value, or another scalar as JSON writes it
	children []*node // an array's items, or an object's members
	repeated bool    // the parent had an earlier member with this key
}

type kind uint8

const (
	null kind = iota
	boolean
	number
	text
	array
	object
)

func (n *node) is(k kind) bool { return n != nil && n.kind == k }

// get follows keys down through objects.
func (n *node) get(keys ...string) *node {
	for _, key := range keys {
		members := n.members()
		i := slices.IndexFunc(members, func(m *node) bool { return m.key == key })
		if i < 0 {
			return nil
		}
		n = members[i]
	}
	return n
}

func (n *node) members() []*node {
	if n.is(object) {
		return n.children
	}
	return nil
}

func (n *node) items() []*node {
	if n.is(array) {
		return n.children
	}
	return nil
}

// oneOrMany returns an array's items, or else the value alone.
func (n *node) oneOrMany() []*node {
	if n == nil || n.is(array) {
		return n.items()
	}
	return []*node{n}
}

func (n *node) str() string {
	if n.is(text) {
		return n.text
	}
	return ""
}

func (n *node) isTrue() bool  { return n.is(boolean) && n.text == "true" }
func (n *node) isFalse() bool { return n.is(boolean) && n.text == "false" }

func (n *node) float() float64 {
	if !n.is(number) {
		return 0
	}
	f, _ := strconv.ParseFloat(n.text, 64) // out of range gives an infinity
	return f
}

// count returns the value as a whole number that is not negative.
func (n *node) count() (uint64, bool) {
	if !n.is(number) {
		return 0, false
	}
	u, err := strconv.ParseUint(n.text, 10, 64)
	return u, err == nil
}

// String describes the value in a message.
func (n *node) String() string {
	switch n.kind {
	case array:
		return "a list"
	case object:
		return "an object"
	case text:
		return fmt.Sprintf("%.40q", n.text)
	default:
		return fmt.Sprintf("%.40s", n.text)
	}
}

// A field says what one member of an object must be.
type field struct {
	name     string
	want     string // for messages
	valid    func(*node) bool
	required bool
}

func required(f field) field { f.required = true; return f }

func orNull(f field) field {
	valid := f.valid
	f.valid = func(n *node) bool { return n.is(null) || valid(n) }
	return f
}

func ofKind(name string, k kind, want string) field {
	return field{name: name, want: want, valid: func(n *node) bool { return n.is(k) }}
}

func textField(name string) field   { return ofKind(name, text, "a string") }
func boolField(name string) field   { return ofKind(name, boolean, "true or false") }
func listField(name string) field   { return ofKind(name, array, "a list") }
func objectField(name string) field { return ofKind(name, object, "an object") }

func choiceField(name string, choices ...string) field {
	return field{
		name: name, want: `"` + strings.Join(choices, `" or "`) + `"`,
		valid: func(n *node) bool { return slices.Contains(choices, n.str()) },
	}
}

// check reports each of the fields that an object lacks or has wrong, and
// returns whether all were right.
func (f *File) check(n *node, effect Effect, fields ...field) bool {
	ok := true
	for _, want := range fields {
		switch value := n.get(want.name); {
		case value == nil && want.required:
			f.report(MissingField, effect, n.at, want.name, "%q is missing; it must be %s", want.name, want.want)
			ok = false
		case value != nil && !want.valid(value):
			f.mustBe(effect, value, want.name, want.want)
			ok = false
		}
	}
	return ok
}
