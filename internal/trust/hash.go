package trust

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"hookcap/internal/host"
)

// A Hook is what trust is given to: one handler, with its event and matcher.
type Hook struct {
	// Source is the path of the file, or for a plugin "name@marketplace:relative/path".
	Source       string
	Event        string
	Group, Index int
	Matcher      *string
	Handler      Handler
}

// A Handler holds the fields that Codex hashes, in the order that it hashes them.
// A nil field was not set.
type Handler struct {
	ContextLimit  *uint64        `json:"additionalContextLimit,omitzero"`
	Async         *bool          `json:"async,omitzero"`
	Command       *string        `json:"command,omitzero"` // the one for this operating system
	Input         jsontext.Value `json:"input,omitzero"`   // compact, with sorted keys
	Server        *string        `json:"server,omitzero"`
	StatusMessage *string        `json:"statusMessage,omitzero"`
	Timeout       *uint64        `json:"timeout,omitzero"`
	Tool          *string        `json:"tool,omitzero"`
	Type          string         `json:"type"`
}

// Key returns the name under which Codex keeps the hook's state. It is positional.
func (h Hook) Key() string {
	return fmt.Sprintf("%s%s%d:%d", h.Source, h.eventPart(), h.Group, h.Index)
}

func (h Hook) eventPart() string { return ":" + snakeCase(h.Event) + ":" }

// Hash returns the digest that Codex compares with the trusted one.
func (h Hook) Hash() string {
	identity := struct {
		Event   string    `json:"event_name"`
		Hooks   []Handler `json:"hooks"`
		Matcher *string   `json:"matcher,omitzero"`
	}{Event: snakeCase(h.Event), Hooks: []Handler{h.Handler.normal(h.Event)}}
	if event, _ := host.Codex.Event(h.Event); event.Subject != "" {
		identity.Matcher = h.Matcher
	}
	// Only a malformed Input can fail, and then no trusted hash should match.
	canonical, _ := json.Marshal(identity, jsontext.AllowInvalidUTF8(true))
	sum := sha256.Sum256(canonical)
	return "sha256:" + hex.EncodeToString(sum[:])
}

const (
	defaultContextLimit = 2500
	maxShutdownTimeout  = 3
)

// normal applies Codex's defaults and limits, so that equivalent entries hash alike.
func (h Handler) normal(eventName string) Handler {
	h.Timeout = new(Timeout(eventName, h.Timeout))
	if h.Type == "command" && h.Async == nil {
		h.Async = new(false)
	}
	if h.Type == "mcp_tool" && h.Input == nil {
		h.Input = jsontext.Value("{}")
	}
	if h.ContextLimit != nil && (*h.ContextLimit == defaultContextLimit || !takesContext(eventName)) {
		h.ContextLimit = nil
	}
	return h
}

// Timeout returns the seconds that Codex allows a hook, given those that it asks for.
func Timeout(eventName string, asked *uint64) uint64 {
	event, _ := host.Codex.Event(eventName)
	switch {
	case asked == nil:
		return uint64(event.Timeout.Seconds())
	case eventName == "SessionEnd" || eventName == "Interrupt":
		return min(max(*asked, 1), maxShutdownTimeout)
	}
	return max(*asked, 1)
}

// takesContext reports whether an event's hooks can add to the model's context.
func takesContext(event string) bool {
	switch event {
	case "PreToolUse", "PostToolUse", "SessionStart", "UserPromptSubmit", "SubagentStart":
		return true
	}
	return false
}

func snakeCase(event string) string {
	var b strings.Builder
	for i, r := range event {
		if i > 0 && unicode.IsUpper(r) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}
