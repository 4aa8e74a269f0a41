package swap

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
)

const bom = "\uFEFF"

// A syntaxError is a reason not to edit a file, at a place in it.
type syntaxError struct {
	line, column int
	problem      string
}

func (e *syntaxError) Error() string {
	return fmt.Sprintf("%d:%d: %s; mend the file and try again", e.line, e.column, e.problem)
}

func errorAt(content []byte, offset int, problem string) error {
	before := bytes.TrimPrefix(content[:min(offset, len(content))], []byte(bom))
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return &syntaxError{bytes.Count(before, []byte("\n")) + 1, utf8.RuneCount(line) + 1, problem}
}

// blankBOM returns content with spaces in place of a BOM, so that offsets still hold.
func blankBOM(content []byte) []byte {
	if rest, ok := bytes.CutPrefix(content, []byte(bom)); ok {
		return append([]byte("   "), rest...)
	}
	return content
}

func isBlank(content []byte) bool { return len(bytes.Trim(blankBOM(content), " \t\r\n")) == 0 }

// parseJSON returns a file's top object with the offsets of all its parts. It
// accepts what the host does: no comments, but repeated names and invalid UTF-8.
func parseJSON(content []byte) (hujson.Value, error) {
	if bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")) {
		return hujson.Value{}, errorAt(content, 0, "the file is saved as UTF-16, and must be UTF-8")
	}
	text := blankBOM(content)
	err := json.Unmarshal(text, new(jsontext.Value), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return hujson.Value{}, errorAt(content, int(bad.ByteOffset), "invalid JSON: "+bad.Err.Error())
	}
	root, err := hujson.Parse(text)
	if err == nil && root.Value.Kind() != '{' {
		err = errorAt(content, root.StartOffset, "settings must be a JSON object")
	}
	return root, err
}

// members returns nothing unless v is an object.
func members(v *hujson.Value) []hujson.ObjectMember {
	if v != nil {
		if object, ok := v.Value.(*hujson.Object); ok {
			return object.Members
		}
	}
	return nil
}

// elements returns nothing unless v is an array.
func elements(v *hujson.Value) []hujson.Value {
	if v != nil {
		if array, ok := v.Value.(*hujson.Array); ok {
			return array.Elements
		}
	}
	return nil
}

// member returns the value called name, or nil. As for the host, the last one counts.
func member(object *hujson.Value, name string) *hujson.Value {
	all := members(object)
	for i := range slices.Backward(all) {
		if stringOf(&all[i].Name) == name {
			return &all[i].Value
		}
	}
	return nil
}

func isKind(v *hujson.Value, kind hujson.Kind) bool { return v != nil && v.Value.Kind() == kind }

// literal returns a string as it is spelled in the file, or "" for anything else.
func literal(v *hujson.Value) string {
	if !isKind(v, '"') {
		return ""
	}
	return string(v.Value.(hujson.Literal))
}

func stringOf(v *hujson.Value) string { return unquote(literal(v)) }

func unquote(literal string) string {
	text, _ := jsontext.AppendUnquote(nil, literal) // what is invalid becomes U+FFFD
	return string(text)
}

func quote(text string) string {
	literal, _ := jsontext.AppendQuote(nil, text) // likewise
	return string(literal)
}

// A splice replaces the bytes from start up to end.
type splice struct {
	start, end int
	text       string
}

func replace(v *hujson.Value, text string) splice { return splice{v.StartOffset, v.EndOffset, text} }

func applySplices(content []byte, splices ...splice) []byte {
	slices.SortFunc(splices, func(a, b splice) int { return a.start - b.start })
	out, done := make([]byte, 0, len(content)), 0
	for _, s := range splices {
		out = append(append(out, content[done:s.start]...), s.text...)
		done = s.end
	}
	return append(out, content[done:]...)
}

// addMember adds a last member, indented like the one before it. removeMember
// takes out exactly the same bytes.
func addMember(object *hujson.Value, name, value string) splice {
	text, at := quote(name)+": "+value, object.StartOffset+1
	if all := members(object); len(all) > 0 {
		last := all[len(all)-1]
		text, at = ","+string(last.Name.BeforeExtra)+text, last.Value.EndOffset
	}
	return splice{at, at, text}
}

// removeMember takes out the member of object whose value is v.
func removeMember(object, v *hujson.Value) splice {
	all := members(object)
	i := slices.IndexFunc(all, func(m hujson.ObjectMember) bool { return m.Value.StartOffset == v.StartOffset })
	switch {
	case i > 0:
		return splice{all[i-1].Value.EndOffset, v.EndOffset, ""}
	case len(all) > 1:
		return splice{all[0].Name.StartOffset, all[1].Name.StartOffset, ""}
	}
	return splice{object.StartOffset + 1, v.EndOffset, ""}
}

// respell returns a literal for text that keeps the escapes of an old literal,
// such as \u00e9 or \/. One of the two strings must hold all the characters of the
// other in order, as a wrapped command holds its original. Characters are paired
// from the end, in the same way in both directions, so respelling back gives the
// old literal again without anything having been stored.
func respell(old, text string) string {
	from, to := characters(old), characters(quote(text))
	for i, j := len(from)-1, len(to)-1; i >= 0 && j >= 0; {
		switch {
		case from[i] == to[j] || unquote(`"`+from[i]+`"`) == unquote(`"`+to[j]+`"`):
			to[j] = from[i]
			i, j = i-1, j-1
		case len(from) > len(to):
			i--
		default:
			j--
		}
	}
	return `"` + strings.Join(to, "") + `"`
}

// characters splits a string literal into the spellings of its characters.
func characters(literal string) []string {
	var all []string
	for rest := literal[1 : len(literal)-1]; rest != ""; {
		_, size := utf8.DecodeRuneInString(rest)
		switch {
		case len(rest) >= 12 && rest[:2] == `\u` && rest[6:8] == `\u` && utf8.RuneCountInString(unquote(`"`+rest[:12]+`"`)) == 1:
			size = 12 // a surrogate pair
		case strings.HasPrefix(rest, `\u`):
			size = 6
		case rest[0] == '\\':
			size = 2
		}
		all, rest = append(all, rest[:size]), rest[size:]
	}
	return all
}
