package fire

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

// AllHosts is the host that stands for each agent which would run the project's hooks.
const AllHosts = "all"

// Hosts returns the names that a user may give for a host.
func Hosts() []string { return append(agents.Names(), AllHosts) }

// Aim returns a shot for each agent that a host's name stands for. Without a name it is
// the first agent that has hooks here. The event and the tool may be "", or another agent's words.
func (r *Range) Aim(host, event, tool string) (shots []Shot, err error) {
	var among []agent.Agent
	switch host {
	case AllHosts:
		among = r.inUse()
	case "": // an agent that has the event by this very name is the one that is meant
		among = r.inUse()
		i := slices.IndexFunc(among, func(a agent.Agent) bool { return spelled(a.Facts().EventNames(), event) != "" })
		among = among[max(i, 0):][:1]
	default:
		a, err := agents.Named(host)
		if err != nil {
			return nil, err
		}
		among = []agent.Agent{a}
	}
	for _, a := range among {
		shot, failed := aim(a, event, tool)
		if err = cmp.Or(err, failed); failed == nil {
			shots = append(shots, shot)
		} else if len(among) > 1 && r.Note != nil {
			r.Note(fmt.Sprintf("%s is left out: %v", a.Facts().Title, failed))
		}
	}
	if shots == nil {
		return nil, err
	}
	return shots, nil
}

// inUse returns the agents that have hooks, those with the project's own first, or else the default one.
func (r *Range) inUse() []agent.Agent {
	var own, others []agent.Agent
	for _, a := range agents.All() {
		if hooks := r.Hooks(a).Hooks; slices.ContainsFunc(hooks, r.owns) {
			own = append(own, a)
		} else if len(r.Hooks(a).Heeded().Hooks) > 0 {
			others = append(others, a)
		}
	}
	if own == nil && others == nil {
		return []agent.Agent{agents.Default()}
	}
	return append(own, others...)
}

// Armed reports whether an agent has any hook that it would run.
func (r *Range) Armed(a agent.Agent) bool {
	return slices.ContainsFunc(r.Hooks(a).Hooks, (*settings.Hook).Live)
}

func aim(a agent.Agent, event, tool string) (Shot, error) {
	facts := a.Facts()
	s := Shot{Agent: a, Event: agents.SameMoment(facts, cmp.Or(event, facts.Events[0].Name))}
	if s.Event == "" {
		return s, fmt.Errorf("%s has no event %q; %s", facts.Title, phrase.Clip(event), phrase.Suggest(event, facts.EventNames()))
	}
	if tool == "" {
		return s, nil
	}
	if a.Payload(facts.Sample(s.Event, "", "")).Tool() == "" {
		return s, fmt.Errorf("%s is not about a tool; leave the tool out, or name an event such as %s", s.Event, facts.Events[0].Name)
	}
	var names []string
	facts = facts.On(s.Event)
	for _, t := range facts.Tools {
		names = append(append(names, t.Name), t.Aliases...)
	}
	// Any other name may be a server's tool, or one of a later release.
	if s.Tool = cmp.Or(spelled(names, tool), counterpart(facts, tool)); s.Tool == "" {
		if i := slices.IndexFunc(names, func(name string) bool { return phrase.IsSlip(tool, name) }); i >= 0 {
			return s, fmt.Errorf("%s has no tool %q; did you mean %s?", facts.Title, tool, names[i])
		}
		s.Tool = tool
	}
	return s, nil
}

// spelled returns the name that a person means, whatever its letter case, or "".
func spelled(names []string, name string) string {
	if slices.Contains(names, name) {
		return name
	}
	if i := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) }); i >= 0 {
		return names[i]
	}
	return ""
}

// counterpart returns an agent's tool for another agent's, or "".
func counterpart(facts *agent.Facts, name string) string {
	for _, other := range agents.All() {
		theirs := other.Facts().SampleOf(name)
		if own := facts.SampleOf(cmp.Or(theirs.Like, theirs.Name)).Name; slices.Contains(facts.SampleTools(), own) {
			return own
		}
	}
	return ""
}
