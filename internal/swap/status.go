// Package swap puts hookcap into Claude Code's settings while the agent runs, and
// takes it out again.
//
// There are two routes, for disjoint hooks. Shell-form hooks on Unix go through a
// shim that the prefix variable names. Other entries are rewritten in place.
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

	"hookcap/internal/home"
	"hookcap/internal/host"
	"hookcap/internal/settings"
	"hookcap/internal/wrapped"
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

	stored wrapped.Entry // what the file says, wrapped or not
	twins  []*Hook       // those that must be wrapped alike, itself included
}

// Captured reports whether the hook's calls are recorded.
func (h Hook) Captured() bool { return h.Reason == "" }

func (h Hook) original() wrapped.Entry {
	return wrapped.Entry{Command: h.Command, Args: h.Args, Shell: h.Shell}
}

// Inspect reports on a project, and changes nothing.
func Inspect(project home.Project) Status { return newSurvey(project).status(false) }

// status takes it that every entry that could be wrapped is, if edited is set.
func (s *survey) status(edited bool) Status {
	prefix, _ := s.Env(host.Claude.PrefixVar)
	on := exists(filepath.Join(s.Project.State, markerName)) || isShim(prefix) ||
		slices.ContainsFunc(s.hooks, func(h Hook) bool { return h.Wrapped && !h.Shared })
	prefixFault := s.prefixFault(prefix)
	for i := range s.hooks {
		switch h := &s.hooks[i]; {
		case !h.Live() && h.Off != settings.Duplicate:
			h.Reason = "not run: " + string(h.Off)
		case h.Route == "":
			h.Reason = h.Type + " hooks start no process"
		case h.stranded():
			h.Reason = "hookcap is no longer at " + wrapped.Binary(h.stored) + "; run `hookcap on --in-place`"
		case h.Wrapped:
		case !on:
			h.Reason = ReasonOff
		case h.Route == Prefix:
			h.Reason = prefixFault
		default:
			h.explainUnwrapped(edited)
		}
	}
	return Status{On: on, Hooks: s.hooks, Warnings: s.warnings(on, prefix)}
}

// warnings names what keeps hooks from running as their owner expects.
func (s *survey) warnings(on bool, prefix string) (warnings []string) {
	warn := func(format string, args ...any) {
		if text := fmt.Sprintf(format, args...); !slices.Contains(warnings, text) {
			warnings = append(warnings, text)
		}
	}
	for _, f := range s.Files {
		if p, dropped := fatalProblem(f); dropped {
			warn("%s:%d:%d: %s; %s ignores the whole file", f.Path, p.Line, p.Column, p.Message, s.Host.Title)
		}
	}
	switch earlier := earlierPrefix(s.Config); {
	case isShim(prefix) && !runnable(prefix):
		warn("%s is gone, so every Bash call and shell-form hook FAILS; run `hookcap on` or `hookcap off` now", prefix)
	case isShim(prefix) && earlier != behindShim(prefix):
		warn("your shell prefix has changed to %q since `on`, and commands do not go through it; run `hookcap on`", earlier)
	case on && s.noPrefix != "" && runtime.GOOS != "windows":
		warn("hooks can only be captured in place: %s", s.noPrefix)
	}
	for _, h := range s.hooks {
		switch by := h.DisabledBy; {
		case by != nil:
			warn("hooks are disabled by %s at %s:%d; remove it to have them run", by.Name, by.File.Path, by.Line)
		case h.stranded() && h.Args != nil:
			warn("%s:%d: this exec-form hook FAILS, because %s is gone; run `hookcap on --in-place` or `hookcap off` now", h.File.Path, h.Line, wrapped.Binary(h.stored))
		case h.Wrapped:
			if twin := h.findTwin(func(t *Hook) bool { return !t.Wrapped }); twin != nil {
				warn("%s:%d: this hook may run twice, because only its twin in %s is wrapped; run `hookcap on --in-place` or `hookcap off`", twin.File.Path, twin.Line, h.File.Path)
			}
		}
	}
	return warnings
}

// stranded reports whether the entry calls a hookcap that is not there.
func (h *Hook) stranded() bool { return h.Wrapped && !runnable(wrapped.Binary(h.stored)) }

// prefixFault says why calls through the prefix are not captured, or returns "".
func (s *survey) prefixFault(prefix string) string {
	saved, _ := readState(s.Project.State)
	switch {
	case !isShim(prefix):
		return "the settings no longer name hookcap's shell prefix; run `hookcap on`"
	case !runnable(prefix):
		return "the shim is gone; run `hookcap on`"
	case !strings.Contains(prefix, "/"+filepath.Base(s.Project.State)+"/"):
		return "the shim records for another folder; run `hookcap on`"
	case !exists(filepath.Join(s.Project.State, markerName)):
		return "`on` or `off` was interrupted; run either again"
	case saved.Binary != "" && !runnable(saved.Binary):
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

// fatalProblem returns the first reason for which the host ignores a file.
func fatalProblem(f *settings.File) (settings.Problem, bool) {
	i := slices.IndexFunc(f.Problems, func(p settings.Problem) bool { return p.Effect != settings.DropsEntry })
	if i < 0 {
		return settings.Problem{}, false
	}
	return f.Problems[i], true
}
