package rules

import (
	"cmp"
	"fmt"
	"time"

	"hookcap/internal/verdict"
)

// timedOut finds a hook that was stopped at its time limit.
func timedOut(r *run) *report {
	// The agent signals the whole group, so the hook may be dead before its recorder hears of that.
	killedAtLimit := r.call.Result.Signal == "SIGTERM" && r.limit() > 0 && r.call.Result.Duration > r.limit()*3/4
	if r.exited(124) && r.mentions(`\btimeout +(?:-\S+ +)*\d`) {
		return r.slowest(r.fault("the hook's own timeout command ended it, with status 124", "make the hook faster, or give that command more time"))
	}
	if r.verdict.Failure != verdict.TimedOut && !killedAtLimit {
		return nil
	}
	f := r.fault("the hook was stopped before it answered, as at a timeout", `make the hook faster, or raise its "timeout", which is in seconds`)
	if limit := r.limit(); limit > 0 {
		f = r.fault(fmt.Sprintf("the hook timed out at its limit of %s", limit), longerTimeout(limit))
	}
	switch {
	case r.verdict.Effect == verdict.Block || r.event.Gate == verdict.GateNone:
		f.asWarning()
	case r.event.OnFailure:
		f.remark("a guard that times out does not block, unless its entry has " + r.facts.FailClosed)
	default:
		f.remark("a hook that times out does not block")
	}
	return r.slowest(f)
}

// limit returns how long the hook was allowed, or 0 if its entry is not known.
func (r *run) limit() time.Duration {
	if r.call.Hook == nil {
		return 0
	}
	return cmp.Or(r.call.Hook.Timeout, r.event.Timeout)
}

func longerTimeout(limit time.Duration) string {
	return fmt.Sprintf("\"timeout\": %.0f\nor make the hook faster", max(3*limit.Seconds(), 5))
}
