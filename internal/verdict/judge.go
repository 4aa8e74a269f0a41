package verdict

import (
	"bytes"
	"strconv"
	"strings"
	"time"

	"hookcap/capture"
)

// A Judge works out the verdict on one call. It has the steps that all agents share,
// and an agent's package adds its own.
type Judge struct {
	Verdict
	Call *capture.Call
}

// Fail records a malfunction. The first one stands.
func (j *Judge) Fail(failure Failure, cause Cause) {
	if !j.Failed() {
		j.Failure, j.Causes = failure, []Cause{cause}
	}
}

// Settle records a decision, and how the hook expressed it.
func (j *Judge) Settle(effect Effect, reason string, cause Cause) {
	if j.Effect, j.Reason = effect, reason; !j.Failed() {
		j.Causes = nil
	}
	j.Causes = append(j.Causes, cause)
}

// Note records how a call stands when the hook has neither failed nor decided.
func (j *Judge) Note(state State, cause Cause) { j.State, j.Causes = state, []Cause{cause} }

// MaxProblems bounds the harmless problems of one call, and the harmful ones apart.
const MaxProblems = 16

// Report records a mistake in the hook's answer.
func (j *Judge) Report(p Problem) {
	alike := 0
	for _, earlier := range j.Problems {
		if earlier.Harmful == p.Harmful {
			alike++
		}
	}
	if alike < MaxProblems {
		j.Problems = append(j.Problems, p)
	}
}

// Harm returns the first harmful problem.
func (j *Judge) Harm() (Problem, bool) {
	for _, p := range j.Problems {
		if p.Harmful {
			return p, true
		}
	}
	return Problem{}, false
}

// Exited reports whether the hook ended by itself with a status.
func (j *Judge) Exited(code int) bool {
	return j.Call.Result.Status == capture.Exited && j.Call.Result.ExitCode == code
}

// Stderr returns what the hook wrote there, without the space around it.
func (j *Judge) Stderr() string { return string(bytes.TrimSpace(j.Call.Stderr.Data)) }

// FailByStatus records a status that is neither success nor an objection.
func (j *Judge) FailByStatus() {
	switch result := &j.Call.Result; result.Status {
	case capture.NotStarted:
		j.Fail(NotStarted, couldNotStart.With(result.Error))
	case capture.Signaled:
		j.Fail(Killed, killedBy.With(result.Signal))
	default:
		j.Fail(Crashed, failedWith.With(strconv.Itoa(result.ExitCode)))
	}
}

// startSlack allows for the time between the agent's start of its clock and the recorder's.
const startSlack = time.Second

// CutShort reports whether the hook did not run to its own end, and then records why.
// The limit is the agent's timeout for a hook that sets none.
func (j *Judge) CutShort(limit time.Duration) bool {
	result, known := &j.Call.Result, j.Call.Hook != nil
	if known && j.Call.Hook.Timeout > 0 {
		limit = j.Call.Hook.Timeout
	}
	// The agent's signal can end the hook before the recorder has noted its own.
	if result.Signal == "SIGTERM" && result.Interrupted == "" && known && result.Duration+limit/10 >= limit {
		j.Fail(TimedOut, timedOutAfter.With(limit.String()))
		return true
	}
	switch {
	case result.Interrupted != "" && known && result.Status != capture.Unfinished && result.Duration+startSlack < limit:
		j.Note(Cancelled, stoppedEarly.With(result.Interrupted))
	case result.Interrupted != "" && !known:
		j.Fail(TimedOut, stoppedAsAtLimit.With(result.Interrupted))
	case result.Interrupted != "":
		j.Fail(TimedOut, timedOutAfter.With(limit.String()))
	case result.Status != capture.Unfinished:
		return false
	case time.Since(j.Call.Time) < limit:
		if j.Note(Running, hasNoEnd.Cause()); !known {
			j.Failure = Unfinished // its own timeout may well have passed
		}
	default:
		j.Fail(TimedOut, neverFinished.Cause())
	}
	return true
}

// Finish returns the verdict. Captured text need not be UTF-8, but a verdict's is.
func (j *Judge) Finish() Verdict {
	j.Reason, j.Context = strings.ToValidUTF8(j.Reason, "\uFFFD"), strings.ToValidUTF8(j.Context, "\uFFFD")
	return j.Verdict
}
