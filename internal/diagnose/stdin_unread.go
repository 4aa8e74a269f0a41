package diagnose

import (
	"hookcap/capture"
	"hookcap/internal/phrase"
)

// stdinUnread finds a hook that exits before it has taken a large payload.
type stdinUnread struct{}

// largePayload is more than a pipe holds, so that its writer has to wait for the hook.
const largePayload = 64 << 10

func (stdinUnread) checkCall(r *run) []Finding {
	unread := r.call.Result.StdinUnread
	if unread < largePayload || r.call.Result.Status != capture.Exited || r.verdict.Failed() {
		return nil
	}
	return one(Finding{
		Severity: Note,
		Message:  "the hook exited with " + phrase.Size(unread) + " of stdin unread, so it did not judge that part",
		Evidence: []string{"a hook may do so; if the agent then reports a broken pipe (EPIPE), that is the agent's fault"},
		Fix:      "read all of stdin before exiting; in a shell: cat >/dev/null",
	})
}
