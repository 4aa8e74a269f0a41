package common

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"hookcap/internal/agent"
	"hookcap/internal/verdict"
)

const (
	gaveMoreToDo verdict.Act = "gave the model more to do"
	gaveBadInput verdict.Act = "gave an input that %s"
)

const harmless = "none needed, unless the agent was meant to read it"

// Specific returns a field of hookSpecificOutput, if the event reads it.
func (j *Judge) Specific(answer Value, name string) Value {
	if _, read := find(j.Event.Specific, name); !read {
		return Value{}
	}
	return answer.Get(Specific).Get(name)
}

// ApplyDecision acts on the decision in an accepted answer.
func (j *Judge) ApplyDecision(answer Value) {
	j.Context = j.Specific(answer, "additionalContext").Str
	legacy, reason := answer.Get("decision").Str, answer.Get("reason").Str
	permission := j.Specific(answer, "permissionDecision").Str
	if permission != "" && j.PermissionWins {
		legacy = ""
	}
	permissionReason := cmp.Or(j.Specific(answer, "permissionDecisionReason").Str, reason)
	dialog := j.Specific(answer, "decision")
	behavior, action := dialog.Get("behavior").Str, j.Specific(answer, "action").Str
	switch {
	case permission == "deny":
		j.Settle(verdict.Block, permissionReason, verdict.Answered.With(`"deny"`))
	case j.Event.OnlyRefuses && permission != "" && permission != "allow":
		j.Settle(verdict.Block, permissionReason, verdict.Answered.With(Quote(permission)))
	case legacy == "block" && j.Event.DecisionBlocks:
		j.Settle(verdict.Block, reason, verdict.Answered.With(`"block"`))
	case j.Event.OnlyRefuses:
		if j.Specific(answer, "updatedInput").Given() {
			j.Settle(verdict.Block, permissionReason, gaveBadInput.With("cannot be applied on "+j.Event.Name))
		}
	case permission != "":
		j.Settle(verdict.Effect(permission), permissionReason, verdict.Answered.With(Quote(permission)))
	case legacy == "approve" && j.Event.Gate == verdict.GateTool:
		j.Settle(verdict.Allow, reason, verdict.Answered.With(`"approve"`))
	case behavior == "deny":
		j.Settle(verdict.Block, dialog.Get("message").Str, verdict.Answered.With(`"deny"`))
		j.TurnEnds = dialog.Get("interrupt").IsTrue()
	case behavior == "allow":
		j.Settle(verdict.Allow, "", verdict.Answered.With(`"allow"`))
	case action == "accept":
		j.Settle(verdict.Allow, reason, verdict.Answered.With(`"accept"`))
	case action != "":
		j.Settle(verdict.Block, reason, verdict.Answered.With(Quote(action)))
	case j.Context != "" && j.Event.ContextBlocks:
		j.Settle(verdict.Block, j.Context, gaveMoreToDo.Cause())
	case legacy == "block":
		j.Report(verdict.Problem{
			Kind: verdict.OtherEventField, Field: "decision", Harmful: true,
			Message: `"decision":"block" is ignored on ` + j.Event.Name, Fix: j.HowToBlock(),
		})
	}
}

// ApplyHalt acts on {"continue":false}.
func (j *Judge) ApplyHalt(answer Value) {
	if !answer.Get("continue").IsFalse() {
		return
	}
	cause := verdict.Answered.With(`"continue":false`)
	reason := answer.Get("stopReason").Str
	switch j.Event.Halt {
	case agent.HaltAfter:
		j.TurnEnds = !j.KeepsTurn()
		if j.Effect == verdict.Proceed {
			j.Settle(verdict.Proceed, reason, cause)
		}
	case agent.HaltInstead:
		j.TurnEnds = true
		j.Settle(verdict.Proceed, reason, cause)
	case agent.HaltLetsStop:
		j.Overrules = true
		j.Settle(verdict.Proceed, reason, cause)
	case agent.HaltBlocks:
		j.Settle(verdict.Block, reason, cause)
	case agent.HaltIgnored:
		if j.Guessed {
			return
		}
		j.Report(verdict.Problem{
			Kind: verdict.OtherEventField, Field: "continue", Harmful: j.Effect != verdict.Block,
			Message: `"continue":false is ignored on ` + j.Event.Name, Fix: j.HowToBlock(),
		})
	}
}

