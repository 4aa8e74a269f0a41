package settings

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"hookcap/internal/lazy"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
)

// maxRepairBrackets keeps hujson, which recurses without a limit, from deep files.
const maxRepairBrackets = 20000

// decodeJSON returns as much of the file as can be made out. With lenient, text
// that is not valid Unicode passes, as it does in JavaScript.
func (f *File) decodeJSON(src []byte, lenient bool) *Node {
	root, at, err := jsonTree(src, lenient)
	if err == nil {
		return root
	}
	rest := bytes.TrimLeft(src[at:], " \t\r\n")
	at = len(src) - len(rest)
	next := bytes.TrimLeft(bytes.TrimPrefix(rest, []byte(",")), " \t\r\n")
	comma := len(bytes.TrimRight(src[:len(src)-len(next)], " \t\r\n")) - 1
	switch {
	case bytes.HasPrefix(next, []byte("//")) || bytes.HasPrefix(next, []byte("/*")):
		f.Report(Comment, DropsFile, len(src)-len(next), "", "JSON allows no comments")
	case len(next) > 0 && (next[0] == '}' || next[0] == ']') && comma >= 0 && src[comma] == ',':
		f.Report(TrailingComma, DropsFile, comma, "", "JSON allows no comma before %c", next[0])
	case errors.Is(err, io.EOF):
		f.Report(Syntax, DropsFile, 0, "", "the file is empty, which is not valid JSON")
	case errors.Is(err, io.ErrUnexpectedEOF):
		f.Report(Syntax, DropsFile, at, "", "the file ends before the JSON does")
	default:
		f.Report(Syntax, DropsFile, at, "", "%v", err)
	}
	if bytes.Count(src, []byte("["))+bytes.Count(src, []byte("{")) <= maxRepairBrackets {
		// Standardize blanks comments and commas out, so offsets hold.
		if repaired, err := hujson.Standardize(append(slices.Clone(src), '\n')); err == nil {
			root, _, _ = jsonTree(repaired, true)
		}
	}
	return root
}

// jsonTree returns the tree up to the first error, and that error's offset.
func jsonTree(src []byte, lenient bool) (*Node, int, error) {
	r := jsonReader{src, jsontext.NewDecoder(bytes.NewBuffer(src), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(lenient))}
	root, err := r.value()
	if syntax := (*jsontext.SyntacticError)(nil); errors.As(err, &syntax) {
		return root, min(int(syntax.ByteOffset), len(src)), syntax.Err
	}
	if end := int(r.InputOffset()); err == nil && len(bytes.TrimLeft(src[end:], " \t\r\n")) > 0 {
		return root, end, errors.New("text follows the end of the JSON")
	}
	return root, 0, err
}

type jsonReader struct {
	src []byte
	*jsontext.Decoder
}

// next returns the offset of the coming token.
func (r jsonReader) next() int {
	return len(r.src) - len(bytes.TrimLeft(r.src[r.InputOffset():], " \t\r\n,:"))
}

// value reads one value. The decoder bounds the depth.
func (r jsonReader) value() (*Node, error) {
	n := &Node{At: r.next(), Start: r.next()}
	token, err := r.ReadToken()
	if err != nil {
		return nil, err
	}
	defer func() { n.End = int(r.InputOffset()) }()
	switch token.Kind() {
	case '{':
		n.Type = Object
		err = r.contents(n, '}')
		n.Children = lastOfEachKey(n.Children)
		return n, err
	case '[':
		n.Type = Array
		return n, r.contents(n, ']')
	case '"':
		n.Type = String
	case '0':
		n.Type = Number
	case 't', 'f':
		n.Type = Bool
	default:
		n.Type = Null
	}
	n.Text = token.String()
	return n, nil
}

func (r jsonReader) contents(n *Node, end jsontext.Kind) error {
	for r.PeekKind() != end {
		at, key := r.next(), ""
		if n.Type == Object {
			token, err := r.ReadToken()
			if err != nil {
				return err
			}
			key = token.String()
		}
		child, err := r.value()
		if child != nil {
			child.At, child.Key = at, key
			n.Children = append(n.Children, child)
		}
		if err != nil {
			return err
		}
	}
	_, err := r.ReadToken()
	return err
}

// ParseJSON returns the top object of a file that is to be edited, or nil if it is blank.
// Repeated keys, invalid Unicode and a byte order mark pass. The error is the first
// [Problem] that would cost the file, those that checks report included.
func ParseJSON(content []byte, checks ...Interpreter) (*Node, error) {
	f := Parse(func(f *File) {
		f.Decode(Lenient)
		if _, broken := f.Fatal(); !broken && f.Root == nil && len(bytes.Trim(blankBOM(content), " \t\r\n")) > 0 {
			f.Report(Syntax, DropsFile, 0, "", "it holds only spaces of a kind that JSON does not allow, such as a full-width one; delete them")
		}
		for _, check := range checks {
			check(f)
		}
	}, "", "", content)
	if p, found := f.Fatal(); found {
		return nil, &p
	}
	return f.Root, nil
}

// A string or a comment that is never closed matches too. Otherwise each would be followed to the end of the file in vain.
const stringOrComment lazy.Pattern = `(?s)"(?:[^"\\]|\\.)*"?|//[^\n]*|/\*.*?(?:\*/|\z)`

// blankComments puts spaces in the place of comments, so that offsets still hold.
func blankComments(src []byte) []byte {
	return stringOrComment.Regexp().ReplaceAllFunc(src, func(found []byte) []byte {
		if found[0] == '"' || found[1] == '*' && !bytes.HasSuffix(found, []byte("*/")) {
			return found
		}
		return bytes.Repeat([]byte(" "), len(found))
	})
}
