package suite

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"hookcap/internal/agent/agents"
	"hookcap/internal/codepage"
	"hookcap/internal/files"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/trial/fire"
	"hookcap/internal/verdict"
)

// A document is a suite's text, with the encoding and the indentation that it was saved in.
type document struct {
	raw, text []byte
	encoding  encoding.Encoding
	untabbed  bool // its tabs were read as spaces
	indent    int  // of the last list
}

func decode(raw []byte) document {
	d := document{raw: raw, encoding: encoding.Nop}
	switch {
	case bytes.HasPrefix(raw, []byte(settings.UTF8BOM)):
		d.encoding = unicode.UTF8BOM
	case bytes.HasPrefix(raw, []byte("\xff\xfe")):
		d.encoding = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	case bytes.HasPrefix(raw, []byte("\xfe\xff")):
		d.encoding = unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
	}
	d.text, _ = d.encoding.NewDecoder().Bytes(raw) // what is invalid becomes U+FFFD
	return d
}

// spliced returns the file's new content. New lines end like the old ones.
func (d document) spliced(splices ...settings.Splice) []byte {
	for i := range splices {
		if bytes.Contains(d.text, []byte("\r\n")) {
			splices[i].Text = strings.ReplaceAll(splices[i].Text, "\n", "\r\n")
		}
	}
	raw, _ := d.encoding.NewEncoder().Bytes(settings.Apply(d.text, splices...)) // Unicode has every character
	return raw
}

// CanSave returns an error if a case of that name could not be added to a suite.
func CanSave(path, name string) error {
	raw, err := files.Read(path)
	if err != nil {
		return fmt.Errorf("%s cannot be read: %w", path, err)
	}
	_, err = withCase(path, raw, name, "- name: "+scalar(name)+"\n")
	return err
}

// Save adds a case to the end of a suite, which need not exist.
func Save(path, name string, shot fire.Shot, page codepage.Page, effect verdict.Effect) error {
	text := "- name: " + scalar(name) + "\n"
	add := func(key, value string) {
		if value != "" {
			text += "  " + key + ": " + value + "\n"
		}
	}
	if facts := shot.Agent.Facts(); shot.Agent != agents.Default() {
		add("host", facts.Name)
	}
	if shot.Event != shot.Agent.Facts().Events[0].Name {
		add("event", shot.Event)
	}
	if shot.Tool != "" {
		add("tool", scalar(shot.Tool))
	}
	input, payload, keys := &tree{}, &tree{}, shot.InputKeys()
	for _, v := range shot.Values {
		if n := len(keys); n > 0 && len(v.Keys) > n && slices.Equal(v.Keys[:n], keys) && shot.CheckInput(v.Keys[n]) == nil && payload.members == nil {
			input.put(v.Keys[n:], v.JSON)
		} else {
			payload.put(v.Keys, v.JSON)
		}
	}
	add("input", input.flow())
	add("payload", payload.flow())
	if !page.IsZero() {
		add("codepage", page.String())
	}
	add("expect", string(effect))
	_, err := files.Edit(path, func(raw []byte) ([]byte, error) { return withCase(path, raw, name, text) })
	return err
}

// A tree gathers values into mappings, in the order in which they came.
type tree struct {
	key, json string
	members   []*tree
}

func (t *tree) put(keys []string, json string) {
	if len(keys) == 0 {
		t.json, t.members = json, nil
		return
	}
	i := slices.IndexFunc(t.members, func(member *tree) bool { return member.key == keys[0] })
	if i < 0 {
		i, t.members = len(t.members), append(t.members, &tree{key: keys[0]})
	}
	t.members[i].put(keys[1:], json)
}

