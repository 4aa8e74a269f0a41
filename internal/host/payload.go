package host

import (
	"bytes"
	"strings"

	"github.com/tidwall/gjson"
)

// A Payload holds the fields of a hook's stdin that say what the call was about.
type Payload struct {
	Event string
	Tool  string
}

// ReadPayload picks the fields out of stdin. It stops at the last of them, which
// hosts send before the bulky ones, so a cut or damaged payload still yields them.
func ReadPayload(stdin []byte) Payload {
	return Payload{Event: Field(stdin, "hook_event_name"), Tool: Field(stdin, "tool_name")}
}

// Field returns the value at a dotted path of a payload as text, or "".
func Field(stdin []byte, path string) string {
	return gjson.GetBytes(stdin, path).String()
}

// Sender returns the host that a payload most likely came from.
func Sender(stdin []byte) *Host {
	transcript := Field(stdin, "transcript_path")
	name := transcript[strings.LastIndexAny(transcript, `/\`)+1:]
	if strings.HasPrefix(name, "rollout-") || name == "" && bytes.Contains(stdin, []byte(`"turn_id"`)) {
		return &Codex
	}
	return &Claude
}
