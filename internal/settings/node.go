package settings

import (
	"fmt"
	"slices"
	"strconv"
)

// A Node is a value from JSON, TOML or YAML, with its place in the file. Its
// methods accept nil, which stands for an absent value.
type Node struct {
	Type     Type
	Key      string  // its name in the parent object
	Text     string  // a string's value, or another scalar as JSON writes it
	Children []*Node // an array's items, or an object's members

	// At is the byte offset of its key, or of the value when it has no key.
	At int
	// Start and End are the byte offsets of the value. End is 0 where the syntax does
	// not give one, as for a TOML table or a YAML block.
	Start, End int
	// Overrides is the earlier member with the same key, which this one replaces.
	Overrides *Node
}

// Type is the type of a Node.
type Type uint8

// The types.
const (
	Null Type = iota
	Bool
	Number
	String
	Array
	Object
)

// Is reports whether the value is there and has a type.
func (n *Node) Is(t Type) bool { return n != nil && n.Type == t }

// Get follows keys down through objects.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		members := n.Members()
		i := slices.IndexFunc(members, func(m *Node) bool { return m.Key == key })
		if i < 0 {
			return nil
		}
		n = members[i]
	}
	return n
}

// Members returns the members of an object, and nothing for any other value.
func (n *Node) Members() []*Node {
	if n.Is(Object) {
		return n.Children
	}
	return nil
}

// Items returns the items of an array, and nothing for any other value.
func (n *Node) Items() []*Node {
	if n.Is(Array) {
		return n.Children
	}
	return nil
}

// OneOrMany returns an array's items, or else the value alone.
func (n *Node) OneOrMany() []*Node {
	if n == nil || n.Is(Array) {
		return n.Items()
	}
	return []*Node{n}
}

// Str returns a string's value, and "" for any other value.
func (n *Node) Str() string {
	if n.Is(String) {
		return n.Text
	}
	return ""
}

// Strings returns an array of strings, which is not nil when it is empty. For any other value it returns nil.
func (n *Node) Strings() []string {
	if !n.Is(Array) {
		return nil
	}
	all := []string{}
	for _, item := range n.Children {
		all = append(all, item.Text)
	}
	return all
}

// IsStrings reports whether the value is an array that holds only strings.
func (n *Node) IsStrings() bool {
	return n.Is(Array) && !slices.ContainsFunc(n.Children, func(item *Node) bool { return !item.Is(String) })
}

// IsTrue reports whether the value is the boolean true.
func (n *Node) IsTrue() bool { return n.Is(Bool) && n.Text == "true" }

// IsFalse reports whether the value is the boolean false.
func (n *Node) IsFalse() bool { return n.Is(Bool) && n.Text == "false" }

// Float returns a number's value, and 0 for any other value.
func (n *Node) Float() float64 {
	if !n.Is(Number) {
		return 0
	}
	f, _ := strconv.ParseFloat(n.Text, 64) // out of range gives an infinity
	return f
}

// String describes the value in a message.
func (n *Node) String() string {
	switch n.Type {
	case Array:
		return "a list"
	case Object:
		return "an object"
	case String:
		return fmt.Sprintf("%.40q", n.Text)
	default:
		return fmt.Sprintf("%.40s", n.Text)
	}
}

// lastOfEachKey lets a repeated key replace the earlier member, as it does in JavaScript.
func lastOfEachKey(members []*Node) []*Node {
	position := map[string]int{}
	kept := members[:0]
	for _, m := range members {
		if i, ok := position[m.Key]; ok {
			m.Overrides, kept[i] = kept[i], m
			continue
		}
		position[m.Key] = len(kept)
		kept = append(kept, m)
	}
	return kept
}
