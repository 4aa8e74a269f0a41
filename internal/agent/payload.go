package agent

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"hookcap/internal/settings"

	"github.com/tidwall/gjson"
)

// Fields says where an agent's payloads hold what hookcap reads. Each is a dotted
// path, or "" if the agent sends no such thing.
type Fields struct {
	Event       string
	Session     string
	Subagent    string // the id of the subagent that the call came from
	Dir         string // the agent's working folder
	Transcript  string
	Prompt      string
	Time        string // when the payload was made, which can differ between the hooks of one occurrence
	LastMessage string // the model's, when it stops
	Continuing  string // true, or a count, while the agent works on because a hook held its stop back

	Tool        string
	CallID      string // is the same for all hooks of one tool call
	Input       string // the object that holds the tool's arguments
	Response    string
	Command     string // the shell tool's command line
	Description string // what the model says of that command

	// Files lists where a tool's input names a file, the usual place first.
	Files []string
	// Texts lists where text of any length stands, the likeliest for a guard to read first.
	Texts []string
	// Others lists the remaining top-level names that some event has.
	Others []string
}

// Top returns the top-level names that some event has.
func (f *Fields) Top() []string {
	named := []string{f.Event, f.Session, f.Subagent, f.Dir, f.Transcript, f.Prompt, f.Time, f.Continuing, f.Tool, f.CallID, f.Input, f.Response}
	return append(slices.DeleteFunc(named, func(name string) bool { return name == "" }), f.Others...)
}

// A Payload is a typed view of a hook's stdin. Each read stops at its field, and agents
// send the small ones first, so a payload that is cut or damaged still yields them.
type Payload struct {
	Raw    []byte
	Fields *Fields
	// ImpliedEvent and ImpliedTool are what its shape tells, where it does not name them.
	ImpliedEvent, ImpliedTool string
}

// JSON returns the payload without the byte order marks that some agents put before it.
func (p Payload) JSON() []byte { return bytes.TrimLeft(p.Raw, settings.UTF8BOM) }

// Get returns the value at a dotted path as text, or "".
func (p Payload) Get(path string) string {
	if !p.mayHave(path) {
		return ""
	}
	value := gjson.GetBytes(p.JSON(), path)
	// Some agents send a tool's input as JSON inside a string.
	if outer, inner, nested := strings.Cut(path, "."); !value.Exists() && nested && outer == p.Fields.Input {
		value = gjson.Get(gjson.GetBytes(p.JSON(), outer).Str, inner)
	}
	return value.String()
}

// mayHave is a search for a path's names, which is much faster than a parse that finds nothing.
func (p Payload) mayHave(path string) bool {
	for name := range strings.SplitSeq(path, ".") {
		if !strings.ContainsFunc(name, func(r rune) bool { return r != '_' && (!isAlphanumeric(r) || r <= '9') }) && !bytes.Contains(p.Raw, []byte(name)) {
			return false
		}
	}
	return path != ""
}

// Event returns the name of the event.
func (p Payload) Event() string { return cmp.Or(p.ImpliedEvent, p.Get(p.Fields.Event)) }

// Tool returns the name of the tool, or "" on an event that is not about one.
func (p Payload) Tool() string { return cmp.Or(p.ImpliedTool, p.Get(p.Fields.Tool)) }

// Session returns the id of the conversation.
func (p Payload) Session() string { return p.Get(p.Fields.Session) }

// Subject returns what the event is about: the command, the file or the prompt, or else
// the first text in the tool's input.
func (p Payload) Subject() string {
	for _, path := range slices.Concat([]string{p.Fields.Command}, p.Fields.Files, []string{p.Fields.Prompt}) {
		if text := p.Get(path); text != "" {
			return text
		}
	}
	for _, value := range gjson.Parse(p.Get(p.Fields.Input)).ForEach {
		if value.Str != "" {
			return value.Str
		}
	}
	return ""
}

// Has reports whether there is a value at a dotted path.
func (p Payload) Has(path string) bool {
	return p.mayHave(path) && gjson.GetBytes(p.JSON(), path).Exists()
}

// Continuing reports whether the agent is only still working because a stop was held back.
func (p Payload) Continuing() bool {
	return !slices.Contains([]string{"", "false", "0"}, p.Get(p.Fields.Continuing))
}
