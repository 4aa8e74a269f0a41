package proxy

import (
	"context"
	"time"

	"hookcap/capture"
	"hookcap/internal/world"
)

// worldWait counts from the start of the looking. Looking takes well under a millisecond,
// so only a disk that hangs makes a quick hook wait, and then its world goes unrecorded.
const worldWait = 250 * time.Millisecond

// lookAround returns the function that observes a call's world, given the start of its stdin.
func lookAround(job Job, x capture.Context, log string) func(stdin []byte) *capture.World {
	return func(stdin []byte) *capture.World {
		payload := job.Agent.Payload(stdin)
		scene := world.Scene{Command: job.Command, Dir: x.Dir, Project: x.Project, Env: job.Env}
		w := world.Observe(scene, payload.Get(payload.Fields.Transcript))
		if log != "" {
			w.EnvSums = world.MakeKey(log).Sums(job.Env, x.EnvNames)
		}
		return w
	}
}

// observeWorld works beside the hook. The channel closes when it is done, or has had its time.
func (r *recorder) observeWorld(stdin []byte) <-chan struct{} {
	ctx, done := context.WithTimeout(context.Background(), worldWait)
	go func() {
		defer done()
		defer func() { _ = recover() }()
		if r.look != nil {
			w := r.look(stdin)
			r.do(func() {
				r.call.World = w
				r.w.Observe(r.call)
			})
		}
	}()
	return ctx.Done()
}
