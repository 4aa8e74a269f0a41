package settings

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A claudePlugin is an enabled plugin that is on disk.
type claudePlugin struct {
	id, root string
	// A marketplace's entry for a plugin can declare hooks too.
	marketplace string
	entry       int
}

// claudePlugins finds the plugins that the settings enable.
func claudePlugins(l *loader) []claudePlugin {
	enabled := map[string]bool{}
	for _, f := range l.Files {
		for _, n := range f.root.get("enabledPlugins").members() {
			if !f.Dropped {
				enabled[n.key] = !n.isFalse()
			}
		}
	}
	maps.DeleteFunc(enabled, func(_ string, on bool) bool { return !on })
	var plugins []claudePlugin
	if len(enabled) > 0 {
		dir := cmp.Or(os.Getenv("CLAUDE_CODE_PLUGIN_CACHE_DIR"), filepath.Join(claudeUserDir(), "plugins"))
		index := pluginIndex{
			installed:    readIndex(dir, "installed_plugins.json").get("plugins"),
			marketplaces: readIndex(dir, "known_marketplaces.json"),
			catalogs:     map[string]*node{},
		}
		for _, id := range slices.Sorted(maps.Keys(enabled)) {
			if p := index.find(l, id); p.root != "" {
				plugins = append(plugins, p)
			}
		}
	}
	for _, dir := range l.Plugins {
		plugins = append(plugins, claudePlugin{id: filepath.Base(dir), root: dir})
	}
	return plugins
}

// A pluginIndex is the host's record of where plugins are.
type pluginIndex struct {
	installed, marketplaces *node
	catalogs                map[string]*node // each marketplace's plugins, by the path of its file
}

func (x pluginIndex) find(l *loader, id string) claudePlugin {
	p := claudePlugin{id: id}
	for _, install := range x.installed.get(id).oneOrMany() {
		project := install.get("projectPath").str()
		if p.root == "" || sameFile(project, l.Project.Dir) || sameFile(project, l.Project.Root) {
			p.root = install.get("installPath").str()
		}
	}

	name, from, _ := strings.Cut(id, "@")
	location := x.marketplaces.get(from, "installLocation").str()
	if location == "" {
		return p
	}
	catalog := filepath.Join(location, ".claude-plugin", "marketplace.json")
	if _, ok := x.catalogs[catalog]; !ok {
		x.catalogs[catalog] = readIndex(catalog).get("plugins")
	}
	for i, entry := range x.catalogs[catalog].items() {
		if entry.get("name").str() != name {
			continue
		}
		// A plugin from a local folder runs from there, and not from its installed copy.
		if source := entry.get("source"); source.is(text) && x.marketplaces.get(from, "source", "source").str() == "directory" {
			p.root = filepath.Join(location, source.text)
		}
		if entry.get("hooks") != nil {
			p.marketplace, p.entry = catalog, i
		}
	}
	return p
}

func (p claudePlugin) load(l *loader) {
	first := len(l.Files)
	manifest := p.loadHooks(l)
	for _, dir := range p.paths(manifest.get("skills"), "skills") {
		readSkills(l, dir)
	}
	for _, path := range p.paths(manifest.get("commands"), "commands") {
		readMarkdown(l, Skill, path, markdownDepth)
	}
	p.claim(l.Files[first:])
}

// loadHooks adds the plugin's own hooks, and returns its manifest.
func (p claudePlugin) loadHooks(l *loader) *node {
	first := len(l.Files)
	var manifest *node
	broken := false
	if f := Read(l.Host, filepath.Join(p.root, ".claude-plugin", "plugin.json"), Plugin); f != nil {
		if manifest, broken = f.root, f.Dropped; len(f.Hooks)+len(f.Problems) > 0 {
			l.add(f)
		}
	}
	for _, path := range p.paths(manifest.get("hooks"), "hooks/hooks.json") {
		l.read(Plugin, path)
	}
	if raw, err := readRegular(p.marketplace); p.marketplace != "" && err == nil {
		f := newFile(p.marketplace, Plugin, raw)
		f.decode(true)
		if entries := f.root.get("plugins").items(); p.entry < len(entries) {
			readInlineHooks(f, entries[p.entry].get("hooks"), fmt.Sprintf("/plugins/%d/hooks", p.entry))
		}
		f.finish()
		l.add(f)
	}
	p.claim(l.Files[first:])
	for _, f := range l.Files[first:] {
		for _, h := range f.Hooks {
			if broken {
				h.turnOff(PluginBroken, nil)
			}
		}
	}
	return manifest
}

// paths returns the usual place of a component, and those that the manifest adds.
func (p claudePlugin) paths(declared *node, usual string) []string {
	paths := []string{filepath.Join(p.root, usual)}
	for _, n := range declared.oneOrMany() {
		if filepath.IsLocal(n.str()) {
			paths = append(paths, filepath.Join(p.root, n.text))
		}
	}
	return paths
}

func (p claudePlugin) claim(files []*File) {
	for _, f := range files {
		f.PluginID, f.PluginRoot = p.id, p.root
	}
}

// mayHaveHooks spares most Markdown files their parsing.
func mayHaveHooks(markdown []byte) bool {
	return bytes.Contains(frontMatter(bytes.TrimPrefix(markdown, []byte(utf8BOM))), []byte("hooks"))
}
