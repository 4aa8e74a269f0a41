package swap

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/files"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/settings/wrapped"
)

// What can be wrong with a swap that is in place.

const onAgain, onOrOff = "run `hookcap on`", "run `hookcap on` or `hookcap off` now"

// warnings names what keeps hooks from running, or from being captured, as their owner expects.
func (s *survey) warnings(on bool, prefix string) (warnings []Warning) {
	warn := func(broken, remedy, format string, args ...any) {
		if w := (Warning{phrase.Obstacle{Cause: fmt.Sprintf(format, args...), Remedy: remedy}, broken}); !slices.Contains(warnings, w) {
			warnings = append(warnings, w)
		}
	}
	title := s.agent.Facts().Title
	for _, f := range s.Files {
		if p, dropped := f.Fatal(); dropped {
			warn("", p.Consequence(title), "%s:%d:%d: %s", f.Path, p.Line, p.Column, p.Message)
		}
	}
	for _, unread := range s.Unread {
		warn("", "hooks may be added or switched off there", "hookcap cannot read %s", unread)
	}
	local := ""
	if _, from := s.currentPrefix(); from != nil {
		local = from.Path
	} else if s.prefix != nil {
		local = s.prefix.fileIn(s.Project.Dir)
	}
	byPrefix := func(h Hook) bool { return h.Route == Prefix && h.Live() }
	switch fault := s.prefixFault(prefix); {
	case isShim(prefix) && !files.Runnable(prefix):
		warn(local, onOrOff, "%s is gone, so every Bash call and shell-form hook FAILS", prefix)
	case s.hiddenShim() != "":
		warn(local, onOrOff, "every Bash call FAILS: it goes through %s, and %s", prefix, s.hiddenShim())
	case isShim(prefix) && s.prefix.earlier(s.Config) != behindShim(prefix):
		warn(local, onAgain, "your shell prefix has changed to %q since `on`, and commands do not go through it", s.prefix.earlier(s.Config))
	case on && s.prefix != nil && s.noPrefix != "":
		warn("", s.noPrefix, "hooks can only be captured in place")
	case fault != nil && (isShim(prefix) || on && slices.ContainsFunc(s.hooks, byPrefix)):
		warn(local, fault.Remedy, "shell-form hooks run, but are not captured here: %s", fault.Cause)
	case s.prefixFromElsewhere() && slices.ContainsFunc(s.hooks, byPrefix):
		warn("", s.oneFolderRemedy(), "under %s %s, shell-form hooks run but are not captured here: that release does not read %s",
			title, s.agent.Facts().LastToReadOneFolder, local)
	}
	const inPlaceOrOff = "run `hookcap on --in-place` or `hookcap off`"
	for _, h := range s.hooks {
		at := fmt.Sprintf("%s:%d", h.File.Path, h.Line)
		switch by := h.DisabledBy; {
		case h.File.Borrowed:
		case by != nil:
			warn("", "remove it to have them run", "hooks are disabled by %s at %s:%d", by.Name, by.File.Path, by.Line)
		case h.stranded() && h.Args != nil:
			warn(h.File.Path, inPlaceOrOff+" now", "%s: this exec-form hook FAILS, because %s is gone", at, wrapped.Binary(h.OnDisk))
		case h.stranded():
			warn(h.File.Path, inPlaceOrOff, "%s: this hook runs, but is not captured, because %s is gone", at, wrapped.Binary(h.OnDisk))
		case h.outdated() && len(s.agent.Facts().Guests) > 0:
			warn("", inPlaceOrOff, "%s: an earlier hookcap rewrote this hook in a form that other agents cannot run", at)
		}
		if twin := h.findTwin(func(t *Hook) bool { return !t.Wrapped }); h.Wrapped && twin != nil {
			warn(h.File.Path, inPlaceOrOff, "%s:%d: this hook may run twice, because only its twin in %s is wrapped", twin.File.Path, twin.Line, h.File.Path)
		}
	}
	return warnings
}

// stranded reports whether the entry calls a hookcap that is not there.
func (h *Hook) stranded() bool { return h.Wrapped && !files.Runnable(wrapped.Binary(h.OnDisk)) }

// outdated reports whether the entry has a form that only its own agent can run.
func (h *Hook) outdated() bool {
	if h.Args != nil {
		return h.Wrapped && !strings.Contains(h.OnDisk.Command, entryName)
	}
	return h.Wrapped && !wrapped.SparesGuests(h.OnDisk)
}

// hiddenShim says why the agent cannot start the shim that the settings name, or returns "".
func (s *survey) hiddenShim() string {
	if prefix, _ := s.currentPrefix(); isShim(prefix) {
		return s.prefix.RefusesPrefix(s.Config, prefix)
	}
	return ""
}

// prefixFault says why calls through the prefix are not captured, or returns nil.
func (s *survey) prefixFault(prefix string) *phrase.Obstacle {
	saved, _ := readState(s.Project.State)
	facts, fault := s.agent.Facts(), &phrase.Obstacle{Remedy: onAgain}
	switch {
	case !isShim(prefix):
		fault.Cause = "the settings no longer name hookcap's shell prefix"
	case !files.Runnable(prefix):
		fault.Cause = "the shim is gone"
	case !strings.Contains(prefix, "/"+filepath.Base(s.Project.State)+"/"):
		fault.Cause = "the shim records for another folder, in " + cmp.Or(logOf(prefix), "another HOOKCAP_HOME")
	case !files.Exists(s.Project.Marker()):
		fault.Cause, fault.Remedy = "`on` or `off` was interrupted", "run either again"
	case saved.Binary != "" && !files.Runnable(saved.Binary):
		fault.Cause = "hookcap is no longer at " + saved.Binary
	case s.prefixFromElsewhere() && agent.UpTo(facts.RunningVersion(), facts.LastToReadOneFolder):
		fault.Cause, fault.Remedy = facts.Title+" "+facts.RunningVersion()+" does not read the file that names hookcap's shell prefix", s.oneFolderRemedy()
	default:
		return nil
	}
	return fault
}

// prefixFromElsewhere reports whether a shim is named only by the settings of other folders than the agent's own.
func (s *survey) prefixFromElsewhere() bool {
	prefix, _ := s.currentPrefix()
	return isShim(prefix) && !slices.ContainsFunc(s.Files, func(f *settings.File) bool {
		return f.Path == s.prefix.fileIn(s.Project.Dir) && !f.Dropped && isShim(f.Env[s.prefix.variable])
	})
}

func (s *survey) oneFolderRemedy() string {
	return "upgrade it, or use `hookcap run " + s.agent.Facts().Name + "`"
}
