package proxy

import (
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"time"

	"hookcap/capture"
	"hookcap/internal/proc"
)

// The host waits for the hook to exit, so the proxy must exit when the hook does.
// But a background child may still hold one of the hook's streams, which lead
// only to the proxy. A relay is a small process that takes such a stream over.

// LateOutputLimit is how long after the hook's exit a background child's output
// is still recorded. It is forwarded for as long as it comes.
const LateOutputLimit = 3 * time.Second

type relayTask struct {
	stream capture.StreamName
	id     string
	offset int64
}

// startRelay starts a process that copies from one file to another. For stdin it
// first copies the file called before.
func startRelay(relayArgs []string, task relayTask, from, to, before *os.File) {
	plain := []string{"/bin/cat", "/dev/fd/2", "-"}
	if before == nil {
		null, err := os.Open(os.DevNull)
		if err != nil {
			return
		}
		before, plain = null, plain[:1]
	}
	// It leaves the project's folder, which Windows could not delete meanwhile.
	spec := proc.Spec{Dir: string(os.PathSeparator), Env: os.Environ(), Files: [3]*os.File{from, to, before}, Bond: proc.Detached}
	self, err := proc.Self()
	if err == nil && relayArgs != nil {
		spec.Args = slices.Concat([]string{self}, relayArgs, []string{string(task.stream), task.id, strconv.FormatInt(task.offset, 10)})
		_, err = proc.Start(spec)
	}
	if err != nil || relayArgs == nil {
		// Our own file is gone. The bytes still get through, unrecorded.
		spec.Args = plain
		_, _ = proc.Start(spec)
	}
}

// Relay is the body of a relay process.
func Relay(log io.Writer, args []string) error {
	if len(args) != 3 {
		return errors.New("--relay is for hookcap's own use")
	}
	name := capture.StreamName(args[0])
	call := &capture.Call{ID: args[1]}
	offset, err := strconv.ParseInt(args[2], 10, 64)
	if err != nil || call.Stream(name) == nil {
		return errors.New("--relay is for hookcap's own use")
	}
	if name == capture.Stdin {
		if copyToStdout(os.Stderr, func([]byte) {}) {
			copyToStdout(os.Stdin, func([]byte) {})
		}
		return nil
	}
	call.Stream(name).Size = offset
	rec := newRecorder(log, call)
	// A child that is about to redirect its output, or to end, holds nothing up.
	silence := time.AfterFunc(capture.HeldAfter, func() { rec.held(name) })
	release := func() { rec.close(func() { rec.w.Release(call, name) }) }
	time.AfterFunc(LateOutputLimit, func() {
		rec.held(name)
		release()
	})
	copyToStdout(os.Stdin, func(data []byte) {
		silence.Reset(capture.HeldAfter)
		rec.output(name, data)
	})
	release()
	return nil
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
