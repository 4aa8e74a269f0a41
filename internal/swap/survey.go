package swap

import (
	"path/filepath"
	"runtime"

	"hookcap/internal/home"
	"hookcap/internal/host"
	"hookcap/internal/settings"
)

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
