package codepage

import (
	_ "embed"
	"slices"
	"strings"
)

// A Reproducer is a payload that one page damages in a known way. It is only ever
// data for a hook: nothing runs the commands in it.
type Reproducer struct {
	Name    string // unique, such as "cp932-guard-miss"
	Page    Page
	Kind    Kind // what Analyze finds in Payload
	Payload []byte
}

//go:embed reproducers.txt
var reproducers string

// Reproducers returns at least one payload for each kind of damage that each page
// can do, page by page in the order of [All].
func Reproducers() (all []Reproducer) {
	for _, entry := range strings.Split(reproducers, "\n\n")[1:] {
		heading, payload, _ := strings.Cut(strings.TrimSpace(entry), "\n")
		words := strings.Fields(heading)
		page, _ := Parse(strings.Split(words[0], "-")[0])
		all = append(all, Reproducer{words[0], page, Kind(slices.Index(kindNames[:], words[1])), []byte(payload + "\n")})
	}
	return all
}
