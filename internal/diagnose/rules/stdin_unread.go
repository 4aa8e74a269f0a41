package rules

import (
	"hookcap/capture"
	"hookcap/internal/phrase"
)

// largePayload is more than a pipe holds, so that its writer has to wait for the hook.
const largePayload = 64 << 10

// stdinUnread finds a hook that exits before it has taken a large payload.
func stdinUnread(r *run) *report {
	unread := r.call.Result.StdinUnread
	if unread < largePayload || r.call.Result.Status != capture.Exited || r.verdict.Failed() {
		return nil
	}
	return note("the hook exited with "+phrase.Size(unread)+" of stdin unread, so it did not judge that part", "",
		"read all of stdin before exiting; in a shell: cat >/dev/null").
		remark("a hook may do so; if the agent then reports a broken pipe (EPIPE), that is the agent's fault")
}
