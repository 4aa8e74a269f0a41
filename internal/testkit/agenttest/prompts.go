package agenttest

import (
	"context"
	"io"
	"os"
	"strings"
	"time"
)

// A promptReader is a client's stdin. It holds each prompt back until the turn
// before it has its result, because the client merges prompts that wait together.
type promptReader struct {
	ctx     context.Context
	prompts []string
	stdout  string // the file of the client's JSON Lines
	sent    int
	pending strings.Reader
}

func (r *promptReader) Read(p []byte) (int, error) {
	for r.pending.Len() == 0 {
		if r.sent == len(r.prompts) || r.ctx.Err() != nil {
			return 0, io.EOF
		}
		output, err := os.ReadFile(r.stdout)
		if err != nil {
			return 0, err
		}
		if strings.Count(string(output), `"type":"result"`) < r.sent {
			time.Sleep(pollInterval)
			continue
		}
		r.pending.Reset(r.prompts[r.sent])
		r.sent++
	}
	return r.pending.Read(p)
}

const pollInterval = 25 * time.Millisecond
