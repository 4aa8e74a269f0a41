// Package proxy stands between a host and a hook, and records the call.
//
// The host must not be able to tell. Both see the bytes, stream kinds, status and
// signals that they would have seen without it, and a failure to record costs
// only the record.
package proxy

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/proc"
)

// A Job is one hook call to run on this process's standard streams.
type Job struct {
	Agent   agent.Agent
	Version string // of the agent; "" if it is not known
	Command capture.Command
	Env     []string
	// Open says where to record. It is called once the hook is starting.
	Open func() Recording
}

// A Recording is where a call is recorded, and what is looked up for it.
type Recording struct {
	Log     io.Writer
	Path    string // of the log, or ""
	Project string
	// Stalled notes that lines were given up because Log did not answer.
	Stalled func()
	// Define finds the hook's settings entry, given the start of its stdin. It may be nil.
	Define func(stdin []byte) *capture.Definition
	// RelayArgs are the arguments that make this program call [Relay] for the
	// same log, with whatever arguments follow them.
	RelayArgs []string
}

// Run runs and records the job, and returns the status to exit with. If a signal
// kills the hook, it kills this process too.
func Run(job Job) int {
	call := newCall(job)
	links, err := connect(call)
	if err != nil {
		return runBare(job.Command.Args, job.Env)
	}
	signals := proc.CatchSignals()
	call.Time = time.Now()
	hook, err := proc.Start(proc.Spec{
		Args: job.Command.Args, Env: job.Env,
		Files: [3]*os.File{links[0].Far, links[1].Far, links[2].Far},
	})
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.EAGAIN) {
		// Our own files or threads took the last of what the hook is allowed.
		return runBare(job.Command.Args, job.Env)
	}
	_, _ = links[1].Far.Close(), links[2].Far.Close()

	// From here on the hook's own start-up hides our work.
	log := &boundedLog{patience: logPatience}
	rec := startRecording(job, call, log)
	in := startInput(links[0], rec)
	if err != nil {
		in.finish()
		rec.end(func(r *capture.Result) { r.Status, r.Error = capture.NotStarted, err.Error() })
		log.close()
		return startFailure(err)
	}
	go signals.PassTo(hook, rec.interrupted)
	outputs := []*output{
		{name: capture.Stdout, link: links[1], host: os.Stdout},
		{name: capture.Stderr, link: links[2], host: os.Stderr},
	}
	var pumps sync.WaitGroup
	for _, out := range outputs {
		pumps.Go(func() { out.pump(rec) })
	}

	exit := hook.Wait()
	took := time.Since(call.Time)
	for _, out := range outputs {
		out.stop()
	}
	in.finish()
	pumps.Wait()
	interrupted := signals.Stop(exit)
	rec.end(func(r *capture.Result) {
		r.Interrupted = cmp.Or(r.Interrupted, interrupted)
		if r.Duration = took; exit.Signal != "" {
			r.Status, r.Signal = capture.Signaled, exit.Signal
		} else {
			r.Status, r.ExitCode = capture.Exited, exit.Code
		}
	})
	in.handOver(log.to.RelayArgs)
	for _, out := range outputs {
		out.handOver(log.to.RelayArgs, call.ID, log.pending())
	}
	log.close()
	return exit.Mimic()
}

// runBare runs a command on this process's own streams, and records nothing.
func runBare(args, env []string) int {
	exit, err := proc.Become(args, env)
	if err != nil {
		return startFailure(err)
	}
	return exit.Mimic()
}

// startFailure is the one place where the proxy speaks. There is no hook, and the
// host, which would have reported that itself, now sees only an exit status.
func startFailure(err error) int {
	_ = proc.Write(os.Stderr, fmt.Appendf(nil, "%v\n", err))
	return proc.StartFailureCode(err)
}

// connect makes the hook's streams, each of the kind that the host gave us.
func connect(call *capture.Call) (links [3]*proc.Link, err error) {
	for i, stream := range []*capture.Stream{&call.Stdin, &call.Stdout, &call.Stderr} {
		socket := proc.IsSocket([]*os.File{os.Stdin, os.Stdout, os.Stderr}[i])
		if stream.Kind = capture.Pipe; socket {
			stream.Kind = capture.Socket
		}
		if links[i], err = proc.NewLink(socket, i == 0); err != nil {
			break
		}
	}
	return links, err
}
