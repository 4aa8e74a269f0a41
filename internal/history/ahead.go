package history

import (
	"errors"

	"hookcap/capture"
)

// Calls cross between the goroutines in batches of at most this many, or this size.
const (
	batchCalls = 128
	batchBytes = 256 << 10
)

// A lookahead decodes a log on another core while its calls are being used.
type lookahead struct {
	batches chan []decoded
	quit    chan struct{}
	current []decoded
}

type decoded struct {
	call *capture.Call
	err  error
}

func readAhead(r *capture.Reader) *lookahead {
	l := &lookahead{batches: make(chan []decoded, 1), quit: make(chan struct{})}
	go func() {
		defer close(l.batches)
		for last := false; !last; {
			var batch []decoded
			for total := 0; !last && len(batch) < batchCalls && total < batchBytes; {
				c, err := r.Next()
				if batch = append(batch, decoded{c, err}); err == nil {
					total += size(c)
				} else {
					last = !errors.As(err, new(*capture.LineError))
				}
			}
			select {
			case l.batches <- batch:
			case <-l.quit:
				return
			}
		}
	}()
	return l
}

// next is like the Reader's Next, but must not be called after an error that is no LineError.
func (l *lookahead) next() (*capture.Call, error) {
	if len(l.current) == 0 {
		l.current = <-l.batches
	}
	first := l.current[0]
	l.current[0], l.current = decoded{}, l.current[1:]
	return first.call, first.err
}

// stop returns once the Reader is no longer in use.
func (l *lookahead) stop() {
	close(l.quit)
	for range l.batches { //nolint:revive // only its closing matters
	}
}
