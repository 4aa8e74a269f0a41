package swap

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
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
	// An older release does not read another folder's file. A shim in this folder would make it run that file's prefix.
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

// apply makes the edits, one a file, and returns the files that changed.
func (s *survey) apply(saved *state, options Options, earlier string) (edited []string, err error) {
	marker := s.Project.Marker()
	if name := s.agent.Facts().Name; saved.Hosts == nil && files.Exists(marker) {
		saved.Hosts = slices.Compact([]string{agents.Default().Facts().Name, name})
	} else if !slices.Contains(saved.Hosts, name) {
		saved.Hosts = append(saved.Hosts, name)
	}
	saved.Root = s.Project.Root
	targets, err := s.planEntries(saved, options.InPlace)
	if err != nil {
		return nil, err
	}
	prefixFiles := s.prefixFiles()
	for _, path := range prefixFiles {
		saved.record(path)
		if targets[path] == nil {
			targets[path] = map[string]wrapped.Entry{}
		}
	}
	if err := saved.save(s.Project.State); err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(targets)) {
		install := func(u undo) (shimPath string, err error) {
			r := saved.record(path)
			if u == madeFile && (!files.Exists(filepath.Dir(path)) || undoOf(r.Shim) == madeFolder) {
				u = madeFolder
			}
			shim := agent.Shim{Binary: saved.Binary, Log: s.Project.Log(), Earlier: earlier, Marker: marker}
			if r.Shim, err = s.prefix.install(shim, s.Config, string(u), s.prefix.script(shim, s.Config)); err != nil {
				return "", err
			}
			return r.Shim, saved.save(s.Project.State)
		}
		changed, err := editFile(path, func(content []byte) ([]byte, error) {
			content, err := rewrap(path, content, func(event string, e wrapped.Entry) (wrapped.Entry, bool) {
				to, ok := targets[path][entryKey(event, e)]
				return to, ok
			})
			if err != nil || !slices.Contains(prefixFiles, path) {
				return content, err
			}
			if content, err = s.prefix.set(content, install); err != nil || !options.Observe {
				return content, err
			}
			return addObservers(content, agent.Unobserved(s.agent, s.Config, func(h *settings.Hook) bool { return s.route(h) == Prefix }))
		})
		if err != nil {
			return edited, err
		} else if changed {
			edited = append(edited, path)
		}
	}
	return edited, files.WriteOwn(marker, nil, 0o600)
}
