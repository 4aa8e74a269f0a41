package history

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/jsonstr"
)

// nestedJSON is how many layers of escapes a search sees through: a payload's, and those of JSON in one of its strings.
const nestedJSON = 2

// mentions reports whether a call's command or one of its streams has a text, in any letter case.
// A stream is searched as it was written, and as a person reads it: in its code page, and without JSON's escapes.
func mentions(c *capture.Call, text string) bool {
	wanted := folded([]byte(text))
	return slices.ContainsFunc([][]byte{[]byte(c.Command.String()), c.Stdin.Data, c.Stdout.Data, c.Stderr.Data}, func(stream []byte) bool {
		decoded, _ := codepage.Page{Number: c.Context.CodePage}.Text(stream)
		readable := []byte(decoded)
		for layer := 0; !bytes.Contains(folded(readable), wanted); layer++ {
			if layer == nestedJSON || bytes.IndexByte(readable, '\\') < 0 {
				return false
			}
			readable = unescape(readable)
		}
		return true
	})
}

// folded evens out letter case, and the two ways to write a letter such as が. File names from macOS have the rarer one.
func folded(text []byte) []byte { return bytes.ToLower(norm.NFC.Bytes(text)) }

// unescape reads the escapes in any text, since output is often JSON only in part.
func unescape(text []byte) []byte {
	plain := make([]byte, 0, len(text))
	for {
		at := bytes.IndexByte(text, '\\')
		if at < 0 {
			return append(plain, text...)
		}
		r, size := jsonstr.Next(text[at:])
		plain, text = utf8.AppendRune(append(plain, text[:at]...), r), text[at+size:]
	}
}
