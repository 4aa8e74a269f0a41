package swap

import (
	"path/filepath"
	"reflect"

	"hookcap/internal/agent"
	"hookcap/internal/files"
	"hookcap/internal/settings"
	"hookcap/internal/settings/wrapped"
)

// planEntries returns, for each file that has or needs wrapped entries, all of them
// by the keys of their originals. It lists those files in the state.
func (s *survey) planEntries(saved *state, inPlace bool) map[string]map[string]wrapped.Entry {
	proxy := agent.Proxy(s.agent, saved.Binary, s.Project.Log())
	targets := map[string]map[string]wrapped.Entry{}
	for _, h := range s.hooks {
		if h.Route == "" || h.File.Dropped || h.File.Scope == settings.Managed {
			continue
		}
		to := h.target(proxy, inPlace)
		wrap := !reflect.DeepEqual(to, h.Entry)
		if !wrap && !h.Wrapped {
			continue
		}
		saved.record(h.File.Path).Shared = h.Shared
		if targets[h.File.Path] == nil {
			targets[h.File.Path] = map[string]wrapped.Entry{}
		}
		if wrap {
			targets[h.File.Path][entryKey(h.Event, h.Entry)] = to
		}
	}
	return targets
}

// target returns what the hook's entry should say. Twins get the same answer.
func (h Hook) target(proxy wrapped.Proxy, inPlace bool) wrapped.Entry {
	wanted := h.findTwin(func(t *Hook) bool { return t.Wrapped || t.Route == InPlace && t.Live() })
	barred := h.findTwin(func(t *Hook) bool {
		return t.File.Scope == settings.Managed || t.needsConsent() && !inPlace
	})
	switch {
	case wanted == nil || barred != nil && h.File.Scope == settings.Local:
		return h.Entry
	case barred != nil:
		return h.OnDisk
	}
	// A wrapped twin sets the form if it may not be edited, or if another project may
	// have wrapped twins of its own to match it.
	if t := h.findTwin(func(t *Hook) bool {
		return t.Wrapped && t.File.Scope != settings.Local && (!inPlace || t.Shared && !t.stranded())
	}); t != nil {
		return wrapped.Entry{Command: t.OnDisk.Command, Args: t.OnDisk.Args, Shell: h.Shell}
	}
	if h.findTwin(func(t *Hook) bool { return t.Shared }) != nil {
		proxy.Log = "" // each project's calls go to its own log
	}
	return proxy.Wrap(h.Entry)
}

// prefixFiles returns the files to set the prefix in. In a subfolder that has its
// own settings, the repository's file gets it too: if that sets a prefix, which
// would win, or if it can serve an agent started at the top with the same shim.
func (s *survey) prefixFiles() []string {
	if s.noPrefix != "" {
		return nil
	}
	own, top := s.prefix.fileIn(s.Project.Dir), s.prefix.fileIn(s.Project.Root)
	if own == top || !files.Exists(filepath.Dir(top)) {
		return []string{own}
	}
	atTop := s.Project
	atTop.Dir = atTop.Root
	if _, from := s.currentPrefix(); from != nil && from.Path == top || s.prefix.earlier(s.agent.Load(atTop)) == s.prefix.earlier(s.Config) {
		return []string{own, top}
	}
	return []string{own}
}