// ApplyInput acts on updatedInput, which replaces the tool's whole input.
func (j *Judge) ApplyInput(answer Value) {
	path, input := Specific+".updatedInput", j.Specific(answer, "updatedInput")
	if !input.Given() {
		path, input = Specific+".decision.updatedInput", j.Specific(answer, "decision").Get("updatedInput")
		if len(input.Map()) == 0 {
			return // with a permission, an empty input means the same one
		}
	}
	if input.Given() && j.Effect != verdict.Block && j.Effect != verdict.Defer {
		j.ReplaceInput(path, input)
	}
}

// ReplaceResult gives the model a new result, which stands in a field of hookSpecificOutput. For a built-in
// tool it must have the shape of the real one. If it does not, the agent silently keeps the real one.
func (j *Judge) ReplaceResult(field string, result Value) {
	tool, builtIn := j.Facts.Tool(j.Payload.Tool())
	was, path := gjson.GetBytes(j.Payload.JSON(), j.Payload.Fields.Response), Specific+"."+field
	p, found := mismatch(Specific+".", agent.Member{Name: field, Type: agent.Object}, result)
	found = found && builtIn && (was.IsObject() || tool.Result != nil)
	for _, m := range tool.Result {
		if !found {
			p, found = mismatch(path+".", m, result.Get(m.Name))
		}
	}
	if found {
		p.Message += ", so the model got the tool's own result"
		p.Fix = fmt.Sprintf("%s replaces the whole result: copy %s, and change the copy", field, j.Payload.Fields.Response)
		j.Report(p)
		return
	}
	j.ResultUpdated = true
	for name := range was.ForEach {
		if builtIn && tool.Result == nil && was.IsObject() && !result.Get(name.Str).Exists() {
			j.Doubt(verdict.ResultFits.With(tool.Name))
		}
	}
}

// ReplaceInput gives the tool a new input, which stands at a path of the answer. One that the tool refuses blocks the call.
func (j *Judge) ReplaceInput(path string, input Value) {
	tool, _ := j.Facts.Tool(j.Payload.Tool())
	for _, m := range tool.Input {
		v := input.Get(m.Name)
		if tool.Unquotes && (m.Type == agent.Bool || m.Type == agent.Number) {
			if unquoted, err := j.Parse(v.Str); err == nil {
				v = unquoted
			}
		}
		if p, found := mismatch(path+".", m, v); found {
			p.Kind = verdict.BadUpdatedInput
			p.Fix = fmt.Sprintf("%s replaces the whole input: copy %s, change the copy, and keep %s as %s",
				path[strings.LastIndex(path, ".")+1:], j.Facts.Fields.Input, m.Name, m.Type)
			j.Report(p)
			j.Fail(verdict.OutputRejected, gaveBadInput.With(tool.Name+" does not take ("+p.Message+")"))
			j.Effect = verdict.Block
			return
		}
	}
	j.InputUpdated = true
	for name := range gjson.GetBytes(j.Payload.Raw, j.Payload.Fields.Input).ForEach {
		if !input.Get(name.Str).Given() && j.Payload.Fields.Input+"."+name.Str != j.Payload.Fields.Description {
			j.Dropped = append(j.Dropped, clip(name.Str))
		}
	}
	if tool.Input == nil {
		return
	}
	input.each(func(name string, _ Value) {
		if !slices.ContainsFunc(tool.Input, func(m agent.Member) bool { return m.Name == name }) {
			j.Report(verdict.Problem{
				Kind: verdict.UnknownField, Field: path + "." + clip(name), Fix: harmless,
				Message: fmt.Sprintf("%s has no input called %s, so it is dropped", tool.Name, Quote(name)),
			})
		}
	})
}

// FailByOutput records what was wrong with stdout, if anything was.
func (j *Judge) FailByOutput(out Stdout) {
	p, found := j.Harm()
	switch {
	case !found:
	case out.Refused():
		j.Fail(verdict.OutputRejected, verdict.AnswerRejected.With(p.Message))
	case j.Effect != verdict.Block:
		j.Fail(verdict.OutputLost, verdict.AnswerLost.With(p.Message))
	}
}
