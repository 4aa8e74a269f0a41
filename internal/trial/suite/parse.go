package suite

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"hookcap/internal/codepage"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/trial/fire"
	"hookcap/internal/verdict"
)

// The limits of a file. Aliases count as what they expand to, and a long text as one value for each 64 bytes.
const (
	maxCases  = 10_000
	maxFields = 256 // that one case sets
	maxValues = 100_000
	maxDepth  = 64
)

// A field is one key of a case, as it is written.
type field struct{ key, value *yaml.Node }

// A parser keeps the first mistake that it meets.
type parser struct {
	path   string
	values int
	err    error
}

func (p *parser) failf(at *yaml.Node, format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("%s:%d: %s", p.path, at.Line, fmt.Sprintf(format, args...))
	}
}

func parse(path string, raw []byte) (*Suite, error) {
	s, p := &Suite{Path: path, document: decode(raw)}, &parser{path: path}
	lists, err := documents(s.text)
	if err != nil && bytes.Contains(s.text, []byte("\t")) { // YAML has no tabs for indentation, but editors do
		s.untabbed = true
		lists, err = documents(settings.Untab(s.text))
	}
	if err != nil {
		line, message := 1, strings.TrimPrefix(err.Error(), "yaml: ")
		if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
			_, message, _ = strings.Cut(message, ": ")
		}
		if at, cause := strayText(s.text); cause != "" {
			return nil, fmt.Errorf("%s:%d: %s (YAML says of line %d: %s)", path, at, cause, line, message)
		}
		return nil, fmt.Errorf("%s:%d: %s; save the file as UTF-8, line up the keys of a case, and put quotes around a value that has \": \" in it", path, line, message)
	}
	for _, list := range lists {
		if list.Kind != yaml.SequenceNode && list.ShortTag() != "!!null" {
			p.failf(list, `the file must be a list of cases, each of which starts with "- name:"`)
		}
		for _, item := range list.Content {
			if len(s.Cases) == maxCases {
				p.failf(item, "there are more than %d cases; put the rest in another file", maxCases)
			}
			if p.err == nil {
				s.Cases = append(s.Cases, p.caseOf(item))
			}
		}
		s.indent = list.Column - 1
	}
	if at, cause := strayText(s.text); p.err != nil && cause != "" {
		return nil, fmt.Errorf("%w; see also line %d: %s", p.err, at, cause)
	} else if p.err != nil && s.untabbed {
		return nil, fmt.Errorf("%w; the file's tabs were read as two spaces each, so indent it with spaces", p.err)
	}
	return s, p.err
}

// oddSpace finds a no-break or ideographic space that indents a line, or follows its dash or a key.
const oddSpace lazy.Pattern = `(?:^[ \t-]*|\w:)[\x{a0}\x{3000}]`

// strayText returns the first line with something that pasting or an editor has brought in, and what to do about it.
func strayText(text []byte) (number int, cause string) {
	for line := range bytes.Lines(text) {
		switch number++; {
		case !utf8.Valid(line):
			return number, "this line is not UTF-8; save the file as UTF-8"
		case bytes.HasPrefix(line, []byte("```")):
			return number, "this line is a Markdown fence; delete it"
		case oddSpace.In(string(line)):
			return number, "this line has a no-break or full-width space; type a plain one"
		}
	}
	return 0, ""
}

func documents(text []byte) (roots []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, doc.Content...)
	}
}

func effects() []string {
	return []string{string(verdict.Block), string(verdict.Proceed), string(verdict.Allow), string(verdict.Ask), string(verdict.Defer)}
}

