package verdict

import (
	"fmt"
	"strings"

	"hookcap/internal/host"
)

// A Problem is a mistake in a hook's answer.
type Problem struct {
	Kind    Kind   `json:"kind"`
	Field   string `json:"field,omitempty"` // a dotted path in the hook's JSON
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Harmful reports that the mistake cost the answer or a part of it. The other
	// problems are only worth a note.
	Harmful bool `json:"harmful"`
}

// A Kind is a class of problem.
type Kind string

// Problems with stdout as a whole.
const (
	NoiseBefore  Kind = "noise-before-json"
	NoiseAfter   Kind = "noise-after-json"
	TwoDocuments Kind = "two-documents"
	InvalidJSON  Kind = "invalid-json"
	NotObject    Kind = "not-an-object" // an answer inside an array or a string
	PlainText    Kind = "plain-text"    // where the event takes only JSON
	NoPath       Kind = "no-path"       // where the event takes only a path
	BOM          Kind = "bom"
	UTF16        Kind = "utf-16"
	InvalidUTF8  Kind = "invalid-utf-8"
	HeldOpen     Kind = "held-open" // by a background child
	Truncated    Kind = "truncated" // in the capture, so the verdict is uncertain
)

// Problems with a field.
const (
	MissingEventName Kind = "missing-event-name"
	WrongEventName   Kind = "wrong-event-name"
	MissingField     Kind = "missing-field"
	MisplacedField   Kind = "misplaced-field" // it belongs elsewhere, or is spelt otherwise
	OtherEventField  Kind = "other-event-field"
	UnknownField     Kind = "unknown-field"
	DuplicateField   Kind = "duplicate-field"
	WrongType        Kind = "wrong-type"
	WrongValue       Kind = "wrong-value"
	Unsupported      Kind = "unsupported" // well-formed, but this host refuses it
	BadUpdatedInput  Kind = "bad-updated-input"
)

// Problems with the exit status or the call.
const (
	Exit2Ignored  Kind = "exit-2-ignored"
	MissingReason Kind = "missing-reason"
	IgnoredOutput Kind = "ignored-output" // a decision that the exit status, or async, voided
	UnknownEvent  Kind = "unknown-event"
)

// maxNotes bounds the harmless problems of one call, and the harmful ones apart.
const maxNotes = 16

func (j *judge) report(p Problem) {
	alike := 0
	for _, earlier := range j.Problems {
		if earlier.Harmful == p.Harmful {
			alike++
		}
	}
	if alike < maxNotes {
		j.Problems = append(j.Problems, p)
	}
}

// harm returns the first harmful problem.
func (j *judge) harm() (Problem, bool) {
	for _, p := range j.Problems {
		if p.Harmful {
			return p, true
		}
	}
	return Problem{}, false
}

func unknownEvent(h *host.Host, name string) Problem {
	p := Problem{Kind: UnknownEvent, Fix: "none needed: the verdict assumes that exit 2 and a JSON block are objections"}
	if name == "" {
		p.Message = "stdin names no event"
	} else {
		p.Message = fmt.Sprintf("%s is not among the events of %s %s", quote(name), h.Title, h.Version)
	}
	return p
}

// howToBlock is the fix for an objection that the event did not take.
func (j *judge) howToBlock() string {
	switch {
	case j.event.Gate == host.GatePermission:
		return fmt.Sprintf(`exit 0 and print {"hookSpecificOutput":{"hookEventName":%q,"decision":{"behavior":"deny","message":"why"}}}`, j.event.Name)
	case j.event.Exit2Blocks:
		return "print the reason on stderr and exit 2"
	}
	return j.event.Name + " hooks cannot block; exit 0, or move the check to an event that can, such as PreToolUse"
}

// clip shortens captured text to fit in a sentence.
func clip(text string) string {
	const limit = 60
	text = strings.ToValidUTF8(text[:min(len(text), 4*limit+1)], "\uFFFD")
	count := 0
	for i := range text {
		if count++; count > limit {
			return text[:i] + "..."
		}
	}
	return text
}

func quote(text string) string { return fmt.Sprintf("%q", clip(text)) }

// oneOf joins names as alternatives.
func oneOf(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}
