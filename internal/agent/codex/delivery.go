package codex

import (
	"hookcap/internal/agent/common"
	"hookcap/internal/verdict"
)

// contextLimit is the default of an entry's additionalContextLimit, at four bytes a token.
// Of longer context the model gets the start, the end, and the name of a file with all of it.
const contextLimit = 4 * int(defaultContextLimit)

// deliver works out who reads the text of a hook that ran to its end.
func (j *judge) deliver(out common.Stdout) {
	said := j.Said(out)
	if text := j.Context; len(text) > contextLimit {
		const kept = contextLimit * 49 / 100
		j.TellModel(text[:kept], text[len(text)-kept:])
		j.Limit = contextLimit
	} else {
		j.TellModel(text)
	}
	j.TellUser(said.Message)
	if j.Effect == verdict.Block || j.TurnEnds || j.Overrules {
		j.TellUser(j.Reason)
	}
	if j.Effect == verdict.Block && j.Event.Gate != verdict.GatePrompt {
		j.TellModel(j.Reason)
	}
	j.NoteUnheard(said)
}
