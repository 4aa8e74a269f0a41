package trial

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/diagnose"
	"hookcap/internal/environ"
	"hookcap/internal/files"
	"hookcap/internal/settings"
	"hookcap/internal/world"
)

// A site says where the folders of a recorded call are on this machine.
type site struct {
	project, dir string
	plugin       string // "" if the hook is no plugin's, or that is not to be found
	moves        world.Moves
	// entry is the configured hook that the call came from, if that had to be looked for.
	entry *settings.Hook
	// gone is set when the project has moved, and the recorded folder is not on this machine.
	gone bool
	// lost is set when the project has no folder that answers to the recorded one.
	lost bool
}

// locate finds a call's folders on this machine. The user's project stands in for the recorded one,
// unless the recorded one still exists inside it, or the call is from the project's own log.
func (p *Planner) locate(c *diagnose.Analysis) site {
	was := world.PlacesOf(c.Call)
	s := site{project: p.Project.Dir}
	here := func(dir string) bool { return c.Context.OS == runtime.GOOS && !c.Redacted && files.IsDir(dir) }
	if here(was.Project) && (p.ProjectLog || files.Within(p.Project.Root, files.FollowLinks(was.Project))) {
		s.project = was.Project
	} else if p.Own && c.Context.Project == "" && was.Project == c.Context.Dir {
		was.Project = "" // nothing says which project it was in
	}
	s.moves = s.moves.Add(was.Project, s.project).Add(was.Home, environ.Get(p.environ(), world.HomeVar()))

	// A stranger's call stays inside the project, wherever the capture says that it ran.
	below, inside := world.Below(was.Project, c.Context.Dir)
	if inside {
		s.dir = world.Find(s.project, below, c.Redacted)
	}
	switch {
	case s.dir == "" && p.atHome(c) && files.IsDir(c.Context.Dir):
		s.dir = c.Context.Dir
	case s.dir == "":
		s.dir, s.lost = s.project, inside || p.atHome(c)
	case s.dir != filepath.Join(append([]string{s.project}, below...)...): // a real folder was found for a masked name
		s.moves = s.moves.Add(c.Context.Dir, s.dir)
	}
	s.gone = was.Project != "" && was.Project != s.project && !here(c.Context.Dir)

	if p.atHome(c) && files.IsDir(was.Plugin) {
		s.plugin = was.Plugin
		if _, inProject := world.Below(was.Project, was.Plugin); inProject {
			s.plugin = s.moves.Path(was.Plugin)
		}
	} else if c.Redacted || was.Plugin != "" {
		plugins := p.findPlugins(c, was, s.moves)
		if s.entry = p.findEntry(c, s, plugins); s.entry != nil {
			s.plugin = s.entry.File.PluginRoot
		} else if len(plugins) > 0 {
			s.plugin = plugins[0]
		}
	}
	s.moves = s.moves.Add(was.Plugin, s.plugin)
	return s
}

// findPlugins returns where a call's plugin may be: where the user has said, in the same
// place as before, or in the project, which may be the repository of one or of many.
func (p *Planner) findPlugins(c *diagnose.Analysis, was world.Places, moves world.Moves) (found []string) {
	facts := c.Agent.Facts()
	if was.Plugin == "" {
		return nil
	}
	found = append(found, environ.Get(p.environ(), facts.PluginRootVars[0]))
	for _, move := range moves {
		if below, inside := world.Below(move.From, was.Plugin); inside {
			found = append(found, world.Find(move.To, below, c.Redacted))
		}
	}
	for _, depth := range []string{".", "*", "*/*"} {
		manifests, _ := fs.Glob(os.DirFS(p.Project.Root), path.Join(depth, facts.PluginFolder)) // the pattern is valid
		for _, manifest := range manifests {
			found = append(found, filepath.Join(p.Project.Root, path.Dir(manifest)))
		}
	}
	return slices.DeleteFunc(found, func(dir string) bool { return dir == "" })
}

// findEntry returns the configured hook whose command is the recorded one, or could be if that is masked.
// Among several it goes by the recorded script, and then by the line.
func (p *Planner) findEntry(c *diagnose.Analysis, s site, plugins []string) (best *settings.Hook) {
	was, hooks := world.PlacesOf(c.Call), slices.Clone(p.Config(c.Agent).Hooks)
	below, _ := world.Below(was.Plugin, cmp.Or(c.Hook, &capture.Definition{}).File)
	for _, plugin := range plugins { // it need not be enabled here
		if file := settings.Read(c.Agent.Interpret, filepath.Join(append([]string{plugin}, below...)...), settings.Plugin); below != nil && file != nil {
			file.PluginRoot, hooks = plugin, append(hooks, file.Hooks...)
		}
	}
	bestScore := 0
	for _, hook := range hooks {
		if !hook.IsCommand() || hook.Event != cmp.Or(c.Event, hook.Event) || (hook.File.PluginRoot == "") != (was.Plugin == "") || !p.couldHaveRun(c, hook, s.moves.Add(was.Plugin, hook.File.PluginRoot)) {
			continue
		}
		score := 1
		if c.Hook != nil && c.Hook.Line == hook.Line {
			score++
		}
		if c.World != nil && len(c.World.Scripts) > 0 {
			now := world.Observe(p.ForHook(c.Call, c.Agent, hook).Under(Folder(s.dir)).Scene(), "").Scripts
			if len(now) > 0 && strings.HasPrefix(now[0].Sum, c.World.Scripts[0].Sum) {
				score += 2
			}
		}
		if score > bestScore {
			best, bestScore = hook, score
		}
	}
	return best
}

// couldHaveRun compares commands with their folders filled in, which an agent may or may not have done.
func (p *Planner) couldHaveRun(c *diagnose.Analysis, hook *settings.Hook, moves world.Moves) bool {
	written, recorded := append([]string{cmp.Or(hook.Filled, hook.CommandOn(c.Context.OS))}, hook.Args...), c.Command.Args
	if c.Command.Text != "" {
		recorded = []string{c.Command.Text}
	}
	for _, name := range c.Agent.Facts().PluginDataVars { // it was the sender's folder, or else it is not filled in
		if data := c.Context.Env[name]; data != "" {
			recorded = mapped(recorded, strings.NewReplacer(data, "${"+name+"}").Replace)
		}
	}
	filled := p.placeholders(c.Agent, hook)
	// An agent quotes a folder only if its path needs that.
	even := func(text string) string { return strings.NewReplacer(`\`, "/", "'", "").Replace(filled.Replace(text)) }
	return slices.EqualFunc(recorded, written, func(recorded, written string) bool {
		return slices.ContainsFunc([]string{recorded, string(moves.Text([]byte(recorded)))}, func(recorded string) bool {
			return even(recorded) == even(written) || c.Redacted && world.CouldBe(even(recorded), even(written))
		})
	})
}

// EntryOf returns the hook in this project's settings that a call came from, or nil.
func (p *Planner) EntryOf(c *diagnose.Analysis) *settings.Hook {
	s := p.locate(c)
	if s.entry != nil {
		return s.entry
	}
	return p.findEntry(c, s, nil)
}
