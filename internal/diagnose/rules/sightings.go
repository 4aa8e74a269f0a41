package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/phrase"
)

// Sightings is what the user's own calls show about the hooks' real setting.
type Sightings struct {
	path      string          // the latest PATH
	variables map[string]bool // that a hook has had
	events    map[string]bool
	fields    map[string]bool // that a payload has had, at the top or in the tool's input
}

// NewSightings returns the Sightings of no calls.
func NewSightings() *Sightings {
	return &Sightings{variables: map[string]bool{}, events: map[string]bool{}, fields: map[string]bool{}}
}

// Note takes in a call that was recorded on this machine.
func (s *Sightings) Note(c *capture.Call, p agent.Payload) {
	s.path = cmp.Or(c.Context.Env["PATH"], s.path)
	for _, name := range slices.AppendSeq(slices.Clone(c.Context.EnvNames), maps.Keys(c.Context.Env)) {
		remember(s.variables, name)
	}
	if len(p.Raw) >= largePayload { // too slow to parse, and small payloads show the same fields
		return
	}
	remember(s.events, p.Event())
	for _, f := range fieldsOf(p) {
		if top, _, nested := strings.Cut(f.path, "."); !nested || top == p.Fields.Input {
			remember(s.fields, f.path)
		}
	}
}

func remember(set map[string]bool, name string) {
	const most = 1000
	if !set[name] && len(set) < most {
		set[phrase.Clip(name)] = true
	}
}
