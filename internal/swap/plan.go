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
func (s *survey) planEntries(saved *state, inPlace bool) (map[string]map[string]wrapped.Entry, error) {
	proxy := agent.Proxy(s.agent, saved.Binary, s.Project.Log())
	targets := map[string]map[string]wrapped.Entry{}
	for _, h := range s.hooks {
		if h.Route == "" || h.File.Dropped || h.File.Borrowed || h.File.Scope == settings.Managed || h.Off == settings.Elsewhere {
			continue
		}
		to := h.target(proxy, inPlace)
		wrap := !reflect.DeepEqual(to, h.Entry)
		if !wrap && !h.Wrapped {
			continue
		}
		if wrap && h.Args != nil {
			if err := installEntry(saved.Binary, h.Command); err != nil {
				return nil, err
			}
		}
		saved.record(h.File.Path).Shared = h.Shared
		if targets[h.File.Path] == nil {
			targets[h.File.Path] = map[string]wrapped.Entry{}
		}
		if wrap {
			targets[h.File.Path][entryKey(h.Event, h.Entry)] = to
		}
	}
	return targets, nil
}

// target returns what the hook's entry should say. Twins get the same answer.
func (h Hook) target(proxy wrapped.Proxy, inPlace bool) wrapped.Entry {
	wanted := h.findTwin(func(t *Hook) bool {
		return t.Wrapped || t.Route == InPlace && (t.Live() || t.Off == settings.Untrusted)
	})
	barred := h.findTwin(func(t *Hook) bool {
		return t.File.Scope == settings.Managed || t.needsConsent() && !inPlace
	})
	switch {
	case h.findTwin(func(t *Hook) bool { return t.unsafe != "" }) != nil:
		return h.Entry
	case wanted == nil || barred != nil && h.File.Scope == settings.Local:
		return h.Entry
	case barred != nil:
		return h.OnDisk
	}
	// A wrapped twin sets the form if it may not be edited, or if another project may
	// have wrapped twins of its own to match it.
	if t := h.findTwin(func(t *Hook) bool {
		return t.Wrapped && !t.own && (!inPlace || t.Shared && !t.stranded() && !t.outdated())
	}); t != nil {
		return wrapped.Entry{Command: t.OnDisk.Command, Args: t.OnDisk.Args, Shell: h.Shell}
	}
	if h.findTwin(func(t *Hook) bool { return t.Shared }) != nil {
		proxy.Log = "" // each project's calls go to its own log
	}
	if h.Args != nil {
		proxy.Binary, _ = entryPath(h.Command) // it would be unsafe if that failed
	}
	return proxy.Wrap(h.Entry)
}

// prefixFiles returns the files to set the prefix in. An agent reads one in its folder, at
// the top of the repository and in the main checkout, and the last to set a prefix wins.
func (s *survey) prefixFiles() (paths []string) {
	if s.noPrefix != "" {
		return nil
	}
	_, from := s.currentPrefix()
	// Older releases do not read another folder's file, and must not get its prefix by way of ours.
	if from != nil && from.Scope == settings.Local && from.Path != s.prefix.fileIn(s.Project.Dir) && s.prefix.earlier(s.Config) != "" {
		return []string{from.Path}
	}
	hasSettings := func(dir string) bool { return files.Exists(filepath.Dir(s.prefix.fileIn(dir))) }
	// The file at the top serves every folder, unless that would lose a prefix of the user's own.
	atTop := s.Project
	atTop.Dir = atTop.Root
	topServes := s.Project.Dir == atTop.Dir || s.prefix.earlier(s.agent.Load(atTop)) == s.prefix.earlier(s.Config)
	for _, dir := range s.Project.Checkouts() {
		switch path := s.prefix.fileIn(dir); {
		case from != nil && from.Path == path,
			dir == s.Project.Dir && (hasSettings(dir) || !topServes),
			dir == s.Project.Root && topServes && (hasSettings(dir) || !hasSettings(s.Project.Dir)):
			paths = append(paths, path)
		}
	}
	return paths
}
