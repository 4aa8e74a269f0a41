package history

import (
	"errors"
	"iter"

	"hookcap/capture"
)

// readAhead yields what [nextQuestion] returns. It reads
// the next batch of calls on another core while one is being used.
func readAhead(r *capture.Reader) iter.Seq2[*question, error] {
	const batchCalls, batchBytes = 128, 256 << 10
	type decoded struct {
		call *question
		err  error
	}
	batches := make(chan []decoded, 1)
	fill := func() {
		var batch []decoded
		for total := 0; len(batch) < batchCalls && total < batchBytes; {
			c, err := nextQuestion(r)
			if batch = append(batch, decoded{c, err}); err == nil {
				total += size(c.Call)
			} else if !errors.As(err, new(*capture.LineError)) {
				break
			}
		}
		batches <- batch
	}
	return func(yield func(*question, error) bool) {
		defer func() { <-batches }() // the Reader is then no longer in use
		for fill(); ; {
			batch := <-batches
			go fill()
			for _, d := range batch {
				if !yield(d.call, d.err) {
					return
				}
			}
		}
	}
}
