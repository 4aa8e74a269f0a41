package codex

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"hookcap/internal/agent"
	"hookcap/internal/settings"
)

// An identity is what trust is given to: one handler, with its event and matcher.
type identity struct {
	// Source is the path of the file, or for a plugin "name@marketplace:relative/path".
	Source       string
	Event        string
	Group, Index int
	Matcher      *settings.Node // nil if there is none
	// Handler holds the fields that Codex hashes. Its command is the one for this operating system.
	Handler table
}

// Trust returns the key under which Codex keeps a hook's state, and the hash that it trusts it by.
// hookcap never stores trust. Tests do, to stand in for a user who has approved the hook.
func Trust(h *settings.Hook) (key, hash string) { return trustee(h).key(), trustee(h).hash() }

// trustee returns a hook as Codex's trust sees it.
func trustee(h *settings.Hook) identity {
	handler, texts := table{"type": h.Type}, []string{"statusMessage", "onFailure"}
	if h.IsCommand() {
		handler["command"], handler["async"] = localCommand(h.Node).Str(), h.Async
	} else {
		texts, handler["input"] = append(texts, "server", "tool"), hashedForm(cmp.Or(h.Node.Get("input"), &settings.Node{Type: settings.Object}))
	}
	for _, name := range texts {
		if n := h.Node.Get(name); n.Is(settings.String) {
			handler[name] = n.Text
		}
	}
	for _, name := range []string{"timeout", facts.ContextLimitField} {
		if count, ok := countIn(h.Node.Get(name)); ok {
			handler[name] = count
		}
	}
	return identity{keySource(h), h.Event, h.Group, h.Index, h.MatcherNode, handler}
}

// hashedForm returns the input of an MCP tool as it goes into the hash.
func hashedForm(n *settings.Node) any {
	switch n.Type {
	case settings.String:
		return n.Text
	case settings.Array:
		items := make([]any, len(n.Children))
		for i, item := range n.Children {
			items[i] = hashedForm(item)
		}
		return items
	case settings.Object:
		members := table{}
		for _, member := range n.Children {
			members[member.Key] = hashedForm(member)
		}
		return members
	case settings.Number:
		// A number keeps serde_json's inner form on its way through TOML.
		return table{"$serde_json::private::Number": n.Text}
	default:
		return jsontext.Value(n.Text)
	}
}

// key returns the name under which Codex keeps the hook's state. It is positional.
func (h identity) key() string {
	return fmt.Sprintf("%s%s%d:%d", h.Source, h.eventPart(), h.Group, h.Index)
}

func (h identity) eventPart() string { return ":" + snakeCase(h.Event) + ":" }

// early returns the hook as releases up to lastEarly see it.
func (h identity) early() identity {
	h.Handler = maps.Clone(h.Handler)
	if delete(h.Handler, "onFailure"); h.Handler["type"] != "command" {
		delete(h.Handler, facts.ContextLimitField)
	}
	return h
}

const (
	defaultContextLimit uint64 = 2500
	maxShutdownTimeout  uint64 = 3
)

// hash returns the digest that Codex compares with the trusted one. Codex applies its defaults
// and limits first, so that equivalent entries hash alike.
func (h identity) hash() string {
	event, _ := facts.Event(h.Event)
	handler := maps.Clone(h.Handler)
	if asked, ok := handler["timeout"].(uint64); ok {
		handler["timeout"] = timeout(h.Event, asked)
	} else {
		handler["timeout"] = uint64(event.Timeout.Seconds())
	}
	takesContext := slices.ContainsFunc(event.Specific, func(m agent.Member) bool { return m.Name == "additionalContext" })
	if handler[facts.ContextLimitField] == defaultContextLimit || !takesContext {
		delete(handler, facts.ContextLimitField)
	}
	hashed := table{"event_name": snakeCase(h.Event), "hooks": []table{handler}}
	if event.Subject != "" && h.Matcher != nil {
		hashed["matcher"] = h.Matcher.Str()
	}
	// Only a malformed input can fail, and then no trusted hash should match.
	canonical, _ := json.Marshal(hashed, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return fmt.Sprintf("sha256:%x", sha256.Sum256(canonical))
}

// timeout returns the seconds that Codex allows a hook, given those that it asks for.
func timeout(event string, asked uint64) uint64 {
	if event == "SessionEnd" || event == "Interrupt" {
		asked = min(asked, maxShutdownTimeout)
	}
	return max(asked, 1)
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
