package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/diagnose/rules"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/verdict"
)

// An Occasion answers the question "why did my hook not fire?".
type Occasion struct {
	Event, Tool string
	Firings     []Firing
}

func newOccasion(configs []agent.Config, event, tool string) (o *Occasion, err error) {
	o = &Occasion{Tool: tool}
	if o.Event, err = eventCalled(event, configs); err != nil {
		return nil, err
	}
	for _, c := range configs {
		o.Firings = append(o.Firings, Firings(c, o.Event, tool, nil)...)
	}
	return o, nil
}

// A Firing says whether one configured hook runs on an occasion, and why.
type Firing struct {
	Fires   agent.Answer   `json:"fires"`
	Why     string         `json:"why"`
	Host    string         `json:"host"`
	Event   string         `json:"event"`
	Matcher string         `json:"matcher"`
	Hook    string         `json:"hook"`
	Scope   settings.Scope `json:"scope"`
	File    string         `json:"file"`
	Line    int            `json:"line"`
	Entry   *settings.Hook `json:"-"`
}

// eventCalled returns the event that a person means by name, whatever its letter case.
func eventCalled(name string, configs []agent.Config) (string, error) {
	var names []string
	for _, c := range configs {
		names = append(names, c.Agent.Facts().EventNames()...)
	}
	for _, c := range configs {
		for _, h := range c.Hooks {
			names = append(names, h.Event)
		}
	}
	if i := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) }); i >= 0 {
		return names[i], nil
	}
	if meant := phrase.Nearest(name, names); meant != "" {
		return "", fmt.Errorf("there is no event %q; did you mean %s?", name, meant)
	}
	facts := configs[0].Agent.Facts()
	return "", fmt.Errorf("there is no event %q; name one such as %s or %s", name, facts.EventAt(verdict.GateTool), facts.EventAt(verdict.GateStop))
}

// Firings lists the hooks of an event, misspelt ones included. The subject is what
// matchers test, such as a tool's name; "" leaves it open. The payload may be nil.
func Firings(c agent.Config, event, subject string, payload []byte) []Firing {
	var all []Firing
	matched := matchings{payload: payload}
	for _, h := range c.Hooks {
		if h.Event != event && (h.Off != settings.NoSuchEvent || rules.EventMeant(c.Agent.Facts(), h.Event) != event) {
			continue
		}
		f := Firing{Fires: agent.No, Host: c.Agent.Facts().Name, Event: h.Event, Matcher: h.Matcher, Hook: h.String(), Scope: h.File.Scope, File: h.File.Path, Line: h.Line, Entry: h}
		if f.Why = whyOff(h); h.Live() {
			f.Fires, f.Why = matched.fires(c, h, subject)
		}
		all = append(all, f)
	}
	// Of identical hooks that match, such a host runs the last.
	last := map[string]*settings.Hook{}
	for i, f := range slices.Backward(all) {
		h := f.Entry
		if all[i].Fires == agent.No || !c.Agent.Facts().RunsTwinsOnce {
			continue
		}
		if other := last[h.Identity()]; other != nil {
			all[i].Fires, all[i].Why = agent.No, runsInstead(other)
		} else if all[i].Fires == agent.Yes {
			last[h.Identity()] = h
		}
	}
	return all
}

func runsInstead(h *settings.Hook) string {
	return fmt.Sprintf("%s, that of %s:%d", settings.Duplicate, h.File.Path, h.Line)
}

func whyOff(h *settings.Hook) string {
	switch {
	case h.Off == settings.Duplicate:
		return runsInstead(h.DuplicateOf)
	case h.Off == settings.Disabled && h.DisabledBy != nil:
		return fmt.Sprintf("%s by %s in %s:%d", h.Off, h.DisabledBy.Name, h.DisabledBy.File.Path, h.DisabledBy.Line)
	case h.Off == settings.Untrusted && h.Distrust != nil:
		return h.Distrust.Why
	case h.Off == settings.NoSuchEvent:
		return fmt.Sprintf("%s as %q", h.Off, phrase.Clip(h.Event))
	case h.Off == settings.FileDropped:
		if p, found := h.File.Fatal(); found {
			return fmt.Sprintf("%s, for line %d: %s", h.Off, p.Line, p.Message)
		}
	}
	return string(h.Off)
}

// matchings counts the matchers that took too long, so that many cannot add up to a hang.
type matchings struct {
	stalls  int
	payload []byte
}

func (m *matchings) fires(c agent.Config, h *settings.Hook, subject string) (agent.Answer, string) {
	matcher := c.Agent.Matcher(h.Event, h.Matcher)
	event, _ := c.Agent.Facts().Event(h.Event)
	switch open := subject == "" && m.payload == nil; {
	case open && !matcher.SelectsAll() && matcher.Kind != agent.MatchInvalid:
		return agent.Maybe, fmt.Sprintf("it runs when %s matches %q", event.Subject, h.Matcher)
	case open && h.If != "" && event.AboutTool():
		return agent.Maybe, fmt.Sprintf("it runs only for calls that fit %q", h.If)
	case matcher.Kind == agent.MatchRegexp && m.stalls >= agent.MaxStalls:
		return agent.Maybe, "not tried, after so many matchers that backtrack for too long"
	}
	matches, why := matcher.Answer(subject)
	if matches == agent.Maybe {
		m.stalls++
	}
	if matches != agent.Yes {
		return matches, why
	}
	if answer, condition := agent.If(c.Agent, h.If, h.Event, subject, m.payload, c.Project.Dir); answer != agent.Yes {
		return answer, why + `, but for its "if": ` + condition
	}
	if h.File.Format == settings.FrontMatter {
		return agent.Maybe, fmt.Sprintf("%s, but only while its %s is in use", why, h.File.Scope)
	}
	return agent.Yes, why
}
