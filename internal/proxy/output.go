package proxy

import (
	"errors"
	"os"
	"sync/atomic"

	"hookcap/capture"
	"hookcap/internal/proc"
)

// drainLimit is more than a pipe or socket can hold. Whatever follows that much
// after the hook's exit is a background child's.
const drainLimit = 2 << 20

// An output carries stdout or stderr from the hook to the host.
type output struct {
	name capture.StreamName
	link *proc.Link
	host *os.File

	exited atomic.Bool
	size   int64
	held   bool
}

// pump returns at the end of the stream, or once the hook has exited and all that it wrote is through.
func (o *output) pump(rec *recorder) {
	buf := make([]byte, smallRead)
	for drained := 0; drained < drainLimit; {
		n, err := o.link.Read(buf)
		if errors.Is(err, proc.ErrIdle) {
			break
		}
		o.size += int64(n)
		hostGone := proc.Write(o.host, buf[:n]) != nil
		if n > 0 {
			rec.output(o.name, buf[:n])
		}
		if err != nil || hostGone {
			// Either side must see that the other has closed.
			_, _ = o.link.Close(), o.host.Close()
			return
		}
		if o.exited.Load() {
			drained += n
		}
		if n == len(buf) && n < largeRead {
			buf = make([]byte, largeRead)
		}
	}
	o.held = true
	rec.held(o.name)
}

func (o *output) stop() {
	o.exited.Store(true)
	o.link.Stop()
}

// handOver gives a stream that a background child still holds to a relay,
// whose lines go to the log once earlierLines, if there is one, has ended.
func (o *output) handOver(relayArgs []string, id string, earlierLines *os.File) {
	if o.held {
		startRelay(relayArgs, relayTask{stream: o.name, id: id, offset: o.size}, o.link.Surrender(), o.host, earlierLines)
	}
}
