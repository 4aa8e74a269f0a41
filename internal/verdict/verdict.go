// Package verdict says what an agent did with a hook's result.
//
// A verdict is computed from a recorded call, by the agent's own package, and is
// never stored. It holds values, and its texts can quote captured output, so a
// terminal needs them escaped. The rules are set out in docs/verdicts.md.
package verdict

import "strings"

// A Verdict is what the agent made of one call.
type Verdict struct {
	Effect        Effect
	InputUpdated  bool    // the tool got the hook's new input
	ResultUpdated bool    // the model got the hook's new result, in place of the tool's
	TurnEnds      bool    // the hook cut the agent's turn short
	Failure       Failure // how the hook malfunctioned, if it did; a deliberate block is no failure

	Reason  string // what the hook gave for its decision
	Context string // what it added to the model's context
	Delivery
	// Dropped names the fields of the tool's input that a new input has left out.
	Dropped  []string
	Problems []Problem
	Basis    Basis

	Occasion Occasion
	// Causes is what the hook did to bring this about: a failure, a decision, or both.
	Causes []Cause
	// Caveat qualifies the causes. Its Act is "" if there is none.
	Caveat Cause
	// Doubts lists the assumptions that the effect rests on.
	Doubts []Doubt
	// State is set when the effect and the failure do not say how the call stands.
	State State
	// Hooks is the number of hooks in a combined verdict, and 0 in the verdict on one.
	Hooks int

	// Overrules is set when the answer cancels other hooks' objections.
	Overrules bool
	// Silences is set when the answer keeps what other hooks have said from the model, unless theirs do that too.
	Silences bool
	// BlockKeepsTurn is set when a block cancels a request to end the turn.
	BlockKeepsTurn bool
}

// Failed reports whether the hook malfunctioned.
func (v Verdict) Failed() bool { return v.Failure != "" }

// Objects reports whether the hook stood in the agent's way.
func (v Verdict) Objects() bool { return v.Effect == Block || v.Effect == Ask || v.TurnEnds }

// KeepsTurn reports whether the decision on a tool keeps the turn from being ended.
// After Ask that is up to the user, because a call that is refused lets the turn go on.
func (v Verdict) KeepsTurn() bool { return v.Effect == Ask || v.Effect == Block && v.BlockKeepsTurn }

// ByAccident returns the verdict on a block that a failing program caused, and not the
// hook's own refusal. The agent cannot tell those apart.
func (v Verdict) ByAccident() Verdict {
	v.Failure, v.Causes = AccidentalBlock, []Cause{{Act: exited2ByAccident}}
	return v
}

// An Effect is the decision that a hook brought about.
type Effect string

// The effects.
const (
	Proceed Effect = "proceed" // the hook changed no decision
	Allow   Effect = "allow"
	Ask     Effect = "ask"
	Defer   Effect = "defer"
	Block   Effect = "block"   // the agent acted on an objection
	Unknown Effect = "unknown" // hookcap does not know the agent's rules
)

// A Failure is a way for a hook to malfunction.
type Failure string

// The failures.
const (
	Crashed         Failure = "crashed" // an exit status that the event gives no meaning
	Killed          Failure = "killed"  // by a signal that the agent did not send
	TimedOut        Failure = "timed-out"
	Unfinished      Failure = "unfinished" // no end on record, and no timeout to explain it
	NotStarted      Failure = "not-started"
	OutputRejected  Failure = "output-rejected" // the agent reported an error
	OutputLost      Failure = "output-lost"     // the agent silently missed the hook's answer
	AccidentalBlock Failure = "accidental-block"
)

// An Occasion is what a hook was asked about.
type Occasion struct {
	Event string
	Gate  Gate
	Step  string // with GateStep, what is held up, such as "the compaction"
	Tool  string // on an event about a tool, its name, or "tool" if that is lost
}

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

// A State says how a call stands, in the words of a table's column.
type State string

// The states. After the first six, the agent has not acted on any result.
const (
	NotRun    State = "payload only"
	NotJudged State = "unknown agent"
	Gapped    State = "lines missing"
	Altered   State = "text altered"
	Cancelled State = "cancelled"
	Running   State = "unfinished"

	Observed        State = "observed"
	Async           State = "async"
	AsyncUnfinished State = "async, unfinished"
	AsyncExit2      State = "async, exit 2"
	Exit2Unheeded   State = "exit 2 ignored"
	OutputCut       State = "output cut"
)

func (s State) unsettled() bool {
	return s == NotRun || s == NotJudged || s == Gapped || s == Altered || s == Cancelled || s == Running
}

// A Basis says what a verdict rests on.
type Basis struct {
	Host    string `json:"host"`    // as people write it
	Version string `json:"version"` // the release that the verdict is predicted for, or ""
	// MeasuredOn is the release that the rules were checked against. It is "" when
	// they rest on documentation alone.
	MeasuredOn string `json:"measured_on,omitempty"`
	// Newer is set when Version came after every release that hookcap was checked against.
	Newer bool `json:"newer,omitzero"`
	// NoRules is set for an agent that hookcap does not know.
	NoRules bool `json:"-"`
}

// String returns the basis as a phrase.
func (b Basis) String() string {
	phrase := strings.TrimSpace("predicted for " + b.Host + " " + b.Version)
	switch {
	case b.Host == "":
		return ""
	case b.NoRules:
		return "this hookcap has no rules for " + b.Host
	case b.Newer:
		return phrase + ", which is newer than any release that this hookcap was checked against"
	case b.MeasuredOn == "":
		return phrase + ", from its documentation alone"
	case b.MeasuredOn == b.Version:
		return phrase
	}
	return phrase + ", by rules measured on " + b.MeasuredOn
}
