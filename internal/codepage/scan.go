package codepage

import (
	"bytes"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"hookcap/internal/jsonstr"
	"hookcap/internal/phrase"
)

// parses is what syntaxError returns for good JSON. It is past every offset.
const parses = math.MaxInt

// pathDepth is the number of levels that a path names.
const pathDepth = 32

// asPython returns a decoder that accepts what Python's json.loads does. The three
// numbers that only Python knows become other values of the same length.
func asPython(data []byte) *jsontext.Decoder {
	for _, number := range []string{"NaN", "-Infinity", "Infinity"} {
		if bytes.Contains(data, []byte(number)) {
			data = bytes.ReplaceAll(data, []byte(number), []byte("["+strings.Repeat(" ", len(number)-2)+"]"))
		}
	}
	return jsonstr.Decoder(data)
}

// syntaxError returns the offset at which data stops being JSON, or parses.
func syntaxError(data []byte) int {
	decoder := asPython(data)
	_, err := decoder.ReadValue()
	if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		return int(bad.ByteOffset)
	} else if err != nil {
		return len(data)
	}
	if rest := bytes.TrimLeft(data[decoder.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return len(data) - len(rest)
	}
	return parses
}

// locate returns the path of the string that holds offset, and the offset of its
// opening quote: -1 if no string holds it. meant has data's syntax as read sees it.
func locate(data, meant []byte, offset int, read reader) (path string, quote int) {
	decoder := asPython(append(meant[:offset:offset], '"'))
	var names [pathDepth + 1]int // the offset of the current member's name, by depth
	for decoder.InputOffset() <= int64(offset) {
		quote = len(meant) - len(bytes.TrimLeft(meant[decoder.InputOffset():], " \t\r\n,:"))
		_, err := decoder.ReadToken()
		depth := decoder.StackDepth()
		kind, tokens := decoder.StackIndex(depth)
		if err != nil || depth == 0 && tokens > 1 {
			return "", -1
		} else if kind == '{' && tokens%2 == 1 && depth <= pathDepth {
			names[depth] = quote
		}
	}
	for depth := 1; depth <= min(decoder.StackDepth(), pathDepth); depth++ {
		if kind, tokens := decoder.StackIndex(depth); kind == '[' {
			path += "[" + strconv.FormatInt(tokens-1, 10) + "]"
		} else if name := excerpt(data, names[depth], names[depth], read); name == "" || strings.ContainsFunc(name, needsQuotes) {
			path += `["` + phrase.Line(name) + `"]`
		} else {
			path += "." + name
		}
	}
	if decoder.StackDepth() > pathDepth {
		path += ellipsis
	}
	return strings.TrimPrefix(path, "."), quote
}

func needsQuotes(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
