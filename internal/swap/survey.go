package swap

import (
	"os"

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
	if _, from := s.currentPrefix(); s.prefix == nil {
		s.noPrefix = "the agent has no shell prefix"
	} else if from != nil && from.Scope == settings.Managed {
		s.noPrefix = from.Path + " sets its own shell prefix"
	} else if !s.prefix.ThroughPrefix(s.Config, &settings.Hook{}) {
		s.noPrefix = "the agent uses no shell prefix without Git Bash"
	} else if _, closed := s.prefix.shimFolders(s.Config); closed != nil {
		s.noPrefix = closed.Error()
	}
	shared := map[*settings.File]bool{}
	for _, f := range s.Files {
		shared[f] = isShared(project, f)
	}
	for _, h := range s.Hooks {
		hook := Hook{Hook: h, Route: s.route(h), Shared: shared[h.File]}
		// An agent that has no prefix has no local file either.
		hook.own = h.File.Scope == settings.Local || s.prefix == nil && h.File.Scope == settings.Project && !hook.Shared
		if hook.Route == InPlace {
			hook.unsafe = s.whyUnsafe(h)
		}
		s.hooks = append(s.hooks, hook)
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
	case h.Wrapped || s.noPrefix != "" || !s.prefix.ThroughPrefix(s.Config, h):
		return InPlace
	}
	return Prefix
}

// whyUnsafe says why an entry must be left as the user wrote it, or returns "".
func (s *survey) whyUnsafe(h *settings.Hook) string {
	if h.Args != nil {
		if _, err := entryPath(h.Command); err != nil {
			return err.Error()
		}
	}
	binary, _ := os.Executable()
	return agent.CannotRewrite(h, agent.Proxy(s.agent, binary, s.Project.Log()))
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
		if h.Off != settings.FileDropped && h.Off != settings.Elsewhere {
			key := identity(*h.Hook)
			if !s.agent.Facts().RunsTwinsOnce {
				key += h.File.Path
			}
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
