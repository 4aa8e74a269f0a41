// Package verdict predicts what an agent did with a hook's result.
//
// A verdict is computed from a recorded call and the host's table of facts, and
// is never stored. Its texts can quote captured output, so a terminal needs them
// escaped. The rules are set out in docs/verdicts.md.
package verdict

import (
	"hookcap/capture"
	"hookcap/internal/host"
)

// A Verdict is what the agent made of one call.
type Verdict struct {
	Effect       Effect `json:"effect"`
	InputUpdated bool   `json:"input_updated"` // the tool got the hook's updatedInput
	TurnEnds     bool   `json:"turn_ends"`     // the hook cut the agent's turn short
	Summary      string `json:"summary"`       // one sentence, the consequence first
	Outcome      string `json:"outcome"`       // a few words for a table's column

	// Failed reports that the hook malfunctioned, and Failure how. A deliberate
	// block is not a failure.
	Failed  bool    `json:"failed"`
	Failure Failure `json:"failure,omitempty"`

	Reason   string    `json:"reason,omitempty"`             // what the hook gave for its decision
	Context  string    `json:"additional_context,omitempty"` // what it added to the model's context
	Problems []Problem `json:"problems,omitempty"`
	Basis    Basis     `json:"basis"`
}

// An Effect is the decision that a hook brought about.
type Effect string

// The effects.
const (
	Proceed Effect = "proceed" // the hook changed no decision
	Allow   Effect = "allow"
	Ask     Effect = "ask"
	Defer   Effect = "defer"
	Block   Effect = "block" // the agent acted on an objection
)

// A Failure is a way for a hook to malfunction.
type Failure string

// The failures.
const (
	Crashed        Failure = "crashed" // an exit status that the event gives no meaning
	Killed         Failure = "killed"  // by a signal that the agent did not send
	TimedOut       Failure = "timed-out"
	Unfinished     Failure = "unfinished" // no end on record, and no timeout to explain it
	NotStarted     Failure = "not-started"
	OutputRejected Failure = "output-rejected" // the agent reported an error
	OutputLost     Failure = "output-lost"     // the agent silently missed the hook's answer
)

// A Basis says what a verdict rests on.
type Basis struct {
	Host    string `json:"host"`    // as people write it
	Version string `json:"version"` // the release that the verdict is predicted for
	// MeasuredOn is the release that the rules were checked against. It is "" when
	// they rest on documentation alone.
	MeasuredOn string `json:"measured_on,omitempty"`
}

// String returns the basis as a phrase.
func (b Basis) String() string {
	phrase := "predicted for " + b.Host + " " + b.Version
	switch b.MeasuredOn {
	case "":
		return phrase + ", from its documentation alone"
	case b.Version:
		return phrase
	}
	return phrase + ", by rules measured on " + b.MeasuredOn
}

// Of returns the verdict on a call.
func Of(call *capture.Call) Verdict {
	j := newJudge(call)
	j.decide()
	j.describe()
	return j.Verdict
}

// A judge works out one verdict.
type judge struct {
	Verdict

	call  *capture.Call
	host  *host.Host
	event host.Event
	// guessed is set when the host's table lacks the event, so that nothing can be said to be ignored on it.
	guessed bool

	// cause says what the hook did, to follow "the hook".
	cause string
	// label replaces the Outcome that the effect and the failure would give.
	label string
	// unsettled is set when the agent did not, or did not yet, act on the result.
	unsettled bool
	// overrules is set when the answer cancels other hooks' objections.
	overrules bool
}

func newJudge(call *capture.Call) judge {
	j := judge{call: call, host: host.NamedOrDefault(call.Host)}
	name := host.Field(call.Stdin.Data, "hook_event_name")
	if name == "" && call.Hook != nil {
		name = call.Hook.Event
	}
	if name == "" {
		name = j.answeredEvent()
	}
	var known bool
	if j.event, known = j.host.Event(name); !known {
		j.guessed = true
		// Most events that a hook can object to take these two.
		j.event.Gate, j.event.Step = host.GateStep, "the step"
		j.event.Exit2Blocks, j.event.DecisionBlocks = true, true
		j.report(unknownEvent(j.host, name))
	}
	j.Effect = Proceed
	j.Basis = Basis{Host: j.host.Title, Version: call.Context.HostVersion}
	if j.Basis.Version == "" {
		j.Basis.Version = j.host.Version
	}
	if j.event.Measured {
		j.Basis.MeasuredOn = j.host.Version
	}
	return j
}

// answeredEvent returns the event that the hook's answer names, if the host has it.
func (j *judge) answeredEvent() string {
	event, known := j.host.Event(host.Field(j.call.Stdout.Data, specificKey+"."+eventNameKey))
	if !known {
		return ""
	}
	p := unknownEvent(j.host, "")
	p.Fix = "none needed: the verdict assumes " + event.Name + ", which the answer names"
	j.report(p)
	return event.Name
}

func (j *judge) decide() {
	switch {
	case j.inBackground():
		j.background()
	case j.cutShort():
	case j.host.Dialect == host.Strict:
		j.decideStrict()
	default:
		j.decideLenient()
	}
	if source := j.event.ExemptSource; j.Effect == Block && source != "" && host.Field(j.call.Stdin.Data, "source") == source {
		j.Effect = Proceed
		j.cause += ", which has no effect on " + source
	}
}

// fail records a malfunction. The first one stands.
func (j *judge) fail(failure Failure, cause string) {
	if !j.Failed {
		j.Failed, j.Failure, j.cause = true, failure, cause
	}
}

// settle records a decision, and how the hook expressed it.
func (j *judge) settle(effect Effect, reason, cause string) {
	j.Effect, j.Reason = effect, reason
	if j.Failed {
		cause = j.cause + ", and " + cause
	}
	j.cause = cause
}
