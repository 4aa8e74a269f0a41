package diagnose

import (
	"fmt"

	"hookcap/capture"
	"hookcap/internal/phrase"
)

// nearTimeout finds a hook that used most of its time.
type nearTimeout struct{}

func (nearTimeout) checkCall(r *run) []Finding {
	limit, result := r.limit(), &r.call.Result
	if limit == 0 || result.Status != capture.Exited || result.Interrupted != "" || result.Duration < limit/4*3 || r.call.Hook.Async {
		return nil
	}
	return one(Finding{
		Severity: Warning, Fix: longerTimeout(limit),
		Message: fmt.Sprintf("on a slower day the hook will time out, and its answer be lost: it took %s of its %s", phrase.Duration(result.Duration), limit),
	})
}
