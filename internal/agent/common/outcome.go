package common

import (
	"bytes"
	"strconv"
	"strings"
	"time"

	"hookcap/capture"
	"hookcap/internal/verdict"
)

// The steps that write a verdict down, and those that read how the hook ended.

const (
	failedWith       verdict.Act = "failed with exit status %s"
	killedBy         verdict.Act = "was killed by %s"
	couldNotStart    verdict.Act = "could not be started (%s)"
	stoppedEarly     verdict.Act = "was stopped by %s before its timeout, as when the user interrupts the agent"
	stoppedAsAtLimit verdict.Act = "was stopped by %s, as at a timeout"
	timedOutAfter    verdict.Act = "timed out after %s"
	hasNoEnd         verdict.Act = "has no end on record, so it is still running or was killed"
	neverFinished    verdict.Act = "never finished, as when it is killed at its timeout"
)

// Fail records a malfunction. The first one stands.
func (j *Judge) Fail(failure verdict.Failure, cause verdict.Cause) {
	if !j.Failed() {
		j.Failure, j.Causes = failure, []verdict.Cause{cause}
	}
}

// Settle records a decision, and how the hook expressed it.
func (j *Judge) Settle(effect verdict.Effect, reason string, cause verdict.Cause) {
	if j.Effect, j.Reason = effect, reason; !j.Failed() {
		j.Causes = nil
	}
	j.Causes = append(j.Causes, cause)
}

// Note records how a call stands when the hook has neither failed nor decided.
func (j *Judge) Note(state verdict.State, cause verdict.Cause) {
	j.State, j.Causes = state, []verdict.Cause{cause}
}

// maxProblems bounds the harmless problems of one call, and the harmful ones apart.
const maxProblems = 16

// Report records a mistake in the hook's answer.
func (j *Judge) Report(p verdict.Problem) {
	alike := 0
	for _, earlier := range j.Problems {
		if earlier.Harmful == p.Harmful {
			alike++
		}
	}
	if alike < maxProblems {
		j.Problems = append(j.Problems, p)
	}
}

// Harm returns the first harmful problem.
func (j *Judge) Harm() (verdict.Problem, bool) {
	for _, p := range j.Problems {
		if p.Harmful {
			return p, true
		}
	}
	return verdict.Problem{}, false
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
		j.Fail(verdict.NotStarted, couldNotStart.With(result.Error))
	case capture.Signaled:
		j.Fail(verdict.Killed, killedBy.With(result.Signal))
	default:
		j.Fail(verdict.Crashed, failedWith.With(strconv.Itoa(result.ExitCode)))
	}
}

// startSlack allows for the time between the agent's start of its clock and the recorder's.
const startSlack = time.Second

// Stopped settles a call that did not run to its own end, and reports whether this is one.
func (j *Judge) Stopped() bool {
	result, known, limit := &j.Call.Result, j.Call.Hook != nil, j.Event.Timeout
	if known && j.Call.Hook.Timeout > 0 {
		limit = j.Call.Hook.Timeout
	}
	switch interrupted := result.Interrupted != ""; {
	case interrupted && known && result.Status != capture.Unfinished && result.Duration+startSlack < limit:
		j.Note(verdict.Cancelled, stoppedEarly.With(result.Interrupted))
	case interrupted && !known:
		j.timeOut(stoppedAsAtLimit.With(result.Interrupted))
	// The agent's signal can end the hook before the recorder has noted its own.
	case interrupted, result.Signal == "SIGTERM" && known && result.Duration+limit/10 >= limit:
		j.timeOut(timedOutAfter.With(limit.String()))
	case result.Status != capture.Unfinished:
		return false
	case time.Since(j.Call.Time) < limit:
		if j.Note(verdict.Running, hasNoEnd.Cause()); !known {
			j.Failure = verdict.Unfinished // its own timeout may well have passed
		}
	default:
		j.timeOut(neverFinished.Cause())
	}
	return true
}

func (j *Judge) timeOut(cause verdict.Cause) {
	if j.Fail(verdict.TimedOut, cause); j.Event.TimeoutBlocks {
		j.Effect = verdict.Block
	}
	j.FailClosed()
}

// Finish returns the verdict. Captured text need not be UTF-8, but a verdict's is.
func (j *Judge) Finish() verdict.Verdict {
	j.Reason, j.Context = strings.ToValidUTF8(j.Reason, "\uFFFD"), strings.ToValidUTF8(j.Context, "\uFFFD")
	return j.Verdict
}
