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
	"runtime"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/files"
	"hookcap/internal/home"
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
	Agent    agent.Agent
	Project  home.Project
	On       bool
	Hooks    []Hook
	Warnings []string // each a cause, then what to do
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

	twins []*Hook // those that must be wrapped alike, itself included
}

// Captured reports whether the hook's calls are recorded.
func (h Hook) Captured() bool { return h.Reason == "" }

// Inspect reports on a project, and changes nothing.
func Inspect(a agent.Swapper, project home.Project) Status {
	return newSurvey(a, project).status(false)
}

// status takes it that every entry that could be wrapped is, if edited is set.
func (s *survey) status(edited bool) Status {
	prefix, _ := s.currentPrefix()
	on := files.Exists(s.Project.State, markerName) || isShim(prefix) ||
		slices.ContainsFunc(s.hooks, func(h Hook) bool { return h.Wrapped && !h.Shared })
	prefixFault := s.prefixFault(prefix)
	for i := range s.hooks {
		switch h := &s.hooks[i]; {
		case !h.Live() && h.Off != settings.Duplicate:
			h.Reason = "not run: " + string(h.Off)
		case h.Route == "":
			h.Reason = h.Type + " hooks start no process"
		case h.stranded():
			h.Reason = "hookcap is no longer at " + wrapped.Binary(h.OnDisk) + "; run `hookcap on --in-place`"
		case h.Wrapped:
		case !on:
			h.Reason = ReasonOff
		case h.Route == Prefix:
			h.Reason = prefixFault
		default:
			h.explainUnwrapped(edited)
		}
	}
	return Status{Agent: s.agent, Project: s.Project, On: on, Hooks: s.hooks, Warnings: s.warnings(on, prefix)}
}

// warnings names what keeps hooks from running as their owner expects.
func (s *survey) warnings(on bool, prefix string) (warnings []string) {
	warn := func(format string, args ...any) {
		if text := fmt.Sprintf(format, args...); !slices.Contains(warnings, text) {
			warnings = append(warnings, text)
		}
	}
	for _, f := range s.Files {
		if p, dropped := f.Fatal(); dropped {
			warn("%s:%d:%d: %s; %s ignores the whole file", f.Path, p.Line, p.Column, p.Message, s.agent.Facts().Title)
		}
	}
	switch {
	case isShim(prefix) && !files.Runnable(prefix):
		warn("%s is gone, so every Bash call and shell-form hook FAILS; run `hookcap on` or `hookcap off` now", prefix)
	case isShim(prefix) && s.prefix.earlier(s.Config) != behindShim(prefix):
		warn("your shell prefix has changed to %q since `on`, and commands do not go through it; run `hookcap on`", s.prefix.earlier(s.Config))
	case on && s.prefix != nil && s.noPrefix != "" && runtime.GOOS != "windows":
		warn("hooks can only be captured in place: %s", s.noPrefix)
	}
	for _, h := range s.hooks {
		switch by := h.DisabledBy; {
		case by != nil:
			warn("hooks are disabled by %s at %s:%d; remove it to have them run", by.Name, by.File.Path, by.Line)
		case h.stranded() && h.Args != nil:
			warn("%s:%d: this exec-form hook FAILS, because %s is gone; run `hookcap on --in-place` or `hookcap off` now", h.File.Path, h.Line, wrapped.Binary(h.OnDisk))
		case h.Wrapped:
			if twin := h.findTwin(func(t *Hook) bool { return !t.Wrapped }); twin != nil {
				warn("%s:%d: this hook may run twice, because only its twin in %s is wrapped; run `hookcap on --in-place` or `hookcap off`", twin.File.Path, twin.Line, h.File.Path)
			}
		}
	}
	return warnings
}

// stranded reports whether the entry calls a hookcap that is not there.
func (h *Hook) stranded() bool { return h.Wrapped && !files.Runnable(wrapped.Binary(h.OnDisk)) }

// prefixFault says why calls through the prefix are not captured, or returns "".
func (s *survey) prefixFault(prefix string) string {
	saved, _ := readState(s.Project.State)
	switch {
	case !isShim(prefix):
		return "the settings no longer name hookcap's shell prefix; run `hookcap on`"
	case !files.Runnable(prefix):
		return "the shim is gone; run `hookcap on`"
	case !strings.Contains(prefix, "/"+filepath.Base(s.Project.State)+"/"):
		return "the shim records for another folder; run `hookcap on`"
	case !files.Exists(s.Project.State, markerName):
		return "`on` or `off` was interrupted; run either again"
	case saved.Binary != "" && !files.Runnable(saved.Binary):
		return "hookcap is no longer at " + saved.Binary + "; run `hookcap on`"
	}
	return ""
}

func (h *Hook) explainUnwrapped(edited bool) {
	managed := h.findTwin(func(t *Hook) bool { return t.File.Scope == settings.Managed })
	other := h.findTwin((*Hook).needsConsent)
	switch {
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

func (h *Hook) needsConsent() bool { return !h.Wrapped && h.File.Scope != settings.Local }

func (h *Hook) findTwin(match func(*Hook) bool) *Hook {
	if i := slices.IndexFunc(h.twins, match); i >= 0 {
		return h.twins[i]
	}
	return nil
}
