// Package replay runs a recorded call again, and compares the two.
//
// A capture may be a stranger's, so nothing in it decides what runs: the caller
// names the program, the folder and the whole environment. The capture gives the
// bytes on stdin, the kinds of the streams, and whether stdin is ever closed.
package replay

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"hookcap/capture"
	"hookcap/internal/proc"
)

// A Target is a hook to run.
type Target struct {
	Command capture.Command // Args is what runs; the program is looked up in Env's PATH
	Dir     string
	Env     []string      // the whole environment
	Timeout time.Duration // 0 means a minute
}

const (
	killDelay = 1400 * time.Millisecond // from SIGTERM to SIGKILL, as in Claude Code
	lateLimit = 3 * time.Second         // for a background child's output, as when recording
)

// Run feeds the recorded stdin to the target, and returns the new call. It has the
// recorded one's ID, Host, Hook and Stdin. Stdin is left open if it was when the call
// was recorded. For a call with no Result.Status, which never ran, it is closed.
//
// What the hook does is never an error: one that cannot be started is
// [capture.NotStarted], and one that runs out of time has Result.Interrupted set.
// When ctx ends, the hook and its children are killed and ctx's error is returned.
func Run(ctx context.Context, recorded *capture.Call, target Target) (*capture.Call, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if !recorded.Stdin.Whole() {
		return nil, fmt.Errorf("the capture holds only %d of stdin's %d bytes", len(recorded.Stdin.Data), recorded.Stdin.Size)
	}
	call := &capture.Call{
		ID: recorded.ID, Host: recorded.Host, Hook: recorded.Hook, Command: target.Command, Redacted: recorded.Redacted,
		Context: capture.Context{Dir: target.Dir, OS: runtime.GOOS, HostVersion: recorded.Context.HostVersion},
		Stdin:   recorded.Stdin, Stdout: capture.Stream{Kind: recorded.Stdout.Kind}, Stderr: capture.Stream{Kind: recorded.Stderr.Kind},
		Result: capture.Result{StdinClosed: recorded.Result.StdinClosed || recorded.Result.Status == ""},
	}
	call.Context.CodePage, call.Context.ConsoleCodePage = proc.CodePages()
	var links [3]*proc.Link
	for i, kind := range []capture.StreamKind{call.Stdin.Kind, call.Stdout.Kind, call.Stderr.Kind} {
		link, err := proc.NewLink(kind == capture.Socket, i == 0)
		if err != nil {
			return nil, err
		}
		defer link.Close()
		defer link.Far.Close()
		links[i] = link
	}
	call.Time = time.Now()
	hook, err := proc.Start(proc.Spec{
		Args: target.Command.Args, Dir: target.Dir, Env: target.Env, Bond: proc.Grouped,
		Files: [3]*os.File{links[0].Far, links[1].Far, links[2].Far},
	})
	if err != nil {
		call.Result.Status, call.Result.Error = capture.NotStarted, err.Error()
		return call, nil // it is the call's result
	}
	_, _ = links[1].Far.Close(), links[2].Far.Close()

	delivered, closes := make(chan int, 1), call.Result.StdinClosed
	go func() { delivered <- feed(links[0], call.Stdin.Data, closes) }()
	outputs := collect(links[1], links[2], call)
	await(ctx, hook, cmp.Or(target.Timeout, time.Minute), call)
	links[0].Stop()
	call.Result.StdinUnread = int64(len(call.Stdin.Data) - <-delivered + links[0].Unread())
	outputs.finish(ctx, recorded)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return call, nil
}

func feed(link *proc.Link, data []byte, thenClose bool) int {
	n, _ := link.Write(data) // a hook need not read
	if thenClose {
		_ = link.Close()
	}
	return n
}

// await waits for the hook and sets the call's result.
func await(ctx context.Context, hook *proc.Process, timeout time.Duration, call *capture.Call) {
	var timedOut atomic.Bool
	terminate := time.AfterFunc(timeout, func() { timedOut.Store(true); hook.Terminate() })
	kill := time.AfterFunc(timeout+killDelay, hook.Kill)
	release := context.AfterFunc(ctx, hook.Kill)
	exit := hook.Wait()
	r := &call.Result
	r.Duration = time.Since(call.Time)
	_, _, _ = terminate.Stop(), kill.Stop(), release()
	if timedOut.Load() {
		r.Interrupted = "SIGTERM"
		hook.Kill() // whatever is left of its group
	}
	if r.Status, r.ExitCode = capture.Exited, exit.Code; exit.Signal != "" {
		r.Status, r.ExitCode, r.Signal = capture.Signaled, 0, exit.Signal
	}
}
