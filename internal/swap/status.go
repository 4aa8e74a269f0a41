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

// A survey is a project's settings, read once.
type survey struct {
	*settings.Config
	hooks []Hook
	// noPrefix says why the prefix route is closed, or is "".
	noPrefix string
}

func newSurvey(project home.Project) *survey {
	s := &survey{Config: settings.Load(&host.Claude, project)}
	_, from := s.Env(host.Claude.PrefixVar)
	switch {
	case runtime.GOOS == "windows":
		s.noPrefix = "the shell prefix is not used on Windows"
	case from != nil && from.Scope == settings.Managed:
		s.noPrefix = from.Path + " sets its own shell prefix"
	case len(shimFolders(project)) == 0:
		s.noPrefix = errNoShimFolder.Error()
	}
	for _, f := range s.Files {
		stored, shared := wrappedEntries(f.Path, f.Raw), isShared(project, f)
		for _, h := range f.Hooks {
			hook := Hook{Hook: h, Route: s.route(h), Shared: shared}
			hook.stored = hook.original()
			if e, ok := stored[entryKey(h.Event, hook.stored)]; ok && h.Wrapped {
				hook.stored = e
			}
			s.hooks = append(s.hooks, hook)
		}
	}
	s.findTwins()
	return s
}

func (s *survey) route(h *settings.Hook) Route {
	switch {
	case !h.IsCommand():
		return ""
	case h.Wrapped || h.Args != nil || h.Shell == "powershell" || s.noPrefix != "":
		return InPlace
	}
	return Prefix
}

// findTwins groups the entries that the host may run as one. Wrapping only some of
// them would make it run two.
func (s *survey) findTwins() {
	identity := func(h settings.Hook) string {
		h.If = "" // edits pick entries without regard to it
		return h.Identity()
	}
	groups := map[string][]*Hook{}
	for i, h := range s.hooks {
		if h.Off != settings.FileDropped {
			key := identity(*h.Hook)
			groups[key] = append(groups[key], &s.hooks[i])
		}
	}
	for _, twins := range groups {
		for _, h := range twins {
			h.twins = twins
		}
	}
}

func isShared(project home.Project, f *settings.File) bool {
	return f.Scope == settings.User || f.PluginRoot != "" || f.Scope != settings.Local && !within(project.Root, followLinks(f.Path))
}

func within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// Inspect reports on a project, and changes nothing.
func Inspect(project home.Project) Status { return newSurvey(project).status(false) }

// status takes it that every entry that could be wrapped is, if edited is set.
func (s *survey) status(edited bool) Status {
	prefix, _ := s.Env(host.Claude.PrefixVar)
	status := Status{Hooks: s.hooks}
	status.On = exists(filepath.Join(s.Project.State, markerName)) || isShim(prefix) ||
		slices.ContainsFunc(s.hooks, func(h Hook) bool { return h.Wrapped && !h.Shared })
	warn := func(format string, args ...any) {
		if text := fmt.Sprintf(format, args...); !slices.Contains(status.Warnings, text) {
			status.Warnings = append(status.Warnings, text)
		}
	}
	for _, f := range s.Files {
		if p, dropped := fatalProblem(f); dropped {
			warn("%s:%d:%d: %s; %s ignores the whole file", f.Path, p.Line, p.Column, p.Message, s.Host.Title)
		}
	}
	prefixFault := s.prefixFault(prefix)
	if isShim(prefix) && !runnable(prefix) {
		warn("%s is gone, so every Bash call and shell-form hook FAILS; run `hookcap on` or `hookcap off` now", prefix)
	} else if status.On && s.noPrefix != "" && runtime.GOOS != "windows" {
		warn("hooks can only be captured in place: %s", s.noPrefix)
	}
	for i := range s.hooks {
		h := &s.hooks[i]
		switch binary := wrapped.Binary(h.stored); {
		case h.DisabledBy != nil:
			h.Reason = "not run: " + string(h.Off)
			warn("hooks are disabled by %s at %s:%d; remove it to have them run", h.DisabledBy.Name, h.DisabledBy.File.Path, h.DisabledBy.Line)
		case !h.Live() && h.Off != settings.Duplicate:
			h.Reason = "not run: " + string(h.Off)
		case h.Route == "":
			h.Reason = h.Type + " hooks start no process"
		case h.Wrapped && !runnable(binary):
			h.Reason = "hookcap is no longer at " + binary + "; run `hookcap on --in-place`"
			if h.Args != nil {
				warn("%s:%d: this exec-form hook FAILS, because %s is gone; run `hookcap on --in-place` or `hookcap off` now", h.File.Path, h.Line, binary)
			}
		case h.Wrapped:
			if twin := h.findTwin(func(t *Hook) bool { return !t.Wrapped }); twin != nil {
				warn("%s:%d: this hook may run twice, because only its twin in %s is wrapped; run `hookcap on --in-place` or `hookcap off`", twin.File.Path, twin.Line, h.File.Path)
			}
		case !status.On:
			h.Reason = ReasonOff
		case h.Route == Prefix:
			h.Reason = prefixFault
		default:
			h.explainUnwrapped(edited)
		}
	}
	return status
}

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
