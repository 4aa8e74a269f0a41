package codex

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"hookcap/internal/settings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// An identity is what trust is given to: one handler, with its event and matcher.
type identity struct {
	// Source is the path of the file, or for a plugin "name@marketplace:relative/path".
	Source       string
	Event        string
	Group, Index int
	Matcher      *string
	Handler      handler
}

// A handler holds the fields that Codex hashes, in the order that it hashes them.
// A nil field was not set.
type handler struct {
	ContextLimit  *uint64        `json:"additionalContextLimit,omitzero"`
	Async         *bool          `json:"async,omitzero"`
	Command       *string        `json:"command,omitzero"` // the one for this operating system
	Input         jsontext.Value `json:"input,omitzero"`   // compact, with sorted keys
	OnFailure     *string        `json:"onFailure,omitzero"`
	Server        *string        `json:"server,omitzero"`
	StatusMessage *string        `json:"statusMessage,omitzero"`
	Timeout       *uint64        `json:"timeout,omitzero"`
	Tool          *string        `json:"tool,omitzero"`
	Type          string         `json:"type"`
}

// Trust returns the key under which Codex keeps a hook's state, and the hash that it trusts it by.
func Trust(h *settings.Hook) (key, hash string) { return trustee(h).key(), trustee(h).hash() }

// key returns the name under which Codex keeps the hook's state. It is positional.
func (h identity) key() string {
	return fmt.Sprintf("%s%s%d:%d", h.Source, h.eventPart(), h.Group, h.Index)
}

// early returns the hook as releases up to lastEarly see it.
func (h identity) early() identity {
	if h.Handler.OnFailure = nil; h.Handler.Type != "command" {
		h.Handler.ContextLimit = nil
	}
	return h
}

func (h identity) eventPart() string { return ":" + snakeCase(h.Event) + ":" }

// hash returns the digest that Codex compares with the trusted one.
func (h identity) hash() string {
	hashed := struct {
		Event   string    `json:"event_name"`
		Hooks   []handler `json:"hooks"`
		Matcher *string   `json:"matcher,omitzero"`
	}{Event: snakeCase(h.Event), Hooks: []handler{h.Handler.normal(h.Event)}}
	if event, _ := facts.Event(h.Event); event.Subject != "" {
		hashed.Matcher = h.Matcher
	}
	// Only a malformed Input can fail, and then no trusted hash should match.
	canonical, _ := json.Marshal(hashed, jsontext.AllowInvalidUTF8(true))
	sum := sha256.Sum256(canonical)
	return "sha256:" + hex.EncodeToString(sum[:])
}

const (
	defaultContextLimit = 2500
	maxShutdownTimeout  = 3
)

// normal applies Codex's defaults and limits, so that equivalent entries hash alike.
func (h handler) normal(eventName string) handler {
	h.Timeout = new(timeout(eventName, h.Timeout))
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

// timeout returns the seconds that Codex allows a hook, given those that it asks for.
func timeout(eventName string, asked *uint64) uint64 {
	event, _ := facts.Event(eventName)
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

// trustee returns a hook as Codex's trust sees it.
func trustee(h *settings.Hook) identity {
	n := h.Node
	t := identity{Source: keySource(h), Event: h.Event, Group: h.Group, Index: h.Index, Handler: handler{
		Type: h.Type, Timeout: optionalCount(n.Get("timeout")), StatusMessage: optionalText(n.Get("statusMessage")),
		OnFailure: optionalText(n.Get("onFailure")), ContextLimit: optionalCount(n.Get("additionalContextLimit")),
	}}
	if h.MatcherNode != nil {
		t.Matcher = &h.Matcher
	}
	if h.IsCommand() {
		t.Handler.Command, t.Handler.Async = optionalText(localCommand(n)), &h.Async
		return t
	}
	t.Handler.Server, t.Handler.Tool = optionalText(n.Get("server")), optionalText(n.Get("tool"))
	if input := n.Get("input"); input != nil {
		t.Handler.Input = appendSortedJSON(nil, input)
	}
	return t
}

func optionalText(n *settings.Node) *string {
	if n.Is(settings.String) {
		return &n.Text
	}
	return nil
}

func appendSortedJSON(b []byte, n *settings.Node) []byte {
	switch n.Type {
	case settings.String:
		return append(b, settings.Quote(n.Text)...)
	case settings.Array:
		b = append(b, '[')
		for i, item := range n.Children {
			b = appendSortedJSON(appendComma(b, i), item)
		}
		return append(b, ']')
	case settings.Object:
		b = append(b, '{')
		members := slices.SortedFunc(slices.Values(n.Children), func(a, b *settings.Node) int { return strings.Compare(a.Key, b.Key) })
		for i, member := range members {
			b, _ = jsontext.AppendQuote(appendComma(b, i), member.Key)
			b = appendSortedJSON(append(b, ':'), member)
		}
		return append(b, '}')
	case settings.Number:
		// A number keeps serde_json's inner form on its way through TOML.
		return append(b, `{"$serde_json::private::Number":"`+n.Text+`"}`...)
	default:
		return append(b, n.Text...)
	}
}

func appendComma(b []byte, i int) []byte {
	if i > 0 {
		return append(b, ',')
	}
	return b
}

// keySource returns the part of a hook's trust key that names its file.
func keySource(h *settings.Hook) string {
	f := h.File
	if f.Scope != settings.Plugin {
		return f.Path
	}
	if filepath.Base(f.Path) == "plugin.json" {
		index := slices.IndexFunc(f.Root.Get("hooks").OneOrMany(), func(inline *settings.Node) bool {
			return inline.Get("hooks", h.Event) == h.EventNode
		})
		return fmt.Sprintf("%s:plugin.json#hooks[%d]", f.PluginID, index)
	}
	below, _ := filepath.Rel(f.PluginRoot, f.Path)
	return f.PluginID + ":" + filepath.ToSlash(below)
}
