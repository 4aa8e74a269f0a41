package verdict

import (
	"fmt"
	"strings"

	"hookcap/internal/host"
)

// decideStrict judges a finished call for a host that reads stdout only on exit 0.
func (j *judge) decideStrict() {
	switch {
	case j.exited(0):
		j.applyStrictOutput()
	case !j.exited(2):
		j.failByStatus()
	case !j.event.Exit2Blocks:
		j.ignoreExit2()
	case j.stderr() == "":
		j.fail(OutputRejected, "exited 2 with nothing on stderr")
		j.label = "exit 2 ignored"
		j.report(Problem{Kind: MissingReason, Harmful: true, Message: "exit 2 blocks only with a reason on stderr", Fix: j.howToBlock()})
	default:
		j.settle(Block, j.stderr(), "exited 2")
	}
	if !j.exited(0) && j.Effect != Block && len(j.call.Stdout.Data) > 0 {
		if answer, _ := parse(j.trim(string(j.call.Stdout.Data)), j.host.Dialect); answer.objects() {
			j.report(Problem{
				Kind: IgnoredOutput, Harmful: true, Fix: "exit 0 after printing the JSON",
				Message: j.host.Title + " reads the decision on stdout only after exit 0",
			})
		}
	}
	if j.call.Stdout.Held || j.call.Stderr.Held {
		j.noteHeld()
	}
}

// noteHeld warns that the verdict stands only if a background child ended in time,
// which a capture does not show.
func (j *judge) noteHeld() {
	j.report(Problem{
		Kind: HeldOpen, Harmful: j.Effect != Proceed, Fix: detachChild,
		Message: j.host.Title + " waits while a background child holds the hook's output open, and drops the result at the timeout",
	})
	if j.Effect != Proceed {
		j.cause += ", unless the background child that held its output outlasted the timeout"
	}
}

func (j *judge) applyStrictOutput() {
	out := j.readStdout()
	switch {
	case out.form == plain && j.event.Plain == host.PlainContext:
		j.Context = out.text
	case out.form == plain && j.event.Plain == host.PlainError:
		out.form = rejected
		if _, explained := j.harm(); !explained {
			j.report(Problem{Kind: PlainText, Harmful: true, Message: j.event.Name + " takes only JSON on stdout, not " + quote(out.text), Fix: "send the text to stderr"})
		}
	case out.form != accepted:
	case out.answer.get("continue").isFalse() && j.event.Halt != host.HaltIgnored:
		j.Context = j.specific(out.answer, "additionalContext").Str
		j.applyHalt(out.answer)
	default:
		if p, found := j.refusal(out.answer); found {
			p.Harmful = true
			j.report(p)
			out.form = rejected
			break
		}
		j.applyDecision(out.answer)
		j.applyInput(out.answer)
		j.applyHalt(out.answer)
	}
	j.failByOutput(out)
}

// refusal finds what makes a strict host drop an answer whose shape is sound.
func (j *judge) refusal(answer value) (p Problem, found bool) {
	for _, path := range j.event.Unsupported {
		// Each of these is harmless at its default.
		if v := answer.at(path); v.given() && (!v.IsBool() || v.isTrue() != (path == "continue")) {
			return j.unsupported(path, v, "remove it"), true
		}
	}
	const decisionPath, reasonPath = specificKey + ".permissionDecision", specificKey + ".permissionDecisionReason"
	decision, reason, input := answer.at(decisionPath), answer.at(reasonPath), answer.at(specificKey+".updatedInput")
	legacy, legacyReason := answer.get("decision"), answer.get("reason")
	switch {
	case input.given() && decision.Str != "allow":
		return j.unsupported(specificKey+".updatedInput", input, `give "permissionDecision":"allow" with it`), true
	case decision.Str == "ask":
		return j.unsupported(decisionPath, decision, `answer "deny" with a reason, or print nothing`), true
	case decision.Str == "allow" && !input.given():
		return j.unsupported(decisionPath, decision, `print nothing; "allow" is only for use with updatedInput`), true
	case decision.Str == "deny":
		return missingReason(reasonPath), strings.TrimSpace(reason.Str) == ""
	case decision.given():
		return p, false
	case reason.given():
		return j.unsupported(reasonPath, reason, "give permissionDecision with it"), true
	case legacy.Str == "approve":
		return j.unsupported("decision", legacy, "print nothing"), true
	case legacy.Str == "block":
		return missingReason("reason"), strings.TrimSpace(legacyReason.Str) == ""
	case legacyReason.given() && j.event.AboutTool():
		return j.unsupported("reason", legacyReason, `give "decision":"block" with it`), true
	}
	return p, false
}

func (j *judge) unsupported(path string, v value, fix string) Problem {
	message := fmt.Sprintf("%s does not support %s: %s here", j.host.Title, path, clip(v.Raw))
	return Problem{Kind: Unsupported, Field: path, Message: message, Fix: fix}
}

func missingReason(path string) Problem {
	return Problem{Kind: MissingReason, Field: path, Message: "a block needs a " + path + " that is not blank", Fix: "say why in " + path}
}
