package trial

import (
	"context"
	"sync"
)

// InOrder does the work for items 0 to n-1, up to width of them at once, and
// reports the results in order. It stops at the first error.
func InOrder[Result any](ctx context.Context, n, width int, work func(context.Context, int) (Result, error), report func(Result) error) error {
	type outcome struct {
		result Result
		err    error
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	// A slow item holds up the report of the next few, but not their work.
	pending, slots := make(chan chan outcome, 8*width), make(chan struct{}, width)
	running.Go(func() {
		defer close(pending)
		for i := range n {
			done := make(chan outcome, 1)
			select {
			case pending <- done:
			case <-ctx.Done():
				return
			}
			slots <- struct{}{}
			running.Go(func() {
				result, err := work(ctx, i)
				<-slots
				done <- outcome{result, err}
			})
		}
	})
	for done := range pending {
		o := <-done
		if o.err == nil {
			o.err = report(o.result)
		}
		if o.err != nil {
			return o.err
		}
	}
	return ctx.Err()
}
