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
	reads   atomic.Int64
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
		c.reads.Add(1)
		if err != nil || stopped {
			into.Held = err == nil || errors.Is(err, proc.ErrIdle)
			return
		}
	}
}

// finish waits for both streams to end, or for a background child to fall silent.
func (c *collector) finish(ctx context.Context) {
	for deadline := time.Now().Add(lateLimit); ctx.Err() == nil && time.Now().Before(deadline); {
		reads := c.reads.Load()
		select {
		case <-c.done:
			return
		case <-time.After(lateQuiet):
		}
		if c.reads.Load() == reads {
			break
		}
	}
	c.stopped.Store(true)
	for _, link := range c.links {
		link.Stop()
	}
	<-c.done
}
