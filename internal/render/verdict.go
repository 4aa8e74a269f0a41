package render

import (
	"fmt"
	"strings"

	"hookcap/internal/verdict"
)

// Sentence returns a verdict as a sentence, the consequence first, and another for any doubts.
func Sentence(v verdict.Verdict) string {
	switch v.State {
	case verdict.NotRun:
		return "This is a payload that no hook has run on."
	case verdict.Observed:
		return "This is a payload that --observe recorded. `hookcap replay` gives it to your hooks."
	case verdict.Gapped, verdict.Altered:
		return "What the agent did is not known: this call's record is damaged (" + string(v.State) + ")."
	}
	consequence := v.Consequence()
	if v.Failure == verdict.AccidentalBlock {
		consequence += " by accident"
	}
	sentence := strings.ToUpper(consequence[:1]) + consequence[1:] + ": " + causes(v) + "."
	if len(v.Doubts) > 0 {
		sentence += " This assumes that " + strings.Join(doubts(v), ", and that ") + "."
	}
	return sentence
}

func doubts(v verdict.Verdict) []string { return each(v.Doubts, verdict.Doubt.String) }

func causes(v verdict.Verdict) string {
	deed := strings.Join(each(v.Causes, verdict.Cause.String), ", and ")
	if v.Caveat.Act != "" {
		deed += ", " + v.Caveat.String()
	}
	switch {
	case deed != "":
	case v.Hooks > 0:
		return fmt.Sprintf("none of the %d hooks objected", v.Hooks)
	case v.InputUpdated:
		deed = "gave a new input"
	case v.ResultUpdated:
		deed = "gave a new result"
	case v.Context != "":
		deed = "added context for the model"
	case v.Occasion.Gate == verdict.GateNone:
		deed = "succeeded"
	default:
		deed = "raised no objection"
	}
	if v.Hooks > 0 {
		return fmt.Sprintf("one of the %d hooks %s", v.Hooks, deed)
	}
	return "the hook " + deed
}

// A VerdictRow is a verdict in JSON output.
type VerdictRow struct {
	Effect        verdict.Effect    `json:"effect"`
	InputUpdated  bool              `json:"input_updated"`
	ResultUpdated bool              `json:"result_updated,omitzero"`
	TurnEnds      bool              `json:"turn_ends"`
	Summary       string            `json:"summary"`
	Outcome       string            `json:"outcome"`
	Failed        bool              `json:"failed"`
	Failure       verdict.Failure   `json:"failure,omitempty"`
	Reason        string            `json:"reason,omitempty"`
	Context       string            `json:"additional_context,omitempty"`
	ToModel       string            `json:"to_model"`
	ToUser        string            `json:"to_user"`
	Problems      []verdict.Problem `json:"problems,omitempty"`
	Assumes       []string          `json:"assumes,omitempty"`
	Basis         verdict.Basis     `json:"basis"`
}

// NewVerdictRow returns the row of a verdict.
func NewVerdictRow(v verdict.Verdict) *VerdictRow {
	return &VerdictRow{
		v.Effect, v.InputUpdated, v.ResultUpdated, v.TurnEnds, Sentence(v), v.Outcome(), v.Failed(), v.Failure, v.Reason, v.Context, v.ToModel, v.ToUser, v.Problems, doubts(v), v.Basis,
	}
}
