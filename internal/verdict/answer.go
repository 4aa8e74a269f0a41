package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"hookcap/internal/host"
)

// specific returns a field of hookSpecificOutput, if the event reads it.
func (j *judge) specific(answer value, name string) value {
	if _, read := find(j.event.Specific, name); !read {
		return value{}
	}
	return answer.get(specificKey).get(name)
}

// applyDecision acts on the decision in an accepted answer.
func (j *judge) applyDecision(answer value) {
	j.Context = j.specific(answer, "additionalContext").Str
	legacy, reason := answer.get("decision").Str, answer.get("reason").Str
	permission := j.specific(answer, "permissionDecision").Str
	if permission != "" && j.host.Dialect == host.Strict {
		legacy = ""
	}
	permissionReason := cmp.Or(j.specific(answer, "permissionDecisionReason").Str, reason)
	dialog := j.specific(answer, "decision")
	behavior, action := dialog.get("behavior").Str, j.specific(answer, "action").Str
	switch {
	case permission == "deny":
		j.settle(Block, permissionReason, `answered "deny"`)
	case legacy == "block" && j.event.DecisionBlocks:
		j.settle(Block, reason, `answered "block"`)
	case permission != "":
		j.settle(Effect(permission), permissionReason, "answered "+quote(permission))
	case legacy == "approve" && j.event.Gate == host.GateTool:
		j.settle(Allow, reason, `answered "approve"`)
	case behavior == "deny":
		j.settle(Block, dialog.get("message").Str, `answered "deny"`)
		j.TurnEnds = dialog.get("interrupt").isTrue()
	case behavior == "allow":
		j.settle(Allow, "", `answered "allow"`)
	case action == "accept":
		j.settle(Allow, reason, `answered "accept"`)
	case action != "":
		j.settle(Block, reason, "answered "+quote(action))
	case j.Context != "" && j.event.ContextBlocks:
		j.settle(Block, j.Context, "gave the model more to do")
	case legacy == "block":
		j.report(Problem{
			Kind: OtherEventField, Field: "decision", Harmful: true,
			Message: `"decision":"block" is ignored on ` + j.event.Name, Fix: j.howToBlock(),
		})
	}
}

// applyHalt acts on {"continue":false}.
func (j *judge) applyHalt(answer value) {
	if !answer.get("continue").isFalse() {
		return
	}
	const cause = `answered "continue":false`
	reason := answer.get("stopReason").Str
	switch j.event.Halt {
	case host.HaltAfter:
		j.TurnEnds = !j.cancelsHalt()
		if j.Effect == Proceed {
			j.settle(Proceed, reason, cause)
		}
	case host.HaltInstead:
		j.TurnEnds = true
		j.settle(Proceed, reason, cause)
	case host.HaltLetsStop:
		j.overrules = true
		j.settle(Proceed, reason, cause)
	case host.HaltBlocks:
		j.settle(Block, reason, cause)
	case host.HaltIgnored:
		if j.guessed {
			return
		}
		j.report(Problem{
			Kind: OtherEventField, Field: "continue", Harmful: j.Effect != Block,
			Message: `"continue":false is ignored on ` + j.event.Name, Fix: j.howToBlock(),
		})
	}
}

// cancelsHalt reports whether the decision keeps {"continue":false} from ending the
// turn. After "ask" that is up to the user: a call that is refused lets the turn go on.
func (j *judge) cancelsHalt() bool { return j.Effect == Ask || j.Effect == Block && j.early() }

// applyInput acts on updatedInput, which replaces the tool's whole input.
func (j *judge) applyInput(answer value) {
	path, input := specificKey+".updatedInput", j.specific(answer, "updatedInput")
	if !input.given() {
		path, input = specificKey+".decision.updatedInput", j.specific(answer, "decision").get("updatedInput")
		if len(input.Map()) == 0 {
			return // with a permission, an empty input means the same one
		}
	}
	if !input.given() || j.Effect == Block || j.Effect == Defer {
		return
	}
	tool, _ := j.host.Tool(host.Field(j.call.Stdin.Data, "tool_name"))
	for _, m := range tool.Input {
		v := input.get(m.Name)
		if tool.Unquotes && (m.Type == host.Bool || m.Type == host.Number) {
			if unquoted, err := parse(v.Str, j.host.Dialect); err == nil {
				v = unquoted
			}
		}
		if p, found := mismatch(path+".", m, v); found {
			p.Kind = BadUpdatedInput
			p.Fix = fmt.Sprintf("updatedInput replaces the whole input: copy tool_input, change the copy, and keep %s as %s", m.Name, m.Type)
			j.report(p)
			j.fail(OutputRejected, "gave an input that "+tool.Name+" does not take ("+p.Message+")")
			j.Effect = Block
			return
		}
	}
	j.InputUpdated = true
	if tool.Input == nil {
		return
	}
	input.each(func(name string, _ value) {
		if !slices.ContainsFunc(tool.Input, func(m host.Member) bool { return m.Name == name }) {
			j.report(Problem{
				Kind: UnknownField, Field: path + "." + clip(name), Fix: "remove it",
				Message: fmt.Sprintf("%s has no input called %s, so it is dropped", tool.Name, quote(name)),
			})
		}
	})
}

// failByOutput records what was wrong with stdout, if anything was.
func (j *judge) failByOutput(out output) {
	p, found := j.harm()
	switch {
	case !found:
	case out.refused():
		j.fail(OutputRejected, "gave an answer that was rejected ("+p.Message+")")
	case j.Effect != Block:
		j.fail(OutputLost, "gave an answer that was lost ("+p.Message+")")
	}
}
