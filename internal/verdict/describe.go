package verdict

import (
	"cmp"
	"strings"
)

// The phrases that name a verdict's parts. Output is made of them in package render.

// Consequence says what the agent did, as a clause such as "the Bash call was blocked".
func (v Verdict) Consequence() string {
	if v.TurnEnds {
		return v.fate() + ", and the turn ended"
	}
	return v.fate()
}

func (v Verdict) fate() string {
	subject, gate, blocked := v.Occasion.subject(), v.Occasion.Gate, v.Effect == Block
	switch {
	case v.Effect == Unknown:
		return "what the agent did is not known"
	case v.State.unsettled():
		return "no result reached the agent"
	case v.Effect == Allow && v.InputUpdated:
		return subject + " was approved, with a changed input"
	case v.Effect == Allow:
		return subject + " was approved"
	case v.Effect == Ask:
		return "the user was asked about " + subject
	case v.Effect == Defer:
		return subject + " was deferred"
	case gate == GateStop && blocked:
		return "the agent was kept working"
	case gate == GateStop, v.TurnEnds && (gate == GateNone || gate == GatePrompt && !blocked):
		return "the agent stopped"
	case gate == GateNone:
		return "the agent went on"
	case v.ResultUpdated && blocked:
		return subject + " had already run, and the model was given another result and feedback"
	case v.ResultUpdated:
		return subject + " had already run, and the model was given another result"
	case gate == GateFeedback && blocked:
		return subject + " had already run, and the model was given feedback"
	case gate == GateFeedback:
		return subject + " had already run, and its result stood"
	case gate == GatePermission && blocked:
		return subject + " was denied"
	case gate == GatePermission:
		return subject + " was left to the permission dialog"
	case blocked:
		return subject + " was blocked"
	case v.InputUpdated:
		return subject + " went ahead with a changed input"
	case v.Failed():
		return subject + " went ahead unchecked"
	}
	return subject + " went ahead"
}

func (o Occasion) subject() string {
	switch {
	case o.Tool != "":
		return "the " + o.Tool + " call"
	case o.Gate == GatePrompt:
		return "the prompt"
	}
	return o.Step
}

// Outcome names the verdict in a few words, such as "hook crashed, the tool RAN".
func (v Verdict) Outcome() string {
	if len(v.Doubts) > 0 {
		return v.outcome() + " (assumed)"
	}
	return v.outcome()
}

func (v Verdict) outcome() string {
	decision := v.decision()
	switch {
	case v.State.unsettled(), v.State != "" && !v.Failed() && v.Effect == Proceed:
		return string(v.State)
	case !v.Failed():
		return cmp.Or(decision, "ok")
	case v.Failure == AccidentalBlock:
		return decision + " by accident"
	}
	failure := cmp.Or(string(v.State), v.Failure.label())
	switch {
	case decision != "":
		return failure + ", " + decision
	case v.Occasion.Gate == GateTool:
		return failure + ", the tool RAN"
	case v.Occasion.Gate == GatePrompt:
		return failure + ", prompt SENT"
	}
	return failure
}

func (v Verdict) decision() string {
	var labels []string
	switch gate := v.Occasion.Gate; {
	case v.Effect == Block && gate == GateFeedback:
		labels = append(labels, "feedback")
	case v.Effect == Block && gate == GateStop:
		labels = append(labels, "stop blocked")
	case v.Effect == Block && gate == GatePermission:
		labels = append(labels, "denied")
	case v.Effect == Defer:
		labels = append(labels, "deferred")
	case v.Effect != Proceed:
		labels = append(labels, string(v.Effect)+"ed")
	case v.Context != "" && !v.Failed():
		labels = append(labels, "added context")
	}
	if v.InputUpdated {
		labels = append(labels, "input changed")
	}
	if v.ResultUpdated {
		labels = append(labels, "result changed")
	}
	if v.TurnEnds {
		labels = append(labels, "turn ended")
	}
	return strings.Join(labels, ", ")
}

func (f Failure) label() string {
	if f == Crashed || f == Killed {
		return "hook " + string(f)
	}
	return strings.ReplaceAll(string(f), "-", " ")
}
