package proxy

import (
	"bytes"
	"os"
	"time"

	"github.com/tidwall/gjson"

	"hookcap/internal/agent"
	"hookcap/internal/proc"
)

// A host writes a payload as it starts a hook, so only a busy one takes longer
// than the first wait.
const (
	promptInput = 20 * time.Millisecond
	lateInput   = time.Second
)

// isHookCall reports whether stdin brings a hook's payload, and leaves it unread.
// The shell prefix also sees MCP servers and the status line, which are none of
// hookcap's business. Where stdin does not tell, configured says whether the
// command is known to be a hook.
func isHookCall(a agent.Agent, configured func() bool) bool {
	if hook, sure := sniff(a, promptInput); sure {
		return hook
	}
	if configured() {
		return true
	}
	hook, _ := sniff(a, lateInput)
	return hook
}

func sniff(a agent.Agent, wait time.Duration) (hook, sure bool) {
	buf := make([]byte, payloadHead)
	for deadline := time.Now().Add(wait); proc.Readable(os.Stdin, max(0, time.Until(deadline))); time.Sleep(time.Millisecond) {
		n, _ := proc.Peek(os.Stdin, buf)
		head := bytes.TrimSpace(buf[:n])
		if event := a.Payload(head).Event(); event != "" {
			return event != a.Facts().StatusEvent, true
		}
		if len(head) == 0 || head[0] != '{' || time.Now().After(deadline) {
			break
		}
		if line, _, _ := bytes.Cut(head, []byte{'\n'}); gjson.ValidBytes(line) {
			return false, true
		}
		if n == len(buf) {
			break
		}
	}
	return false, false
}
