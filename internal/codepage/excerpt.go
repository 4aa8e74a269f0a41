package codepage

import (
	"strings"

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
	for i := quote + 1; i < len(data); {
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
