// Package swap puts hookcap between an agent and its hooks, and takes it out again.
// [On] and [Off] edit the settings, even while the agent runs. A [Run] edits no file.
//
// On has two routes, for different hooks. Where the agent has a prefix, hooks go
// through a shim that it names. Other entries are rewritten in place.
//
// Every edit is a splice of bytes, made atomically, and says by itself how it is
// undone. [Off] therefore works on a file that others have written since, after a
// kill at any step, and after hookcap's folder is lost. docs/swap.md has the details.
package swap

import (
	"fmt"
	"path/filepath"
	"slices"

	"hookcap/internal/agent"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/settings/wrapped"
)

// A Route is a way that a hook's calls reach hookcap.
type Route string

// The routes.
const (
	Prefix  Route = "prefix"
	InPlace Route = "in-place"
)

// ReasonOff is the Reason of a hook that lacks nothing but [On].
const ReasonOff = "capture is off"

// A Status says what is captured in a project.
type Status struct {
	Agent   agent.Agent
	Project home.Project
	On      bool
	Hooks   []Hook
	// ByPrefix is set when the prefix route is open, so that hooks which are added later are captured too.
	ByPrefix bool
	Warnings []Warning
	// Observing is set when events that have no hook are recorded too.
	Observing bool
	// Guests names the other agents that seem to be used here. They run these hooks too, uncaptured.
	Guests []string
}

// A Warning is something that keeps hooks from running, or from being captured, as their owner expects.
type Warning struct {
	phrase.Obstacle
	// Broken is set when the swap itself is at fault, and is then the file that holds the edit.
	Broken string
}

// Count returns the number of hooks that the agent starts as processes, and how many of them are captured.
func (s Status) Count() (running, captured int) {
	for _, h := range s.Hooks {
		if h.Live() && h.Route != "" {
			if running++; h.Captured() {
				captured++
			}
		}
	}
	return running, captured
}

// A Hook is a configured hook, and its part in the swap.
type Hook struct {
	*settings.Hook
	Route  Route  // "" for a hook that is no command
	Reason string // why it is not captured; "" if it is
	// NeedsConsent is set when only Options.InPlace is lacking.
	NeedsConsent bool
	// Shared is set when other projects load its file too.
	Shared bool

	own    bool    // its file is the one that `on` edits without asking
	unsafe string  // why its entry must not be rewritten, or ""
	twins  []*Hook // those that must be wrapped alike, itself included
}

// Captured reports whether the hook's calls are recorded.
func (h Hook) Captured() bool { return h.Reason == "" }

// Inspect reports on a project, and changes nothing.
func Inspect(a agent.Swapper, project home.Project) Status {
	return newSurvey(a, project).status(false)
}

// status gives each hook its reason. Edited says that every entry which could be wrapped has just been.
func (s *survey) status(edited bool) Status {
	prefix, _ := s.currentPrefix()
	saved, _ := readState(s.Project.State)
	on := files.Exists(s.Project.Marker()) && saved.covers(s.agent) || isShim(prefix) ||
		slices.ContainsFunc(s.hooks, func(h Hook) bool { return h.Wrapped && !h.Shared && !h.File.Borrowed })
	prefixFault := s.prefixFault(prefix)
	for i := range s.hooks {
		switch h := &s.hooks[i]; {
		case !h.Live() && h.Off != settings.Duplicate:
			h.Reason = "not run: " + WhyOff(s.agent, h.Hook)
		case h.Route == "":
			h.Reason = h.Type + " hooks start no process"
		case h.File.Borrowed:
			h.Reason = "it is left alone: " + h.unsafe
		case h.stranded():
			h.Reason = "hookcap is no longer at " + wrapped.Binary(h.OnDisk) + "; run `hookcap on --in-place`"
		case h.Wrapped:
		case !on:
			h.Reason = ReasonOff
		case h.Route == Prefix && prefixFault != nil:
			h.Reason = prefixFault.Error()
		case h.Route == Prefix:
		default:
			h.explainUnwrapped(edited)
		}
	}
	status := Status{Agent: s.agent, Project: s.Project, On: on, ByPrefix: s.noPrefix == "", Hooks: s.hooks, Warnings: s.warnings(on, prefix)}
	status.Observing = slices.ContainsFunc(s.Files, func(f *settings.File) bool { return f.Observers > 0 })
	for _, guest := range s.agent.Facts().Guests {
		if guest.UsedIn(s.Project) {
			status.Guests = append(status.Guests, guest.Title)
		}
	}
	return status
}

// WhyOff says why an agent does not run a hook.
func WhyOff(a agent.Agent, h *settings.Hook) string {
	switch facts := a.Facts(); h.Off {
	case settings.Untrusted:
		return h.Distrust.Why
	case settings.NoSuchEvent:
		return fmt.Sprintf("%s in %s, the newest release that hookcap knows", h.Off, facts.Checked())
	case settings.Elsewhere:
		return fmt.Sprintf("%s reads its file only when it is started in %s", facts.Title, filepath.Dir(filepath.Dir(h.File.Path)))
	}
	return string(h.Off)
}

func (h *Hook) explainUnwrapped(edited bool) {
	unsafe := h.findTwin(func(t *Hook) bool { return t.unsafe != "" })
	managed := h.findTwin(func(t *Hook) bool { return t.File.Scope == settings.Managed })
	other := h.findTwin((*Hook).needsConsent)
	switch {
	case unsafe != nil:
		h.Reason = "it is left alone: " + unsafe.unsafe
	case managed != nil:
		h.Reason = "it would take an edit of managed settings"
	case other == nil && !edited:
		h.Reason = "it is newer than the swap; run `hookcap on`"
	case edited:
		h.Reason = "its entry is written in a way that hookcap cannot edit"
	case h.needsConsent():
		h.Reason, h.NeedsConsent = "its file must be edited; use `hookcap on --in-place`", true
	default:
		h.Reason = "its twin in " + other.File.Path + " must be edited too; use `hookcap on --in-place`"
	}
}

func (h *Hook) needsConsent() bool { return !h.Wrapped && !h.own }

func (h *Hook) findTwin(match func(*Hook) bool) *Hook {
	if i := slices.IndexFunc(h.twins, match); i >= 0 {
		return h.twins[i]
	}
	return nil
}
