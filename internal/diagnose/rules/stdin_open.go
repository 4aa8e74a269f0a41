package rules

import (
	"time"

	"github.com/tidwall/gjson"

	"hookcap/internal/phrase"
	"hookcap/internal/verdict"
)

// stdinOpen finds a hook that waited for an end of stdin which the agent did not send.
func stdinOpen(r *run) *report {
	const fix = "read one line, not up to the end: sys.stdin.buffer.readline(), or IFS= read -r payload"
	result := &r.call.Result
	if r.verdict.Failure == verdict.TimedOut && !result.StdinClosed && result.StdinUnread == 0 && gjson.ValidBytes(r.call.Stdin.Data) {
		return r.fault("the agent sent the whole payload but never closed stdin, and the hook waited until it was stopped", fix).
			remark("this is the agent's fault, or that of a wrapper in front of the hook")
	}
	if wait := result.StdinClosedAfter; result.StdinClosed && wait > 2*time.Second && result.Duration >= wait && r.call.Stdin.Size < largePayload {
		return note("the delay is the agent's, not the hook's", "stdin was closed only after "+phrase.Duration(wait), fix)
	}
	return nil
}
