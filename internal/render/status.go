package render

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"hookcap/internal/agent"
	"hookcap/internal/files"
	"hookcap/internal/history"
	"hookcap/internal/home"
	"hookcap/internal/phrase"
	"hookcap/internal/render/term"
	"hookcap/internal/swap"
	"hookcap/logs"
)

// A Status is the result of hookcap status.
type Status struct {
	swap.Status
	Log    history.Health
	Strays int // the number of logs whose projects are gone
}

// Text implements [Report].
func (s Status) Text(p *Page) {
	p.swapped(s.Status, s.Log.Warnings...)
	if s.On {
		p.plainf("Capture is on in %s; `hookcap off` ends it.", s.Project.Root)
	} else {
		p.plainf("Capture is off in %s; `hookcap on` starts it.", s.Project.Root)
	}
	size := "nothing captured yet"
	if s.Log.Files > 0 {
		size = phrase.Size(s.Log.Bytes) + " in " + phrase.Count(s.Log.Files, "file")
	}
	p.plainf("Log: %s (%s)", s.Project.Log(), size)
	for _, drop := range s.Log.Drops {
		p.Linef("%s", p.Paint(term.Yellow, fmt.Sprintf("Captures were dropped because %s: at least %s, the last at %s. The hooks still ran.",
			drop.Reason, phrase.Count(drop.Count, "time"), drop.Last.Format(time.DateTime))))
	}
	p.Strays(s.Strays)
}

// swapped draws the hooks, then the reasons, which a table would cut short.
func (p *Page) swapped(s swap.Status, warnings ...string) {
	if len(s.Hooks) == 0 {
		p.plainf("No hooks are configured for %s in %s.", s.Agent.Facts().Title, s.Project.Dir)
	}
	source := func(h swap.Hook) string { return fmt.Sprintf("%s:%d", shortPath(s.Project, h.File.Path), h.Line) }
	table := p.Table("EVENT", "MATCHER", "HOOK", "SCOPE", "SOURCE", "CAPTURED")
	for _, h := range s.Hooks {
		style, captured := term.Yellow, "no"
		if h.Captured() {
			style, captured = term.Green, "yes ("+string(h.Route)+")"
		}
		table.Row(style, h.Event, h.Matcher, h.String(), string(h.File.Scope), source(h), captured)
	}
	table.Draw()
	p.Linef("")
	for _, h := range s.Hooks {
		if !h.Captured() && h.Reason != swap.ReasonOff {
			p.plainf("Not captured: %s: %s", source(h), h.Reason)
		}
	}
	if s.Observing {
		p.Linef("%s", observing(s.Agent))
	}
	if len(s.Guests) > 0 && len(s.Hooks) > 0 {
		p.Linef("Only %s's calls are captured. %s can run this project's hooks too, as before.", s.Agent.Facts().Title, strings.Join(s.Guests, " and "))
	}
	for _, warning := range append(each(s.Warnings, swap.Warning.Error), warnings...) {
		p.Linef("%s %s", p.Paint(term.Yellow, "Warning:"), phrase.Line(warning))
	}
}

// shortPath shortens the path of a file in the project or the user's home.
func shortPath(project home.Project, path string) string {
	if short, inside := files.Below(project.Root, path); inside {
		return short
	}
	user, _ := os.UserHomeDir()
	if short, inside := files.Below(user, path); inside {
		return filepath.Join("~", short)
	}
	return path
}

// Rows implements [Report].
func (s Status) Rows() []any {
	type hook struct {
		Event    string     `json:"event"`
		Matcher  string     `json:"matcher"`
		Type     string     `json:"type"`
		Command  string     `json:"command"`
		Scope    string     `json:"scope"`
		File     string     `json:"file"`
		Line     int        `json:"line"`
		Route    swap.Route `json:"route"`
		Captured bool       `json:"captured"`
		Reason   string     `json:"reason"`
	}
	type drop struct {
		Reason string    `json:"reason"`
		Count  int       `json:"count"`
		Last   time.Time `json:"last"`
	}
	hooks := rowsOf(s.Hooks, func(h swap.Hook) hook {
		return hook{h.Event, h.Matcher, h.Type, h.String(), string(h.File.Scope), h.File.Path, h.Line, h.Route, h.Captured(), h.Reason}
	})
	drops := rowsOf(s.Log.Drops, func(d logs.Drop) drop { return drop{d.Reason, d.Count, d.Last} })
	return []any{struct {
		On       bool     `json:"on"`
		Project  string   `json:"project"`
		Log      string   `json:"log"`
		LogFiles int      `json:"log_files"`
		LogBytes int64    `json:"log_bytes"`
		Hooks    []any    `json:"hooks"`
		Dropped  []any    `json:"dropped"`
		Warnings []string `json:"warnings"`
	}{s.On, s.Project.Root, s.Project.Log(), s.Log.Files, s.Log.Bytes, hooks, drops, append(each(s.Warnings, swap.Warning.Error), s.Log.Warnings...)}}
}

// observing says what --observe adds, and what it leaves out.
func observing(a agent.Agent) string {
	var spared []string
	for _, e := range a.Facts().Events {
		if e.PresenceCounts {
			spared = append(spared, e.Name)
		}
	}
	return "Events that have no hook are recorded too" + when(spared != nil, ", but for those where a hook would change what the agent does: "+strings.Join(spared, ", ")) + "."
}
