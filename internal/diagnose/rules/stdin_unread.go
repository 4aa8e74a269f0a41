package rules

import (
	"hookcap/capture"
	"hookcap/internal/finding"
	"hookcap/internal/phrase"
)

// largePayload is more than a pipe holds, so that its writer has to wait for the hook.
const largePayload = 64 << 10

// stdinUnread finds a hook that exits before it has taken a large payload.
func stdinUnread(r *run) []finding.Finding {
	unread := r.call.Result.StdinUnread
	if unread < largePayload || r.call.Result.Status != capture.Exited || r.verdict.Failed() {
		return nil
	}
	return one(note("the hook exited with "+phrase.Size(unread)+" of stdin unread, so it did not judge that part", "",
		"read all of stdin before exiting; in a shell: cat >/dev/null",
		finding.Remark("a hook may do so; if the agent then reports a broken pipe (EPIPE), that is the agent's fault")))
}
