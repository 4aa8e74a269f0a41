package verdict

import (
	"bytes"
	"strconv"
	"time"

	"hookcap/capture"
	"hookcap/internal/host"
	"hookcap/internal/shell"
)

// startSlack allows for the time between the host's start of its clock and the recorder's.
const startSlack = time.Second

// cutShort settles a call that did not run to its own end, and reports whether this is one.
func (j *judge) cutShort() bool {
	result := &j.call.Result
	limit, known := j.timeout()
	switch {
	case result.Interrupted != "" && known && result.Status != capture.Unfinished && result.Duration+startSlack < limit:
		j.unsettled, j.label = true, "cancelled"
		j.cause = "was stopped by " + result.Interrupted + " before its timeout, as when the user interrupts the agent"
		return true
	case result.Interrupted != "" && !known:
		j.fail(TimedOut, "was stopped by "+result.Interrupted+", as at a timeout")
	case result.Interrupted != "":
		j.fail(TimedOut, "timed out after "+limit.String())
	case result.Status != capture.Unfinished:
		return false
	case time.Since(j.call.Time) < limit:
		j.unsettled, j.label = true, "unfinished"
		j.cause = "has no end on record, so it is still running or was killed"
		if !known {
			// Its own timeout may well have passed.
			j.fail(Unfinished, j.cause)
		}
		return true
	default:
		j.fail(TimedOut, "never finished, as when it is killed at its timeout")
	}
	if j.event.TimeoutBlocks {
		j.Effect = Block
	}
	j.failClosed()
	return true
}

// timeout returns how long the host lets the hook run, and whether its settings entry confirms that.
func (j *judge) timeout() (limit time.Duration, known bool) {
	hook := j.call.Hook
	if hook != nil && hook.Timeout > 0 {
		return hook.Timeout, true
	}
	return j.event.Timeout, hook != nil
}

// failsClosed reports whether "onFailure":"block" is in force.
func (j *judge) failsClosed() bool {
	return j.call.Hook != nil && j.call.Hook.OnFailure == "block" &&
		j.host.OnFailureSince != "" && !host.Older(j.call.Context.HostVersion, j.host.OnFailureSince)
}

// failClosed turns a failure into an objection where the hook's entry asks for that.
func (j *judge) failClosed() {
	if j.Effect != Block && j.event.OnFailure && j.failsClosed() {
		j.settle(Block, j.stderr(), `has "onFailure":"block"`)
		j.InputUpdated = false
	}
	if j.Effect != Block && j.Failure == Crashed && j.event.Gate == host.GateTool && j.lacksGitBash() {
		j.settle(Block, j.stderr(), "ran under PowerShell for want of Git Bash")
		j.InputUpdated, j.Basis.MeasuredOn = false, ""
	}
}

// lacksGitBash reports whether a command that may have been written for bash ran
// under PowerShell. The host does not let such a guard fail open.
func (j *judge) lacksGitBash() bool {
	c := j.call
	return j.host.GitBash && c.Context.OS == "windows" && c.Hook != nil && c.Hook.Shell != shell.PowerShell &&
		c.Command.Text != "" && len(c.Command.Args) > 0 && shell.IsPowerShell(c.Command.Args[0])
}

// exited reports whether the hook ended by itself with code.
func (j *judge) exited(code int) bool {
	return j.call.Result.Status == capture.Exited && j.call.Result.ExitCode == code
}

// failByStatus records a status that is neither success nor an objection.
func (j *judge) failByStatus() {
	switch result := &j.call.Result; result.Status {
	case capture.NotStarted:
		j.fail(NotStarted, "could not be started ("+result.Error+")")
	case capture.Signaled:
		j.fail(Killed, "was killed by "+result.Signal)
	default:
		j.fail(Crashed, "failed with exit status "+strconv.Itoa(result.ExitCode))
	}
}

// ignoreExit2 records an exit 2 on an event that does not take it as an objection.
func (j *judge) ignoreExit2() {
	j.fail(Crashed, "exited 2, which does not block on "+j.event.Name)
	j.label = "exit 2 ignored"
	j.report(Problem{Kind: Exit2Ignored, Harmful: true, Message: "exit 2 does not block on " + j.event.Name, Fix: j.howToBlock()})
}

func (j *judge) stderr() string { return string(bytes.TrimSpace(j.call.Stderr.Data)) }

// inBackground reports whether the agent went on without waiting for the hook.
func (j *judge) inBackground() bool {
	if j.call.Hook != nil && j.call.Hook.Async {
		return true
	}
	_, announced := j.cutAsyncLine()
	return announced
}

// cutAsyncLine reports whether stdout, or its first line, says {"async":true}, and
// returns the part that may hold an answer.
func (j *judge) cutAsyncLine() (rest []byte, found bool) {
	stdout := j.call.Stdout.Data
	first, rest, _ := bytes.Cut(stdout, []byte("\n"))
	switch {
	case j.host.Dialect != host.Lenient || !bytes.Contains(stdout, []byte("true")):
		return stdout, false
	case j.announcesAsync(first) && len(bytes.TrimSpace(rest)) > 0:
		return rest, true
	}
	return stdout, j.announcesAsync(stdout)
}

func (j *judge) announcesAsync(text []byte) bool {
	answer, err := parse(j.trim(string(text)), j.host.Dialect)
	return err == nil && answer.get("async").isTrue()
}

// background settles a hook that the agent did not wait for. It can decide nothing.
func (j *judge) background() {
	j.cause, j.label = "ran in the background", "async"
	stdout, _ := j.cutAsyncLine()
	answer, _ := parse(j.trim(string(stdout)), j.host.Dialect)
	j.Context = answer.get("hookSpecificOutput").get("additionalContext").Str
	switch result := &j.call.Result; {
	case result.Status == capture.Unfinished || result.Interrupted != "":
		j.label = "async, unfinished"
	case j.exited(2):
		// With asyncRewake, which a capture does not record, this is how the hook wakes the model.
		j.cause, j.label = "exited 2 in the background, where that cannot block", "async, exit 2"
		j.Reason = j.stderr()
	case !j.exited(0):
		j.failByStatus()
		j.cause, j.label = j.cause+" in the background", ""
		if j.failsClosed() && !j.call.Hook.Async {
			j.failClosed() // a hook cannot escape its own entry by announcing async
		}
	case answer.objects():
		j.fail(OutputLost, "ran in the background, so its decision came too late")
		j.label = ""
		j.report(Problem{
			Kind: IgnoredOutput, Harmful: true, Message: "an async hook cannot decide anything",
			Fix: `remove "async" from the hook's entry or from its output`,
		})
	}
}
