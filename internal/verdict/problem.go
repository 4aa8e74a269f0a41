package verdict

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
	Unsupported      Kind = "unsupported" // well-formed, but this agent refuses it
	BadUpdatedInput  Kind = "bad-updated-input"
)

// Problems with the exit status or the call.
const (
	Exit2Ignored  Kind = "exit-2-ignored"
	MissingReason Kind = "missing-reason"
	IgnoredOutput Kind = "ignored-output" // a decision that the exit status, or async, voided
	UnknownEvent  Kind = "unknown-event"
)
