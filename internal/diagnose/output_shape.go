package diagnose

import "hookcap/internal/verdict"

// outputShape finds JSON answers with a field that is missing, misplaced or of the wrong type.
type outputShape struct{}

func (outputShape) checkCall(r *run) []Finding {
	var found []Finding
	for _, p := range r.verdict.Problems {
		switch p.Kind {
		case verdict.MissingEventName, verdict.WrongEventName, verdict.MissingField, verdict.MisplacedField,
			verdict.OtherEventField, verdict.UnknownField, verdict.DuplicateField, verdict.WrongType,
			verdict.WrongValue, verdict.Unsupported, verdict.BadUpdatedInput, verdict.IgnoredOutput:
			found = append(found, r.fromProblem(p))
		case verdict.MissingReason:
			if p.Field != "" { // the other kind is about exit 2
				found = append(found, r.fromProblem(p))
			}
		}
	}
	return found
}
