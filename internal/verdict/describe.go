package verdict

import (
	"cmp"
	"strings"

	"hookcap/internal/host"
)

// describe puts the decision into words.
func (j *judge) describe() {
	// Captured text need not be UTF-8, which JSON insists on.
	j.Reason, j.Context = strings.ToValidUTF8(j.Reason, "\uFFFD"), strings.ToValidUTF8(j.Context, "\uFFFD")
	j.Outcome = j.outcome()
	if j.cause == "" {
		j.cause = "raised no objection"
		switch {
		case j.InputUpdated:
			j.cause = "gave a new input"
		case j.Context != "":
			j.cause = "added context for the model"
		case j.event.Gate == host.GateNone:
			j.cause = "succeeded"
		}
	}
	j.Summary = j.sentence("the hook " + j.cause)
}

// sentence joins the consequence to its cause.
func (j *judge) sentence(cause string) string {
	consequence, ending := j.consequence(), ""
	if j.TurnEnds {
		ending = ", and the turn ended"
	}
	return strings.ToUpper(consequence[:1]) + consequence[1:] + ending + ": " + cause + "."
}

func (j *judge) consequence() string {
	if j.unsettled {
		return "no result reached the agent"
	}
	subject := j.subject()
	switch j.Effect {
	case Allow:
		if j.InputUpdated {
			return subject + " was approved, with a changed input"
		}
		return subject + " was approved"
	case Ask:
		return "the user was asked about " + subject
	case Defer:
		return subject + " was deferred"
	}
	blocked := j.Effect == Block
	switch gate := j.event.Gate; {
	case gate == host.GateNone, j.TurnEnds && !blocked && gate == host.GatePrompt:
		if j.TurnEnds {
			return "the agent stopped"
		}
		return "the agent went on"
	case gate == host.GateFeedback && blocked:
		return subject + " had already run, and the model was given feedback"
	case gate == host.GateFeedback:
		return subject + " had already run, and its result stood"
	case gate == host.GateStop && blocked:
		return "the agent was kept working"
	case gate == host.GateStop:
		return "the agent stopped"
	case gate == host.GatePermission && blocked:
		return subject + " was denied"
	case gate == host.GatePermission:
		return subject + " was left to the permission dialog"
	case blocked:
		return subject + " was blocked"
	case j.InputUpdated:
		return subject + " went ahead with a changed input"
	case j.Failed:
		return subject + " went ahead unchecked"
	}
	return subject + " went ahead"
}

// subject names what the hook was asked about.
func (j *judge) subject() string {
	switch {
	case j.event.AboutTool():
		return "the " + cmp.Or(clip(host.Field(j.call.Stdin.Data, "tool_name")), "tool") + " call"
	case j.event.Gate == host.GatePrompt:
		return "the prompt"
	}
	return j.event.Step
}

func (j *judge) outcome() string {
	if j.unsettled || j.label != "" && !j.Failed && j.Effect == Proceed {
		return j.label
	}
	decision := j.decisionLabel()
	if !j.Failed {
		return cmp.Or(decision, "ok")
	}
	failure := cmp.Or(j.label, j.Failure.label())
	switch {
	case decision != "":
		return failure + ", " + decision
	case j.event.Gate == host.GateTool:
		return failure + ", the tool RAN"
	case j.event.Gate == host.GatePrompt:
		return failure + ", prompt SENT"
	}
	return failure
}

func (j *judge) decisionLabel() string {
	var labels []string
	switch {
	case j.Effect == Block && j.event.Gate == host.GateFeedback:
		labels = append(labels, "feedback")
	case j.Effect == Block && j.event.Gate == host.GateStop:
		labels = append(labels, "stop blocked")
	case j.Effect == Block && j.event.Gate == host.GatePermission:
		labels = append(labels, "denied")
	case j.Effect == Block:
		labels = append(labels, "blocked")
	case j.Effect == Allow:
		labels = append(labels, "allowed")
	case j.Effect == Ask:
		labels = append(labels, "asked")
	case j.Effect == Defer:
		labels = append(labels, "deferred")
	case j.Context != "" && !j.Failed:
		labels = append(labels, "added context")
	}
	if j.InputUpdated {
		labels = append(labels, "input changed")
	}
	if j.TurnEnds {
		labels = append(labels, "turn ended")
	}
	return strings.Join(labels, ", ")
}

func (f Failure) label() string {
	switch f {
	case Crashed:
		return "hook crashed"
	case Killed:
		return "hook killed"
	case OutputRejected:
		return "output rejected"
	case OutputLost:
		return "output lost"
	}
	return strings.ReplaceAll(string(f), "-", " ")
}
