package agent

import (
	"time"

	"hookcap/internal/verdict"
)

// An Event is a moment at which an agent runs hooks.
type Event struct {
	Name    string
	Timeout time.Duration // for a hook that sets none
	// Subject is the payload's field that matchers test, and Tests what it holds. It is "" if they are ignored.
	Subject string
	Tests   SubjectKind
	// Values lists the known words of a FixedValue, separated by spaces. A later release may have more.
	Values string
	// AtStart is set when the event comes before the agent can have left its first folder.
	AtStart bool
	// GetsEnvFile is set when its hooks are given the agent's EnvFileVar.
	GetsEnvFile bool
	// InSubagent is the name under which a subagent's own settings list the event, if that differs.
	InSubagent string
	// IfToolFails names the event that comes in this one's place when the tool has failed.
	IfToolFails string
	// PresenceCounts is set when the agent acts otherwise as soon as the event has any hook.
	PresenceCounts bool
	// With names the event that this one comes together with, as another spelling or a special case of it.
	With string
	// Tool is the one tool that the event is about, where its payload names none.
	Tool string
	// Variant is set when its payload is not in the agent's usual form.
	Variant *Variant

	Gate verdict.Gate // what a hook's objection achieves
	Step string       // for GateStep: what is held up, such as "the compaction"

	Exit2Blocks    bool // exit 2 is an objection
	DecisionBlocks bool // so is {"decision":"block"}
	ContextBlocks  bool // so is added context
	FailureBlocks  bool // so is every status but 0
	ErrorBlocks    bool // so is every status above 1 that comes with a message
	TimeoutBlocks  bool // so is a timeout
	OnlyRefuses    bool // so is any decision but "allow", and any updated input
	OnFailure      bool // so is any failure of an entry that has the agent's FailClosed field
	// SparesMissingScript is set when an exit 2 that looks like an interpreter's
	// "no such file" is not an objection.
	SparesMissingScript bool

	// Refusal is the JSON with which a hook objects, where exit 2 does not do that, or loses the reason.
	Refusal string

	Halt  Halt  // what {"continue":false} does
	Plain Plain // what becomes of stdout that is not JSON
	// Output lists the top-level fields of a hook's JSON; nil means the agent's.
	Output []Member
	// Specific lists the fields of the object that is particular to the event. It is
	// nil when the event takes no such object.
	Specific []Member

	// Measured is set when the facts were checked against the real client, and do
	// not rest on its documentation alone.
	Measured bool
}

// A Variant replaces those parts of an agent's [Facts] that are not nil.
type Variant struct {
	Fields  *Fields
	Tools   []Tool
	Samples *Samples
}

// A SubjectKind says what the matchers of an event are tested against.
type SubjectKind int

// The kinds of subject.
const (
	GivenName  SubjectKind = iota // a name that users choose, such as a subagent's
	FixedValue                    // one of a few words that the agent chooses
	ToolName
	FileName // the last part of a path
)

// DoesTheWork reports whether the event's hooks do a step in the agent's place, such as making a worktree.
func (e Event) DoesTheWork() bool { return e.FailureBlocks && e.Gate == verdict.GateStep }

// AboutTool reports whether the event concerns one tool call.
func (e Event) AboutTool() bool { return e.Tests == ToolName }

// A Halt is the effect of {"continue":false}.
type Halt int

// The effects of {"continue":false}.
const (
	HaltIgnored  Halt = iota
	HaltAfter         // the turn ends once the step is settled; an objection still counts
	HaltInstead       // the turn ends, and an objection is dropped
	HaltBlocks        // it is an objection
	HaltLetsStop      // the agent stops, as it meant to, and an objection is dropped
)

// Plain is what an agent does with stdout that is not JSON, on exit 0.
type Plain int

// The fates of plain text.
const (
	PlainIgnored Plain = iota
	PlainContext       // it is added to the model's context
	PlainError         // the hook counts as failed
	PlainPath          // all stdout is the path that the agent asked for
	PlainUnread        // stdout is not read at all, JSON or not
)

// A Member is a field of a JSON object that an agent reads.
type Member struct {
	Name     string
	Type     Type
	Required bool
	Values   []string // for a String, the only ones accepted; nil for any
	// When names the value that the object's first member must have for this one to be read.
	When    string
	Members []Member // for an Object, its fields; nil for any
}

// A Type is the JSON type of a Member, in the words of a message.
type Type string

// The types.
const (
	Any     Type = "any value"
	String  Type = "a string"
	Bool    Type = "true or false"
	Number  Type = "a number"
	Object  Type = "an object"
	Objects Type = "an array of objects"
	Strings Type = "an array of strings"
)

// A Tool is one of an agent's built-in tools.
type Tool struct {
	Name    string
	Aliases []string // other names that matchers accept for it
	Input   []Member // the fields of its input; nil when they are not known
	// Result lists the fields that a hook's new result must have, as far as they are known.
	Result []Member
	// Unquotes is set when the tool takes a number or a boolean that is written as a string.
	Unquotes bool
}
