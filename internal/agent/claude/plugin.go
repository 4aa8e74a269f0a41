package claude

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/files"
	"hookcap/internal/settings"
)

// A plugin is an enabled plugin that is on disk.
type plugin struct {
	id, root string
	// A marketplace's entry for a plugin can declare hooks too.
	marketplace string
	entry       int
}

// enabledPlugins says of each plugin that the settings name whether it is on.
func (l *loader) enabledPlugins() map[string]bool {
	enabled := map[string]bool{}
	for _, f := range l.Files {
		for _, n := range f.Root.Get("enabledPlugins").Members() {
			if !f.Dropped {
				enabled[n.Key] = !n.IsFalse()
			}
		}
	}
	return enabled
}

func pluginsDir() string {
	return cmp.Or(os.Getenv("CLAUDE_CODE_PLUGIN_CACHE_DIR"), filepath.Join(userDir(), "plugins"))
}

// plugins finds the plugins that the settings enable, and those that the arguments name.
func (l *loader) plugins() []plugin {
	enabled := l.enabledPlugins()
	maps.DeleteFunc(enabled, func(_ string, on bool) bool { return !on })
	var plugins []plugin
	if len(enabled) > 0 {
		dir := pluginsDir()
		index := pluginIndex{
			installed:    l.Tree(dir, "installed_plugins.json").Get("plugins"),
			marketplaces: l.Tree(dir, "known_marketplaces.json"),
			catalogs:     map[string]*settings.Node{},
		}
		for _, id := range slices.Sorted(maps.Keys(enabled)) {
			if p := index.find(l, id); p.root != "" {
				plugins = append(plugins, p)
			}
		}
	}
	for _, dir := range l.pluginDirs {
		switch children := pluginsIn(dir, ""); {
		case files.IsFile(dir):
			l.Unread = append(l.Unread, "the packed plugin "+dir)
		case len(children) > 0 && !isPlugin(dir):
			plugins = append(plugins, children...)
		default:
			plugins = append(plugins, plugin{id: filepath.Base(dir), root: dir})
		}
	}
	return plugins
}

// amongSkills ends the id of a plugin that lies in a folder of skills, and needs no installing.
const amongSkills = "@skills-dir"

// pluginsAmongSkills returns the plugins in the skills of some settings folders, less those that are switched off.
func (l *loader) pluginsAmongSkills(dirs []string) (plugins []plugin) {
	for _, dir := range dirs {
		plugins = append(plugins, pluginsIn(filepath.Join(dir, "skills"), amongSkills)...)
	}
	enabled := l.enabledPlugins()
	return slices.DeleteFunc(plugins, func(p plugin) bool {
		on, named := enabled[p.id]
		return named && !on
	})
}

func pluginsIn(dir, idSuffix string) (plugins []plugin) {
	for _, root := range files.In(dir) {
		if isPlugin(root) {
			// A broken manifest is reported when the plugin is loaded.
			name := new(settings.Config).Tree(root, facts.PluginFolder, "plugin.json").Get("name").Str()
			plugins = append(plugins, plugin{id: cmp.Or(name, filepath.Base(root)) + idSuffix, root: root})
		}
	}
	return plugins
}

func isPlugin(dir string) bool { return files.Exists(dir, facts.PluginFolder, "plugin.json") }

// A pluginIndex is Claude Code's record of where plugins are.
type pluginIndex struct {
	installed, marketplaces *settings.Node
	catalogs                map[string]*settings.Node // each marketplace's plugins, by the path of its file
}

func (x pluginIndex) find(l *loader, id string) plugin {
	p := plugin{id: id}
	for _, install := range x.installed.Get(id).OneOrMany() {
		project := install.Get("projectPath").Str()
		if p.root == "" || files.Same(project, l.Project.Dir) || files.Same(project, l.Project.Root) {
			p.root = install.Get("installPath").Str()
		}
	}

	name, from, _ := strings.Cut(id, "@")
	location := x.marketplaces.Get(from, "installLocation").Str()
	if location == "" {
		return p
	}
	catalog := filepath.Join(location, facts.PluginFolder, "marketplace.json")
	if _, ok := x.catalogs[catalog]; !ok {
		x.catalogs[catalog] = l.Tree(catalog).Get("plugins")
	}
	for i, entry := range x.catalogs[catalog].Items() {
		if entry.Get("name").Str() != name {
			continue
		}
		// A plugin from a local folder runs from there, and not from its installed copy.
		if source := entry.Get("source"); source.Is(settings.String) && x.marketplaces.Get(from, "source", "source").Str() == "directory" {
			p.root = filepath.Join(location, source.Text)
		}
		if entry.Get("hooks") != nil {
			p.marketplace, p.entry = catalog, i
		}
	}
	return p
}

func (p plugin) load(l *loader) {
	defer l.Claim(len(l.Files), p.id, p.root)
	first := len(l.Hooks)
	manifest := p.loadHooks(l)
	for _, dir := range p.paths(manifest.Get("skills"), "skills") {
		l.readSkills(dir)
	}
	for _, path := range p.paths(manifest.Get("commands"), "commands") {
		l.readMarkdown(settings.Skill, path, markdownDepth)
	}
	p.supply(l, manifest, l.Hooks[first:])
}

// loadHooks adds the plugin's own hooks, and returns its manifest.
func (p plugin) loadHooks(l *loader) *settings.Node {
	defer l.Claim(len(l.Files), p.id, p.root)
	first := len(l.Hooks)
	manifest := cmp.Or(settings.Read(Agent.Interpret, filepath.Join(p.root, facts.PluginFolder, "plugin.json"), settings.Plugin), &settings.File{})
	l.AddIfAboutHooks(manifest)
	for _, path := range p.paths(manifest.Root.Get("hooks"), "hooks/hooks.json") {
		l.Read(Agent.Interpret, settings.Plugin, path)
	}
	if p.marketplace != "" {
		l.Add(settings.Read(func(f *settings.File) {
			f.Decode(settings.Lenient)
			if listed := f.Root.Get("plugins").Items(); p.entry < len(listed) {
				readInlineHooks(f, listed[p.entry].Get("hooks"))
			}
		}, p.marketplace, settings.Plugin))
	}
	if manifest.Dropped {
		for _, h := range l.Hooks[first:] {
			h.TurnOff(settings.PluginBroken, nil)
		}
	}
	return manifest.Root
}

// paths returns the usual place of a component, and those that the manifest adds.
func (p plugin) paths(declared *settings.Node, usual string) []string {
	paths := []string{filepath.Join(p.root, usual)}
	for _, n := range declared.OneOrMany() {
		if filepath.IsLocal(n.Str()) {
			paths = append(paths, filepath.Join(p.root, n.Text))
		}
	}
	return paths
}
