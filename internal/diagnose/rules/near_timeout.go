package rules

import (
	"fmt"

	"hookcap/capture"
	"hookcap/internal/phrase"
)

// nearTimeout finds a hook that used most of its time.
func nearTimeout(r *run) *report {
	limit, result := r.limit(), &r.call.Result
	if limit == 0 || result.Status != capture.Exited || result.Interrupted != "" || result.Duration < limit/4*3 || r.definition.Async {
		return nil
	}
	return warning("on a slower day the hook will time out, and its answer be lost",
		fmt.Sprintf("it took %s of its %s", phrase.Duration(result.Duration), limit), longerTimeout(limit))
}
