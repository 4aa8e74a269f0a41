package trace

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/diagnose/rules"
	"hookcap/internal/history"
	"hookcap/internal/trial"
	"hookcap/internal/verdict"
	"hookcap/replay"
)

// Rerun runs a job under the tracers. The trace counts only if that run ends as an untraced one
// does: the recorded call, or else one more run. It fails only when ctx ends.
func Rerun(ctx context.Context, job trial.Job, startAgents bool) (*diagnose.Rerun, error) {
	r := &diagnose.Rerun{Recorded: job.Recorded, Analysis: job.Recorded}
	job = withOwnLimit(job.Attempts(codepage.Page{})[0])
	if !startAgents && rules.StartsAgent(job.Recorded.Agent.Facts(), newSession("", job).program) {
		r.Untraced = "it starts a session of the agent; name the call with --id to run it"
		return r, nil
	}
	recorded := trial.Read(job.Recorded)
	asRecorded := func(o *trial.Outcome) bool {
		return !history.PayloadOnly(recorded.Call) && recorded.Command.String() == o.Command.String() && recorded.Context.Dir == o.Context.Dir && endAlike(recorded, o)
	}
	traced, steps, traceErr := Run(ctx, job)
	plain, err := recorded, ctx.Err()
	if err == nil && (traceErr != nil || !asRecorded(traced)) {
		plain, err = job.Run(ctx)
	}
	switch {
	case err != nil:
		r.Untraced = "it could not be run: " + err.Error()
		return r, ctx.Err()
	case traceErr != nil:
		r.Untraced = traceErr.Error()
	case len(steps.Events) == 0, steps.OnlyStarts():
		r.Untraced = cmp.Or(strings.Join(steps.Gaps, ", "), "no tracer got into its program")
	case endAlike(plain, traced):
		r.Trace = steps
	default:
		r.Untraced = fmt.Sprintf("it ends otherwise under the tracer (%s) than without (%s)", history.Ending(traced.Call), history.Ending(plain.Call))
	}
	if cutShort := replay.Stopped(plain.Call) && recorded.Ended() && !replay.Stopped(recorded.Call) && recorded.Result.Duration > job.Target.Timeout; cutShort && r.Trace != nil {
		steps.Gaps = append(steps.Gaps, "all that came after the time limit") // the record says how it ends
	} else if !asRecorded(plain) {
		r.Analysis, r.Differs = plain.Analysis, !history.PayloadOnly(recorded.Call) && !endAlike(recorded, plain)
	}
	r.Again = func(c rules.Change) verdict.Verdict {
		o, err := job.Run(ctx, changed(c))
		if err != nil {
			return verdict.Verdict{Failure: verdict.NotStarted}
		}
		return o.Verdict
	}
	return r, nil
}

// withOwnLimit holds a job to its event's timeout, where that is shorter than a replay allows.
func withOwnLimit(job trial.Job) trial.Job {
	if event, _ := job.Recorded.Agent.Facts().Event(job.Recorded.Event); job.Call.Hook != nil && job.Call.Hook.Timeout == 0 {
		job.Target.Timeout = min(job.Target.Timeout, event.Timeout)
	}
	return job
}

// endAlike also asks that both runs or neither wrote to each stream, as a hook that exits 0 shows no more of an error.
func endAlike(a, b *trial.Outcome) bool {
	return trial.Expect(a, trial.SameFault).Met(b) && (a.Result.Interrupted != "" || (a.Stdout.Size == 0) == (b.Stdout.Size == 0) && (a.Stderr.Size == 0) == (b.Stderr.Size == 0))
}

func changed(c rules.Change) trial.Condition {
	switch {
	case c.Stdin != nil:
		return trial.Payload(c.Stdin)
	case c.Dir != "":
		return trial.Folder(c.Dir)
	}
	return func(j *trial.Job) {
		if c.Pipe {
			j.Call.Stdin.Kind = capture.Pipe
		}
	}
}
