package rules

import (
	"bytes"

	"hookcap/internal/lazy"
	"hookcap/internal/verdict"
)

const jsonRefusal lazy.Pattern = `(?m)^\{(?s:.*)"(?:permissionDecision|decision|behavior)"\s*:\s*"(?:deny|block)"`

// outputShape finds JSON answers on the wrong stream, or with a field that is missing, misplaced or of the wrong type.
func outputShape(r *run) (found *report) {
	if r.event.Name == "" { // the right shape depends on the event, which this capture has lost
		return nil
	}
	if r.exited(0) && r.verdict.Effect == verdict.Proceed && r.event.Gate != verdict.GateNone && len(bytes.TrimSpace(r.call.Stdout.Data)) == 0 && jsonRefusal.In(r.stderr) {
		found = r.fault("the hook wrote its JSON decision to stderr, and the agent reads it only from stdout",
			"print the JSON to stdout, or exit 2 with the reason on stderr", said(jsonRefusal.Regexp().FindString(r.stderr))).about("stderr")

	}
	for _, p := range r.verdict.Problems {
		switch p.Kind {
		case verdict.MissingEventName, verdict.WrongEventName, verdict.MissingField, verdict.MisplacedField,
			verdict.OtherEventField, verdict.UnknownField, verdict.DuplicateField, verdict.WrongType,
			verdict.WrongValue, verdict.Unsupported, verdict.BadUpdatedInput, verdict.IgnoredOutput:
			found = found.and(r.fromProblem(p))
		case verdict.MissingReason:
			if p.Field != "" { // the other kind is about exit 2
				found = found.and(r.fromProblem(p))
			}
		}
	}
	return found
}
