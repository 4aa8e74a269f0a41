package settings

import (
	"slices"
	"strings"
)

// A Field says what one member of an object must be.
type Field struct {
	Name     string
	Want     string // for messages, such as "a string"
	Valid    func(*Node) bool
	required bool
}

// Typed returns a field that must have a type if it is there.
func Typed(t Type, name string) Field {
	want := [...]string{Bool: "true or false", Number: "a number", String: "a string", Array: "a list", Object: "an object"}[t]
	return Field{Name: name, Want: want, Valid: func(n *Node) bool { return n.Is(t) }}
}

// Choice returns a field that must be one of some strings if it is there.
func Choice(name string, choices ...string) Field {
	return Field{
		Name: name, Want: `"` + strings.Join(choices, `" or "`) + `"`,
		Valid: func(n *Node) bool { return slices.Contains(choices, n.Str()) },
	}
}

// Positive returns a field that must be a number of seconds above 0 if it is there.
func Positive(name string) Field {
	return Field{Name: name, Want: "a number of seconds above 0", Valid: func(n *Node) bool { return n.Float() > 0 }}
}

// Required returns the same field, which may not be left out.
func (f Field) Required() Field {
	f.required = true
	return f
}

// OrNull returns the same field, which may also be null.
func (f Field) OrNull() Field {
	valid := f.Valid
	f.Valid = func(n *Node) bool { return n.Is(Null) || valid(n) }
	return f
}

// Check reports each of the fields that an object lacks or has wrong, and
// returns whether all were right.
func (f *File) Check(n *Node, effect Effect, fields ...Field) bool {
	ok := true
	for _, want := range fields {
		switch value := n.Get(want.Name); {
		case value == nil && want.required:
			f.Report(MissingField, effect, n.At, want.Name, "%q is missing; it must be %s", want.Name, want.Want)
			ok = false
		case value != nil && !want.Valid(value):
			f.MustBe(effect, value, want.Want)
			ok = false
		}
	}
	return ok
}

// MustBe reports a member whose value has the wrong type.
func (f *File) MustBe(effect Effect, n *Node, want string) {
	f.Report(WrongType, effect, n.At, n.Key, "%q must be %s, not %s", n.Key, want, n)
}
