package codepage

import (
	"strings"
	"unicode/utf8"

	"hookcap/internal/jsonstr"
)

const (
	// reach is how many bytes an excerpt shows on each side of the damage.
	reach    = 48
	ellipsis = "..."
)

// excerpt returns the value of the JSON string that opens at quote, as read sees
// it, shortened to what lies near offset. With a quote of -1, data is plain text.
func excerpt(data []byte, quote, offset int, read reader) string {
	var text strings.Builder
	if offset-reach > quote+1 {
		text.WriteString(ellipsis)
	}
	for i := boundary(data, quote+1, offset-reach); i < len(data); {
		r, size := read(data[i:])
		if quote >= 0 && r == '"' {
			break
		}
		if quote >= 0 && r == '\\' {
			r, size = jsonstr.Next(data[i:])
		}
		if i > offset+reach {
			text.WriteString(ellipsis)
			break
		}
		if i >= offset-reach {
			text.WriteRune(r)
		}
		i += size
	}
	return text.String()
}

// boundary returns an offset between start and before at which a character begins
// in every reading, so that a long string need not be read from its start.
func boundary(data []byte, start, before int) int {
	const surrogatePair = len(`\ud83d\ude80`) // one may be split, so stay clear of what is shown
	for i := before - surrogatePair; i > start; i-- {
		if last := data[i-1]; last < utf8.RuneSelf && last != '\\' && (data[i] >= utf8.RuneSelf || data[i] == '\\') {
			return i
		}
	}
	return start
}
