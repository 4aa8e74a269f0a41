package common

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/phrase"
	"hookcap/internal/verdict"
)

// A Dialect says where an agent's reading of a hook's answer differs from another's.
type Dialect struct {
	// Trim removes what the agent's language counts as white space.
	Trim func(string) string
	// PassesForJSON reports whether the agent tries to parse trimmed text that is not empty.
	// It is nil for an agent that tries any text, and rejects none.
	PassesForJSON func(string) bool
	// Top returns the top-level fields that the agent accepts on the judge's event.
	Top func(*Judge) []agent.Member

	LoneSurrogates bool // half of a surrogate pair passes, as in JavaScript
	LogsAreText    bool // lines of JSON that hold no answer count as plain text
	UnknownVoids   bool // a field that the agent does not know voids the answer
	NullIsAbsent   bool // null stands for a field that is left out, a boolean aside
	AnyEventName   bool // hookEventName may be that of another event
	PermissionWins bool // permissionDecision, whatever it says, replaces "decision"
}

// A Judge works out the verdict on one call. It has the steps that agents share, and an agent's package adds its own.
type Judge struct {
	verdict.Verdict
	*Dialect
	Call    *capture.Call
	Facts   *agent.Facts
	Payload agent.Payload
	Event   agent.Event
	// Guessed is set when the agent's table lacks the event, so that nothing can be said to be ignored on it.
	Guessed bool
	// CanFailClosed is set when the call's release reads the agent's FailClosed field. Only an old one does not.
	CanFailClosed bool
}

// NewJudge returns a judge that has found the call's event and decided nothing yet.
func NewJudge(a agent.Agent, dialect *Dialect, call *capture.Call) Judge {
	facts := a.Facts()
	j := Judge{Call: call, Dialect: dialect, Facts: facts, CanFailClosed: facts.FailClosed != "", Payload: a.Payload(call.Stdin.Data)}
	name := agent.EventOf(a, call)
	if name == "" {
		name = j.answeredEvent()
	}
	var known bool
	if j.Event, known = facts.Event(name); !known {
		j.guessEvent()
	}
	j.Effect = verdict.Proceed
	j.Occasion = verdict.Occasion{Event: name, Gate: j.Event.Gate, Step: j.Event.Step}
	if j.Facts = facts.On(name); j.Event.AboutTool() || j.Event.Tool != "" {
		j.Occasion.Tool = cmp.Or(clip(j.Payload.Tool()), "tool")
	}
	j.Basis = verdict.Basis{Host: facts.Title, Version: cmp.Or(call.Context.HostVersion, facts.Version)}
	if j.Event.Measured {
		j.Basis.MeasuredOn = facts.Version
	}
	if j.Basis.Newer = facts.Newer(j.Basis.Version); call.Hook != nil && call.Hook.UnknownFields != "" {
		j.Doubt(verdict.FieldUnknown.With(clip(call.Hook.UnknownFields)))
	}
	return j
}

const namesNoEvent = "stdin names no event"

// answeredEvent returns the event that the hook's answer names, if the agent has it.
func (j *Judge) answeredEvent() string {
	event, known := j.Facts.Event(gjson.GetBytes(j.Call.Stdout.Data, Specific+"."+eventNameKey).String())
	if !known {
		return ""
	}
	j.Report(verdict.Problem{
		Kind: verdict.UnknownEvent, Message: namesNoEvent,
		Fix: "none needed: the verdict assumes " + event.Name + ", which the answer names",
	})
	return event.Name
}

// guessEvent gives an unknown event the two objections that most events take.
func (j *Judge) guessEvent() {
	j.Guessed, j.Event.Gate, j.Event.Step = true, verdict.GateStep, "the step"
	j.Event.Exit2Blocks, j.Event.DecisionBlocks = true, true
	p := verdict.Problem{
		Kind: verdict.UnknownEvent, Message: namesNoEvent,
		Fix: "none needed: the verdict assumes that exit 2 and a JSON block are objections",
	}
	if j.Event.Name != "" {
		p.Message = fmt.Sprintf("%s is not among the events of %s", Quote(j.Event.Name), j.Facts.Checked())
		j.Doubt(verdict.EventUnknown.With(clip(j.Event.Name)))
	}
	j.Report(p)
}

// FailClosed turns a failure into an objection where the hook's entry asks for that.
func (j *Judge) FailClosed() {
	switch {
	case j.Effect == verdict.Block || !j.Event.OnFailure || !j.CanFailClosed:
	case j.Call.Hook == nil && j.Call.Context.HostVersion != "": // a call that was made by hand has no entry
		j.Doubt(verdict.EntryUnknown.With(j.Facts.FailClosed))
	case j.Closed():
		j.Settle(verdict.Block, j.Stderr(), verdict.FailsClosed.With(strings.ReplaceAll(j.Facts.FailClosed, " ", "")))
		j.InputUpdated = false
	}
}

