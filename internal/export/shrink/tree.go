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
	name     string // with its quotes; "" outside an object
	text     string // a scalar, or the bracket that opens a container
	children []*node
	closer   string
}

// maxDepth is the decoder's own limit.
const maxDepth = 10_000

func parse(payload []byte) (*document, error) {
	body := bytes.TrimLeft(payload, "\uFEFF \t\r\n")
	d := &document{before: payload[:len(payload)-len(body)]}
	d.after = body[len(bytes.TrimRight(body, " \t\r\n")):]
	if !utf8.Valid(body) {
		return nil, errors.New("it is not UTF-8")
	}
	decoder := jsonstr.Decoder(body)
	if err := decoder.SkipValue(); err != nil && decoder.StackDepth() >= maxDepth {
		return nil, fmt.Errorf("it nests more than %d levels", maxDepth)
	} else if err != nil {
		return nil, fmt.Errorf("it is not JSON from byte %d on", int64(len(d.before))+decoder.InputOffset())
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows its JSON")
	}
	d.root = read(jsonstr.Decoder(body), "")
	return d, nil
}

// read returns the next value of JSON that is known to be valid.
func read(decoder *jsontext.Decoder, name string) *node {
	value := func() string {
		raw, _ := decoder.ReadValue()
		return string(raw)
	}
	kind := decoder.PeekKind()
	if kind != '{' && kind != '[' {
		return &node{name: name, text: value()}
	}
	bracket := func() string {
		token, _ := decoder.ReadToken()
		return token.String()
	}
	n := &node{name: name, text: bracket()}
	for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		if name = ""; kind == '{' {
			name = value()
		}
		n.children = append(n.children, read(decoder, name))
	}
	n.closer = bracket()
	return n
}

func (d *document) bytes() []byte { return append(d.root.appendTo(bytes.Clone(d.before)), d.after...) }

func (n *node) appendTo(out []byte) []byte {
	if n.name != "" {
		out = append(append(out, n.name...), ':')
	}
	out = append(out, n.text...)
	for i, child := range n.children {
		if i > 0 {
			out = append(out, ',')
		}
		out = child.appendTo(out)
	}
	return append(out, n.closer...)
}

// pieces divides the inside of a JSON string into about n parts, each of which can go
// without breaking the rest: no character, escape or surrogate pair is split.
func pieces(text string, n int) (parts []string) {
	data, start := []byte(text), 0
	for at := 0; at < len(data); {
		_, size := jsonstr.Next(data[at:])
		if at += size; at-start >= len(data)/n || at == len(data) {
			parts, start = append(parts, text[start:at]), at
		}
	}
	return parts
}
