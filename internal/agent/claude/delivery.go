package claude

import (
	"strings"
	"unicode/utf16"

	"hookcap/internal/agent"
	"hookcap/internal/agent/common"
	"hookcap/internal/verdict"
)

// Context of more than contextLimit characters is saved to a file, and the model gets its start and the file's name.
const (
	contextLimit   = 10_000
	contextPreview = 2_000
)

// lastWithoutMessage is the last release known to leave out systemMessage when a prompt is blocked.
const lastWithoutMessage = "2.1.328"

// deliver works out who reads the text of a hook that ran to its end.
func (j *judge) deliver(out common.Stdout) {
	said, gate := j.Said(out), j.Event.Gate
	if context := utf16.Encode([]rune(j.Context)); len(context) > contextLimit { // as JavaScript counts
		j.ToModel, j.Limit = string(utf16.Decode(context[:contextPreview])), contextLimit
	} else {
		j.TellModel(j.Context)
	}
	switch blocked := j.Effect == verdict.Block; {
	case blocked && gate == verdict.GatePrompt:
		j.TellModel(said.Stop) // with the next prompt
		if agent.Older(lastWithoutMessage, j.Basis.Version) {
			j.TellUser(said.Message)
		}
		j.TellUser(j.Reason)
	case j.TurnEnds:
		j.TellUser(said.Message, said.Stop)
	case blocked && gate == verdict.GateStop && j.Reason == j.Context:
		j.TellUser(said.Message, j.Reason)
	case blocked && (gate == verdict.GateTool || gate == verdict.GatePermission):
		j.TellModel(j.Reason)
		j.TellUser(said.Message)
	case blocked:
		j.TellModel(j.Reason)
		j.TellUser(said.Message, j.Reason)
	case j.Effect == verdict.Ask:
		j.TellUser(said.Message, j.Reason)
	case !j.Exited(0) && out.Form != common.Accepted && gate == verdict.GateStop:
		j.TellUser(said.Stderr)
	case !j.Exited(0) && out.Form != common.Accepted:
		first, _, _ := strings.Cut(said.Stderr, "\n")
		j.TellUser(first)
	default:
		j.TellUser(said.Message)
	}
	j.NoteUnheard(said)
}

// deliverLate is for a hook that was not waited for, even whose message for the user goes to the model.
func (j *judge) deliverLate(stdout []byte) {
	text := j.Trim(string(stdout))
	answer, err := j.Parse(text)
	j.TellModel(j.Context, answer.Get("systemMessage").Str, j.Reason)
	if j.Late = j.ToModel != ""; err != nil {
		j.NoteUnheard(common.Said{Plain: text})
	}
}