// Closed reports whether the hook's entry makes a failure count as an objection.
func (j *Judge) Closed() bool {
	return j.CanFailClosed && j.Call.Hook != nil && j.Call.Hook.OnFailure == "block"
}

// IgnoreExit2 records an exit 2 on an event that does not take it as an objection.
func (j *Judge) IgnoreExit2() {
	j.Fail(verdict.Crashed, verdict.Exited2InVain.With(j.Event.Name))
	j.State = verdict.Exit2Unheeded
	j.Report(verdict.Problem{Kind: verdict.Exit2Ignored, Harmful: true, Message: "exit 2 does not block on " + j.Event.Name, Fix: j.HowToBlock()})
}

// IsAsync reports whether the hook's entry has the agent go on without waiting for it.
func (j *Judge) IsAsync() bool { return j.Call.Hook != nil && j.Call.Hook.Async }

// What a hook can do in the background.
const (
	ranInBackground verdict.Act = "ran in the background"
	exited2TooLate  verdict.Act = "exited 2 in the background, where that cannot block"
	decidedTooLate  verdict.Act = "ran in the background, so its decision came too late"
)

// InBackground settles a hook that the agent did not wait for, which can decide nothing.
// Stdout is the part of its output that may hold an answer.
func (j *Judge) InBackground(stdout []byte) {
	answer, _ := j.Parse(j.Trim(string(stdout)))
	j.Context = answer.Get(Specific).Get("additionalContext").Str
	switch result := &j.Call.Result; {
	case result.Status == capture.Unfinished || result.Interrupted != "":
		j.Note(verdict.AsyncUnfinished, ranInBackground.Cause())
	case j.Exited(2):
		// With asyncRewake, which a capture does not record, this is how the hook wakes the model.
		j.Note(verdict.AsyncExit2, exited2TooLate.Cause())
		j.Reason = j.Stderr()
	case !j.Exited(0):
		j.FailByStatus()
		if j.Causes[0].InBackground = true; !j.IsAsync() {
			j.FailClosed() // a hook cannot escape its own entry by announcing that it is async
		}
	case answer.Objects():
		j.Fail(verdict.OutputLost, decidedTooLate.Cause())
		j.Report(verdict.Problem{
			Kind: verdict.IgnoredOutput, Harmful: true, Message: "an async hook cannot decide anything",
			Fix: `remove "async" from the hook's entry or from its output`,
		})
	default:
		j.Note(verdict.Async, ranInBackground.Cause())
	}
}

// HowToBlock is the fix for an objection that the event did not take.
func (j *Judge) HowToBlock() string {
	switch {
	case j.Event.Refusal != "":
		return "exit 0 and print " + j.Event.Refusal
	case j.Event.Gate == verdict.GatePermission:
		return fmt.Sprintf(`exit 0 and print {"hookSpecificOutput":{"hookEventName":%q,"decision":{"behavior":"deny","message":"why"}}}`, j.Event.Name)
	case j.Event.Exit2Blocks:
		return "print the reason on stderr and exit 2"
	}
	return j.Event.Name + " hooks cannot block; exit 0, or move the check to an event that can, such as " + j.Facts.Events[0].Name
}

// DetachChild is the fix for a background child that holds the hook's output.
const DetachChild = "start the child with its streams redirected: command >/dev/null 2>&1 &"

// clip shortens captured text to fit in a sentence.
func clip(text string) string {
	const limit = 60
	return phrase.ClipTo(strings.ToValidUTF8(text[:min(len(text), 4*limit+1)], "\uFFFD"), limit)
}

// Quote returns the start of captured text, in quotes.
func Quote(text string) string { return strconv.Quote(clip(text)) }

const unlessOutlasted verdict.Act = "unless the background child that held its output outlasted the timeout"

// NoteHeld warns that the verdict stands only if a background child ended in time,
// which a capture does not show.
func (j *Judge) NoteHeld() {
	if !j.Call.Stdout.Held && !j.Call.Stderr.Held {
		return
	}
	j.Report(verdict.Problem{
		Kind: verdict.HeldOpen, Harmful: j.Effect != verdict.Proceed, Fix: DetachChild,
		Message: j.Facts.Title + " waits while a background child holds the hook's output open, and drops the result at the timeout",
	})
	if j.Effect != verdict.Proceed {
		j.Caveat = unlessOutlasted.Cause()
	}
}
