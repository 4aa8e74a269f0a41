package settings

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"hookcap/internal/jsonstr"

	"github.com/go-json-experiment/json/jsontext"
)

// An Edit is a change to one file, as data. Every byte that it does not name stays.
type Edit struct {
	Path    string
	Splices []Splice
	// From is the content that the splices were worked out for. It is nil if there is no such file.
	From []byte
	// Runnable is set when the edit is to let the file be run.
	Runnable bool
	// Then is the edit of a second file that belongs to this one, as when text is moved.
	Then *Edit
}

// A Splice replaces the bytes from Start up to End.
type Splice struct {
	Start, End int
	Text       string
}

// With returns an edit that also has those splices of another which do not overlap its
// own. Either edit may be nil. One for another file is left out.
func (e *Edit) With(other *Edit) *Edit {
	if e == nil || other == nil || other.Path != e.Path {
		return cmp.Or(e, other)
	}
	both := &Edit{e.Path, slices.Clone(e.Splices), e.From, e.Runnable || other.Runnable, e.Then}
	for _, s := range other.Splices {
		if !slices.ContainsFunc(e.Splices, func(t Splice) bool { return s.Start == t.Start || s.Start < t.End && t.Start < s.End }) {
			both.Splices = append(both.Splices, s)
		}
	}
	return both
}

// Apply returns content with the splices made. They must not overlap.
func Apply(content []byte, splices ...Splice) []byte {
	if len(splices) == 0 {
		return content
	}
	splices = slices.SortedStableFunc(slices.Values(splices), func(a, b Splice) int { return a.Start - b.Start })
	out, done := make([]byte, 0, len(content)), 0
	for _, s := range splices {
		out = append(append(out, content[done:s.Start]...), s.Text...)
		done = s.End
	}
	return append(out, content[done:]...)
}

// Quote returns a string as JSON writes it, which TOML and YAML read too.
func Quote(text string) string { return string(jsonstr.Quote(text)) }

// Unquote returns the value of a JSON string. What is invalid in it becomes U+FFFD.
func Unquote(literal string) string {
	text, _ := jsontext.AppendUnquote(nil, literal)
	return string(text)
}

// Literal returns the value as it is spelled in content, which is the file that it was read from.
func (n *Node) Literal(content []byte) string { return string(content[n.Start:n.End]) }

// Replace returns the splice that puts a literal in the place of the value.
func (n *Node) Replace(literal string) Splice { return Splice{n.Start, n.End, literal} }

// Replace returns the edit that puts a literal in the place of one of the file's
// values. It returns nil if the value is absent, or if its bytes are not known.
func (f *File) Replace(n *Node, literal string) *Edit {
	if n == nil || n.End == 0 || !f.Editable() {
		return nil
	}
	return &Edit{Path: f.Path, From: f.Raw, Splices: []Splice{n.Replace(literal)}}
}

// Rename returns the edit that gives another key to a member, or nil if the key
// is written with escapes.
func (f *File) Rename(n *Node, key string) *Edit {
	edit, at := &Edit{Path: f.Path, From: f.Raw}, len(f.Raw)-len(bytes.TrimLeft(f.Raw[min(n.At, len(f.Raw)):], `"'`))
	if f.Format == TOML { // the header of each table in the member repeats its key
		header := regexp.MustCompile(`(?m)^[ \t]*\[\[? *\w+\.(` + regexp.QuoteMeta(strings.ToValidUTF8(n.Key, "")) + `) *[.\]]`)
		for _, found := range header.FindAllSubmatchIndex(bytes.Replace(f.Raw, []byte(UTF8BOM), []byte("\n\n\n"), 1), -1) {
			edit.Splices = append(edit.Splices, Splice{found[2], found[3], key})
		}
	}
	if edit.Splices == nil && bytes.HasPrefix(f.Raw[at:], []byte(n.Key)) {
		edit.Splices = []Splice{{at, at + len(n.Key), key}}
	}
	if edit.Splices == nil || !f.Editable() {
		return nil
	}
	return edit
}

// Set returns the edit that gives a new value to one of the entry's fields, or nil
// if there is no plain one. A command that hookcap has wrapped loses the wrapping.
func (h *Hook) Set(field, literal string) *Edit {
	return h.File.Replace(h.Node.Get(field), literal)
}

const jsonSpace = " \t\r\n"

// Put returns the splice that gives a literal to the value which some keys lead to from a
// JSON object. A member that is missing is added last, indented like the one before it, and
// RemoveMember takes out exactly the same bytes. All values on the way must be objects.
func (n *Node) Put(content []byte, literal string, keys ...string) Splice {
	if len(keys) == 0 {
		return n.Replace(literal)
	} else if member := n.Get(keys[0]); member != nil {
		return member.Put(content, literal, keys[1:]...)
	}
	for _, key := range slices.Backward(keys[1:]) {
		literal = "{" + Quote(key) + ": " + literal + "}"
	}
	return n.Append(content, Quote(keys[0])+": "+literal)
}

// Append returns the splice that adds an item to a JSON array, or a member to an object, as Put does.
func (n *Node) Append(content []byte, text string) Splice {
	at := n.Start + 1
	if len(n.Children) > 0 {
		last := slices.MaxFunc(n.Children, func(a, b *Node) int { return a.At - b.At })
		indent := content[len(bytes.TrimRight(content[:last.At], jsonSpace)):last.At]
		text, at = ","+string(indent)+text, last.End
	}
	return Splice{at, at, text}
}

// RemoveMember returns the splice that takes a member out of a JSON object, or an item out of an array, with one comma.
func RemoveMember(content []byte, member *Node) Splice {
	before, after := bytes.TrimRight(content[:member.At], jsonSpace), bytes.TrimLeft(content[member.End:], jsonSpace)
	if previous, found := bytes.CutSuffix(before, []byte(",")); found {
		return Splice{len(bytes.TrimRight(previous, jsonSpace)), member.End, ""}
	}
	if next, found := bytes.CutPrefix(after, []byte(",")); found {
		return Splice{member.At, len(content) - len(bytes.TrimLeft(next, jsonSpace)), ""}
	}
	return Splice{len(before), member.End, ""}
}
