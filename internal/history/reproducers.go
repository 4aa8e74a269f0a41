package history

import (
	"time"

	"hookcap/capture"
	"hookcap/internal/codepage"
)

// Reproducers returns the built-in payloads that a page damages, or all of them
// for the zero Page. Each carries its page as if it had been captured under it.
func Reproducers(page codepage.Page) *Source {
	s := &Source{Path: "the reproducers", Warn: func(string) {}}
	for _, r := range codepage.Reproducers() {
		if page == (codepage.Page{}) || page == r.Page {
			c := FromPayload(r.Name, r.Payload)
			c.Time, c.Context.CodePage = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC), r.Page.Number
			// As on Windows.
			c.Stdin.Kind, c.Stdout.Kind, c.Stderr.Kind = capture.Pipe, capture.Pipe, capture.Pipe
			s.payloads = append(s.payloads, c)
		}
	}
	return s
}
