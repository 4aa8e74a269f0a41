package host

import "time"

// An Event is a moment at which a host runs hooks.
type Event struct {
	Name    string
	Subject string        // the payload field that matchers test; "" if they are ignored
	Timeout time.Duration // for a hook that sets none

	// NarrowLists is set when a matcher with a comma, hyphen or space is a regular
	// expression here, though it is a list of names on the host's other events.
	NarrowLists bool

	Gate Gate   // what a hook's objection achieves
	Step string // for GateStep: what is held up, such as "the compaction"

	Exit2Blocks    bool // exit 2 is an objection
	DecisionBlocks bool // so is {"decision":"block"}
	ContextBlocks  bool // so is additionalContext
	FailureBlocks  bool // so is every status but 0
	TimeoutBlocks  bool // so is a timeout
	HeldBlocks     bool // so is an answer that is refused because a background child holds stdout
	// MisnamedBlocks is set when exit 2 blocks even with another event's hookEventName on stdout.
	MisnamedBlocks bool
	OnFailure      bool // "onFailure":"block" makes a failure an objection
	// SparesMissingScript is set when an exit 2 that looks like an interpreter's
	// "no such file" is not an objection.
	SparesMissingScript bool
	// ExemptSource is a value of the payload's source for which objections are ignored.
	ExemptSource string

	Halt  Halt  // what {"continue":false} does
	Plain Plain // what becomes of stdout that is not JSON

	// Output lists the top-level fields of a hook's JSON; nil means the host's.
	Output []Member
	// Specific lists the fields of hookSpecificOutput besides hookEventName. It is
	// nil when the event takes no such object.
	Specific []Member
	// Unsupported names the fields that are known but void the output when set.
	Unsupported []string

	// Measured is set when the facts were checked against the real client, and do
	// not rest on its documentation alone.
	Measured bool
}

// AboutTool reports whether the event concerns one tool call.
func (e Event) AboutTool() bool { return e.Subject == "tool_name" }

// A Gate is what a hook can hold up at an event.
type Gate int

// The gates.
const (
	GateNone       Gate = iota // the hook only observes
	GateTool                   // the tool does not run
	GatePermission             // permission is denied without asking the user
	GateFeedback               // the tool has run; the model hears the objection
	GatePrompt                 // the prompt is not sent
	GateStop                   // the agent keeps working
	GateStep                   // the event's Step does not happen
)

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

// Plain is what a host does with stdout that is not JSON, on exit 0.
type Plain int

// The fates of plain text.
const (
	PlainIgnored Plain = iota
	PlainContext       // it is added to the model's context
	PlainError         // the hook counts as failed
	PlainPath          // all stdout is the path that the host asked for
	PlainUnread        // stdout is not read at all, JSON or not
)

// A Member is a field of a JSON object that a host reads.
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
