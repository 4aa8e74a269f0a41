package probe

import (
	"context"
	"slices"
	"strings"
	"time"

	"hookcap/capture"
	"hookcap/internal/codepage"
	"hookcap/internal/diagnose"
	"hookcap/internal/environ"
	"hookcap/internal/history"
	"hookcap/internal/trial"
	"hookcap/internal/verdict"
)

// A setup is the conditions of one run.
type setup struct {
	trial.Job
	page      codepage.Page // the zero Page is UTF-8
	stdinOpen bool
	patience  time.Duration // a bound shorter than the usual one
}

func (s setup) payload() []byte { return s.Call.Stdin.Data }

func (s setup) withPayload(payload []byte) setup {
	call := *s.Call
	call.Stdin.Data, call.Stdin.Size = payload, int64(len(payload))
	s.Call = &call
	return s
}

func (s setup) withEnv(name, value string) setup {
	s.Target.Env = environ.Set(s.Target.Env, name, value)
	return s
}

// A run is a finished run of a hook.
type run struct {
	trial.Run
	input   input
	setup   setup
	verdict verdict.Verdict
	// limit is how long it had, and ownLimit whether that is the hook's own timeout.
	limit    time.Duration
	ownLimit bool
}

func (e *examination) run(ctx context.Context, in input, s setup) (*run, error) {
	r := &run{input: in, setup: s}
	r.limit, r.ownLimit = e.limit(s)

	// A damaged payload names no event, and the verdict takes an earlier stop for the user's.
	var definition capture.Definition
	if s.Call.Hook != nil {
		definition = *s.Call.Hook
	}
	definition.Event, definition.Timeout = e.event.Name, r.limit
	call := *s.Call
	call.Hook, call.Result.StdinClosed = &definition, !s.stdinOpen
	job := s.withEnv("PYTHONDONTWRITEBYTECODE", "1").Job // no __pycache__ in the project
	job.Call, job.Target.Timeout = &call, r.limit

	var err error
	if s.page.Number == 0 {
		r.Run, err = job.RunUTF8(ctx)
	} else {
		r.Run, err = job.RunUnder(ctx, s.page)
	}
	if err != nil {
		return nil, err
	}
	r.Context.Project = e.project
	r.Context.Env, _ = environ.Split(job.Target.Env)
	r.verdict = verdict.Of(r.Call)
	return r, nil
}

// An outcome is what a run means to the agent. Wording and timing are no part of it.
type outcome struct {
	effect                         verdict.Effect
	inputUpdated, turnEnds, broken bool
}

func (r *run) outcome() outcome {
	return outcome{r.verdict.Effect, r.verdict.InputUpdated, r.verdict.TurnEnds, r.broken()}
}

func (r *run) objects() bool { return objection(r.verdict) }

func objection(v verdict.Verdict) bool {
	return v.Effect == verdict.Block || v.Effect == verdict.Ask || v.TurnEnds
}

func (r *run) broken() bool   { return r.verdict.Failed || r.accident() }
func (r *run) timedOut() bool { return r.Result.Interrupted != "" }
func (r *run) tool() string   { return history.About(r.input.Call).Tool }

// accident reports an exit 2 that is a program's error and not the hook's refusal.
func (r *run) accident() bool { return diagnose.Accident(r.Call) }

// complaint returns the line in which a failed run most likely says why.
func (r *run) complaint() string {
	if r.Result.Error != "" {
		return r.Result.Error
	}
	const tail = 4 << 10
	stderr := r.Page.Decode(r.Stderr.Data[max(0, len(r.Stderr.Data)-tail):])
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	for _, line := range slices.Backward(lines) {
		if strings.Contains(strings.ToLower(line), "error") {
			return strings.TrimSpace(line)
		}
	}
	return strings.TrimSpace(lines[len(lines)-1])
}

// diagnosis returns doctor's explanation of the run, or the zero Finding.
func (r *run) diagnosis() diagnose.Finding {
	if found := diagnose.OwnCall(r.Call); len(found) > 0 && found[0].Severity == diagnose.Error {
		return found[0]
	}
	return diagnose.Finding{}
}