// flow writes the tree on one line.
func (t *tree) flow() string {
	if strings.HasPrefix(t.json, `"`) && t.members == nil {
		return scalar(settings.Unquote(t.json))
	} else if t.members == nil {
		return t.json
	}
	var members []string
	for _, member := range t.members {
		members = append(members, scalar(member.key)+": "+member.flow())
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// scalar writes text on one line, so that it reads the same in a block and between braces.
func scalar(text string) string {
	item := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if phrase.Line(text) != text || text == "<<" {
		item.Style = yaml.DoubleQuotedStyle
	}
	list, _ := yaml.Marshal(&yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: []*yaml.Node{item}})
	return strings.TrimSuffix(strings.TrimPrefix(string(list), "["), "]\n")
}

func withCase(path string, raw []byte, name, text string) ([]byte, error) {
	s, err := parse(path, raw)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(s.Cases, func(c *Case) bool { return c.Name == name }); i >= 0 {
		return nil, s.Cases[i].errorAt("", errors.New("a case has that name already; choose another"))
	}
	if s.Cases == nil {
		s.indent = 0
	}
	added := ""
	if len(s.text) > 0 && !bytes.HasSuffix(s.text, []byte("\n")) {
		added = "\n"
	}
	for line := range strings.Lines(text) {
		added += strings.Repeat(" ", s.indent) + line
	}
	raw = s.spliced(settings.Splice{Start: len(s.text), End: len(s.text), Text: added})
	if now, err := parse(path, raw); err != nil || len(now.Cases) != len(s.Cases)+1 {
		return nil, fmt.Errorf("a case cannot be added to the end of %s; write its list with a dash before each case, and no brackets", path)
	}
	return raw, nil
}

// Update rewrites the cases that got something else than they expect, and changes no other byte.
// It leaves a case whose hook malfunctioned, whose calls disagree, or whose agent has no hooks at all.
func (s *Suite) Update(outcomes []*Outcome) error {
	var splices []settings.Splice
	var updated []*Outcome
	lines := s.lines()
	want := map[*Case]Case{}
	for _, o := range outcomes {
		now := *o.Case
		if now.Expect = o.Got.Verdict.Effect; !now.Heard(o.Got) {
			now.Says, _, _ = strings.Cut(strings.TrimSpace(cmp.Or(o.Got.Verdict.ToModel, o.Got.Verdict.ToUser)), "\n")
		}
		disagrees := func(r *fire.Result) bool { return r.Verdict.Effect != now.Expect || !now.Heard(r) }
		if o.Status != Unmet || o.Doubt != "" && len(o.Got.Ran) == 0 || slices.ContainsFunc(o.all, disagrees) {
			continue
		}
		if now.Expect != o.Expect {
			splices = append(splices, lines.set(o.Case, "expect", string(now.Expect)))
		}
		if now.Says != o.Says {
			splices = append(splices, lines.set(o.Case, "says", scalar(now.Says)))
		}
		want[o.Case], updated = now, append(updated, o)
	}
	if updated == nil {
		return nil
	}
	slices.SortFunc(splices, func(a, b settings.Splice) int { return a.Start - b.Start })
	raw := s.spliced(slices.CompactFunc(splices, func(a, b settings.Splice) bool { return a.Start == b.Start })...)
	after, err := parse(s.Path, raw)
	for i, c := range s.Cases {
		if now := cmp.Or(want[c].Expect, c.Expect); err != nil || len(after.Cases) != len(s.Cases) || after.Cases[i].Expect != now ||
			want[c].Name != "" && after.Cases[i].Says != want[c].Says {
			return updated[0].errorAt("", errors.New("the cases cannot be rewritten in place; write each expect and says on one line, with no alias"))
		}
	}
	_, err = files.Edit(s.Path, func(content []byte) ([]byte, error) {
		if !bytes.Equal(content, s.raw) {
			return nil, fmt.Errorf("%s was edited while its cases ran, so it is left as it is; try again", s.Path)
		}
		return raw, nil
	})
	for _, o := range updated {
		o.Updated = err == nil
	}
	return err
}

// A lineIndex finds the parser's lines and columns in a document's text.
type lineIndex struct {
	document
	ends []int
}

func (d document) lines() lineIndex {
	index := lineIndex{d, []int{0}}
	for line := range bytes.Lines(d.text) {
		index.ends = append(index.ends, index.ends[len(index.ends)-1]+len(line))
	}
	return index
}

// at returns a node's offset, and the rest of its line. It counts from the line's end, where tabs make no difference.
func (x lineIndex) at(n *yaml.Node) (offset int, rest string) {
	number := min(n.Line, len(x.ends)-1)
	line := x.text[x.ends[number-1]:x.ends[number]]
	if x.untabbed {
		line = settings.Untab(line)
	}
	characters := []rune(string(line))
	rest = string(characters[min(n.Column-1, len(characters)):])
	return max(0, x.ends[number]-len(rest)), rest
}

// set returns the splice that gives a key of a case another value. A key that it lacks goes before its last.
func (x lineIndex) set(c *Case, key, value string) settings.Splice {
	if f, has := c.fields[key]; has {
		start, rest := x.at(f.value)
		for _, old := range []string{settings.Quote(f.value.Value), "'" + strings.ReplaceAll(f.value.Value, "'", "''") + "'", f.value.Value} {
			if strings.HasPrefix(rest, old) {
				return settings.Splice{Start: start, End: start + len(old), Text: value}
			}
		}
		return settings.Splice{Start: start, End: start}
	}
	last := c.fields["name"].key
	for _, f := range c.fields {
		if f.key.Line > last.Line {
			last = f.key
		}
	}
	start, _ := x.at(last)
	before, separator := x.text[bytes.LastIndexByte(x.text[:start], '\n')+1:start], ", "
	if len(bytes.Trim(before, "- \t")) == 0 {
		separator = "\n" + strings.ReplaceAll(string(before), "-", " ")
	}
	return settings.Splice{Start: start, End: start, Text: key + ": " + value + separator}
}
