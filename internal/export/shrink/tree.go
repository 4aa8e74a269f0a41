package shrink

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"hookcap/internal/jsonstr"

	"github.com/go-json-experiment/json/jsontext"
)

// A document is a payload in a form that can lose parts. Names and values keep
// the bytes that they were written with, because an escape can be the bug.
type document struct {
	before, after []byte // BOMs and white space around the JSON
	root          *node
}

type node struct {
	kind     jsontext.Kind
	name     []byte // with its quotes; nil outside an object
	text     []byte // a scalar as it was written
	children []*node
}

func parse(payload []byte) (*document, error) {
	body := bytes.TrimLeft(payload, "\uFEFF \t\r\n")
	d := &document{before: payload[:len(payload)-len(body)]}
	d.after = body[len(bytes.TrimRight(body, " \t\r\n")):]
	if !utf8.Valid(body) {
		return nil, errors.New("it is not UTF-8")
	}
	// What AllowInvalidUTF8 still lets through is an escaped lone surrogate.
	decoder := jsontext.NewDecoder(bytes.NewReader(body), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var err error
	if d.root, err = parseNode(decoder); err != nil {
		return nil, fmt.Errorf("it is not JSON from byte %d on", int64(len(d.before))+decoder.InputOffset())
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows its JSON")
	}
	return d, nil
}

func parseNode(decoder *jsontext.Decoder) (*node, error) {
	n := &node{kind: decoder.PeekKind()}
	if !n.container() {
		text, err := decoder.ReadValue()
		n.text = text.Clone()
		return n, err
	}
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	for decoder.PeekKind() != n.closer() {
		var name []byte
		if n.kind == '{' {
			text, err := decoder.ReadValue()
			if err != nil {
				return nil, err
			}
			name = text.Clone()
		}
		child, err := parseNode(decoder)
		if err != nil {
			return nil, err
		}
		child.name = name
		n.children = append(n.children, child)
	}
	_, err := decoder.ReadToken()
	return n, err
}

func (n *node) container() bool { return n.kind == '{' || n.kind == '[' }

func (n *node) closer() jsontext.Kind {
	if n.kind == '{' {
		return '}'
	}
	return ']'
}

func (d *document) bytes() []byte { return append(d.root.appendTo(bytes.Clone(d.before)), d.after...) }

func (n *node) appendTo(out []byte) []byte {
	if n.name != nil {
		out = append(append(out, n.name...), ':')
	}
	if !n.container() {
		return append(out, n.text...)
	}
	out = append(out, byte(n.kind))
	for i, child := range n.children {
		if i > 0 {
			out = append(out, ',')
		}
		out = child.appendTo(out)
	}
	return append(out, byte(n.closer()))
}

// A span is a part of a JSON string that can go without breaking the rest: a
// character, an escape, or the two escapes of a surrogate pair.
type span struct{ start, end int32 }

func spansOf(quoted []byte) []span {
	var spans []span
	for at := 1; at < len(quoted)-1; {
		_, size := jsonstr.Next(quoted[at:])
		spans = append(spans, span{int32(at), int32(at + size)})
		at += size
	}
	return spans
}

func joinSpans(quoted []byte, spans []span) []byte {
	out := append(make([]byte, 0, len(spans)+2), '"')
	for _, s := range spans {
		out = append(out, quoted[s.start:s.end]...)
	}
	return append(out, '"')
}
