package proxy

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"hookcap/capture"
	"hookcap/internal/proc"
	"hookcap/logs"
)

// The host waits for the hook to exit, so the proxy must exit when the hook does.
// But a background child may still hold one of the hook's streams, which lead
// only to the proxy. A relay is a small process that takes such a stream over.

type relayTask struct {
	stream capture.StreamName
	id     string
	offset int64
}

// startRelay starts a process that copies from one file to another. For stdin it
// first copies the file called before. For an output it records nothing until that has ended.
func startRelay(relayArgs []string, task relayTask, from, to, before *os.File) {
	if before == nil {
		var err error
		if before, err = os.Open(os.DevNull); err != nil {
			return
		}
	}
	files := [3]*os.File{from, to, before}
	if startSelf(files, relayArgs, string(task.stream), task.id, strconv.FormatInt(task.offset, 10)) != nil {
		// Our own file is gone. The bytes still get through, unrecorded.
		plain := []string{"/bin/cat"}
		if task.stream == capture.Stdin {
			plain = append(plain, "/dev/fd/2", "-")
		}
		_ = startDetached(files, plain)
	}
}

// startSelf starts a process that calls [Relay] with args.
func startSelf(files [3]*os.File, relayArgs []string, args ...string) error {
	self, err := proc.Self()
	if err != nil || relayArgs == nil {
		return errors.New("hookcap cannot start itself")
	}
	return startDetached(files, slices.Concat([]string{self}, relayArgs, args))
}

func startDetached(files [3]*os.File, args []string) error {
	// It leaves the project's folder, which Windows could not delete meanwhile.
	_, err := proc.Start(proc.Spec{Args: args, Dir: string(os.PathSeparator), Env: os.Environ(), Files: files, Bond: proc.Detached})
	return err
}

// Relay is the body of a relay process, and of a scribe.
func Relay(log logs.Writer, args []string) error {
	if slices.Equal(args, []string{scribeTask}) {
		transcribe(log)
		return nil
	}
	if len(args) != 3 {
		return errors.New("--relay is for hookcap's own use")
	}
	name := capture.StreamName(args[0])
	call := &capture.Call{ID: args[1]}
	offset, err := strconv.ParseInt(args[2], 10, 64)
	if err != nil || call.Stream(name) == nil {
		return errors.New("--relay is for hookcap's own use")
	}
	if name != capture.Stdin {
		call.Stream(name).Size = offset
		relayOutput(log, call, name)
	} else if copyToStdout(os.Stderr, func([]byte) {}) {
		copyToStdout(os.Stdin, func([]byte) {})
	}
	return nil
}

func relayOutput(log logs.Writer, call *capture.Call, name capture.StreamName) {
	queue := logs.NewQueue(log, diskPatience)
	go func() {
		// A scribe may still have the hook's own output. On Windows, a read that
		// waited here would keep the other relay from starting.
		proc.Readable(os.Stderr, -1)
		queue.Run()
	}()
	rec := newRecorder(queue, call)
	// A child that is about to redirect its output, or to end, holds nothing up.
	silence := time.AfterFunc(capture.HeldAfter, func() { rec.held(name) })
	var finished sync.WaitGroup
	release := sync.OnceFunc(func() {
		rec.close(func() { rec.w.Release(call, name) })
		safe := make(chan struct{})
		finished.Go(func() { queue.Finish(func() { close(safe) }) })
		<-safe
	})
	time.AfterFunc(proc.LateOutputLimit, func() {
		rec.held(name)
		release()
	})
	copyToStdout(os.Stdin, func(data []byte) {
		silence.Reset(capture.HeldAfter)
		rec.output(name, data)
	})
	release()
	_, _ = os.Stdin.Close(), os.Stdout.Close()
	finished.Wait()
}

// copyToStdout reports whether stdout took everything.
func copyToStdout(from *os.File, copied func([]byte)) bool {
	buf := make([]byte, largeRead)
	for {
		n, err := from.Read(buf)
		if proc.Write(os.Stdout, buf[:n]) != nil {
			return false
		}
		if copied(buf[:n]); err != nil {
			return true
		}
	}
}