func (p *parser) caseOf(n *yaml.Node) *Case {
	c := &Case{File: p.path, Line: n.Line, fields: map[string]field{}}
	texts := map[string]*string{"name": &c.Name, "says": &c.Says, "event": &c.event, "tool": &c.tool, "capture": &c.capture, "id": &c.id}
	for _, f := range p.fieldsOf(n, "a case") {
		c.fields[f.key.Value] = f
		switch key := p.oneOf(f.key, "key", strings.Fields("name input expect says host event tool payload capture id codepage")); key {
		case "name", "says", "event", "tool", "capture", "id":
			*texts[key] = p.text(f)
		case "expect":
			p.text(f)
			c.Expect = verdict.Effect(p.oneOf(f.value, "effect", effects()))
		case "host":
			p.text(f)
			c.host = p.oneOf(f.value, "host", fire.Hosts())
		case "input":
			c.input = p.leaves(f, nil)
		case "payload":
			c.payload = p.leaves(f, nil)
		case "codepage":
			var err error
			if c.page, err = codepage.Parse(p.text(f)); err != nil {
				p.failf(f.value, "%v", err)
			}
		}
	}
	for _, key := range []string{"input", "payload", "host"} {
		if f, has := c.fields[key]; has && c.capture != "" {
			p.failf(f.key, "a capture brings its own %s; keep one of the two", key)
		}
	}
	if c.id != "" && c.capture == "" {
		p.failf(c.fields["id"].key, "id chooses a call of a capture; add capture: FILE")
	}
	if len(c.input)+len(c.payload) > maxFields {
		p.failf(n, "this case sets more than %d fields; use a capture", maxFields)
	}
	if c.Name == "" {
		p.failf(n, "this case has no name; add name: TEXT")
	}
	return c
}

// resolved follows an alias.
func resolved(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func (p *parser) fieldsOf(n *yaml.Node, what string) (fields []field) {
	if resolved(n).Kind != yaml.MappingNode {
		p.failf(n, "%s must hold keys with values, as in {key: value}", what)
		return nil
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(resolved(n).Content, 2) {
		if seen[pair[0].Value] {
			p.failf(pair[0], "%q is given twice; delete one, or start another case with a dash", phrase.Clip(pair[0].Value))
		} else if pair[0].Kind != yaml.ScalarNode || pair[0].ShortTag() == "!!merge" || pair[0].Style == 0 && oddSpace.In(pair[0].Value) {
			p.failf(pair[0], "a key must be plain text; write the keys out")
		}
		seen[pair[0].Value], fields = true, append(fields, field{pair[0], pair[1]})
	}
	return fields
}

func (p *parser) text(f field) string {
	n := resolved(f.value)
	if n.Kind != yaml.ScalarNode || n.Value == "" && n.Style == 0 {
		p.failf(f.key, "%s needs one piece of text; put quotes around any that starts with a sign", f.key.Value)
	}
	return n.Value
}

func (p *parser) oneOf(n *yaml.Node, what string, words []string) string {
	word := resolved(n).Value
	if !slices.Contains(words, word) {
		p.failf(n, "unknown %s %q; %s", what, phrase.Clip(word), phrase.Suggest(word, words))
	}
	return word
}

// leaves returns a value for each field of a mapping, and of those inside it, so that the sample's other fields stay.
func (p *parser) leaves(f field, above []string) (values []fire.Value) {
	for _, member := range p.fieldsOf(f.value, f.key.Value) {
		keys := append(slices.Clone(above), member.key.Value)
		if n := resolved(member.value); !p.spend(n, len(keys)) {
			break
		} else if n.Kind == yaml.MappingNode && len(n.Content) > 0 {
			values = append(values, p.leaves(member, keys)...)
		} else {
			values = append(values, fire.Value{Keys: keys, JSON: p.json(n, len(keys))})
		}
	}
	return values
}

// spend counts a value, and reports whether parsing may go on. An alias can hold itself.
func (p *parser) spend(n *yaml.Node, depth int) bool {
	if p.values += 1 + len(n.Value)/64; p.values > maxValues || depth > maxDepth {
		p.failf(n, "the values are too many or too deep: the limits are %d and %d levels; use fewer aliases, or a capture", maxValues, maxDepth)
	}
	return p.err == nil
}

func (p *parser) json(n *yaml.Node, depth int) string {
	var parts []string
	switch n = resolved(n); {
	case !p.spend(n, depth):
		return "null"
	case n.Kind == yaml.MappingNode:
		for _, f := range p.fieldsOf(n, "") {
			parts = append(parts, settings.Quote(f.key.Value)+":"+p.json(f.value, depth+1))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case n.Kind == yaml.SequenceNode:
		for _, item := range n.Content {
			parts = append(parts, p.json(item, depth+1))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case n.ShortTag() == "!!null":
		return "null"
	case n.ShortTag() == "!!bool" && n.Style == 0:
		return strings.ToLower(n.Value)
	case n.ShortTag() != "!!str" && gjson.Valid(n.Value):
		return n.Value
	}
	return settings.Quote(n.Value)
}
