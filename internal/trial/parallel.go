package trial

import (
	"context"
	"sync"
)

// inOrder does the work for each item, up to width of them at once, and reports the
// results in order. It stops at the first error, or when ctx ends.
func inOrder[Item, Result any](ctx context.Context, items []Item, width int, work func(context.Context, Item) Result, report func(Result) error) error {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	// A slow item holds up the report of the next few, but not their work.
	pending, slots := make(chan chan Result, 8*width), make(chan struct{}, width)
	running.Go(func() {
		defer close(pending)
		for _, item := range items {
			done := make(chan Result, 1)
			select {
			case pending <- done:
			case <-ctx.Done():
				return
			}
			slots <- struct{}{}
			running.Go(func() {
				done <- work(ctx, item)
				<-slots
			})
		}
	})
	for done := range pending {
		if result := <-done; ctx.Err() != nil {
			break
		} else if err := report(result); err != nil {
			return err
		}
	}
	return ctx.Err()
}
