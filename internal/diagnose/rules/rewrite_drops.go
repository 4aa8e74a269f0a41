package rules

import (
	"slices"
	"strings"
)

// rewriteDrops finds a new input that leaves out fields which the hook does not know of.
func rewriteDrops(r *run) *report {
	dropped := slices.DeleteFunc(slices.Clone(r.verdict.Dropped), func(name string) bool { return r.sourceWith(name) != nil })
	if !r.verdict.InputUpdated || len(dropped) == 0 {
		return nil
	}
	return warning("the tool ran without the "+strings.Join(dropped, " and ")+" that the model gave it", "updatedInput replaces the whole input, and drops what it does not repeat",
		"copy "+r.payload.Fields.Input+", and change only the field that you mean")
}
