package swap

import (
	"runtime"

	"hookcap/internal/agent"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/settings"
)

// A survey is a project's settings, read once.
type survey struct {
	*settings.Config
	agent agent.Swapper
	hooks []Hook
	// prefix is nil for an agent that has none.
	prefix *prefixRoute
	// noPrefix says why the prefix route is closed, or is "".
	noPrefix string
}

func newSurvey(a agent.Swapper, project home.Project) *survey {
	s := &survey{Config: a.Load(project), agent: a, prefix: prefixOf(a)}
	switch _, from := s.currentPrefix(); {
	case s.prefix == nil || runtime.GOOS == "windows":
		s.noPrefix = "the shell prefix is not used here"
	case from != nil && from.Scope == settings.Managed:
		s.noPrefix = from.Path + " sets its own shell prefix"
	case len(s.prefix.shimFolders(project)) == 0:
		s.noPrefix = errNoShimFolder.Error()
	}
	for _, f := range s.Files {
		shared := isShared(project, f)
		for _, h := range f.Hooks {
			s.hooks = append(s.hooks, Hook{Hook: h, Route: s.route(h), Shared: shared})
		}
	}
	s.findTwins()
	return s
}

// currentPrefix returns the prefix that the settings give, and the file that gives it.
func (s *survey) currentPrefix() (string, *settings.File) {
	if s.prefix == nil {
		return "", nil
	}
	return s.Env(s.prefix.variable)
}

func (s *survey) route(h *settings.Hook) Route {
	switch {
	case !h.IsCommand():
		return ""
	case h.Wrapped || s.noPrefix != "" || !s.prefix.ThroughPrefix(h):
		return InPlace
	}
	return Prefix
}

// findTwins groups the entries that the agent may run as one. Wrapping only some of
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
	return f.Scope == settings.User || f.PluginRoot != "" || f.Scope != settings.Local && !files.Within(project.Root, files.FollowLinks(f.Path))
}
