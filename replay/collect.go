package replay

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"hookcap/capture"
	"hookcap/internal/proc"
)

// A collector reads a hook's stdout and stderr into a call.
type collector struct {
	links   []*proc.Link
	total   atomic.Int64
	silent  atomic.Bool
	stopped atomic.Bool
	done    chan struct{}
}

func collect(stdout, stderr *proc.Link, call *capture.Call) *collector {
	c := &collector{links: []*proc.Link{stdout, stderr}, done: make(chan struct{})}
	go func() {
		var other sync.WaitGroup
		other.Go(func() { c.read(stderr, &call.Stderr) })
		c.read(stdout, &call.Stdout)
		other.Wait()
		close(c.done)
	}()
	return c
}

func (c *collector) read(link *proc.Link, into *capture.Stream) {
	buf := make([]byte, 16<<10)
	for {
		stopped := c.stopped.Load()
		n, err := link.Read(buf)
		into.Data = append(into.Data, buf[:min(n, capture.StreamLimit-len(into.Data))]...)
		into.Size += int64(n)
		c.total.Add(int64(n))
		if err != nil || stopped {
			into.Held = c.silent.Load() || err == nil || errors.Is(err, proc.ErrIdle)
			return
		}
	}
}

// finish waits for both streams to end, or for a background child to fall silent.
// One that broke its silence in the recording is given the time to do so again.
func (c *collector) finish(ctx context.Context, recorded *capture.Call) {
	for deadline := time.Now().Add(lateLimit); ctx.Err() == nil && time.Now().Before(deadline); {
		before := c.total.Load()
		select {
		case <-c.done:
			return
		case <-time.After(capture.HeldAfter):
		}
		if c.total.Load() != before {
			continue
		}
		c.silent.Store(true)
		if !recorded.Stdout.Held && !recorded.Stderr.Held || before >= recorded.Stdout.Size+recorded.Stderr.Size {
			break
		}
	}
	c.stopped.Store(true)
	for _, link := range c.links {
		link.Stop()
	}
	<-c.done
}
