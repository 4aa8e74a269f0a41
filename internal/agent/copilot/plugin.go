package copilot

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/agent/common"
	"hookcap/internal/settings"
)

// readInstalled reads the plugins that Copilot CLI has copied, and those that it runs from a marketplace in a local folder.
func readInstalled(c *settings.Config, state *settings.Node, user string) {
	enabled, markets := map[string]bool{}, map[string]string{}
	for _, f := range c.Files {
		if f.Scope != settings.User || f.Dropped {
			continue
		}
		for _, plugin := range f.Root.Get("enabledPlugins").Members() {
			enabled[plugin.Key] = plugin.IsTrue()
		}
		for _, market := range f.Root.Get("extraKnownMarketplaces").Members() {
			if source := market.Get("source"); source.Get("source").Str() == "directory" {
				markets[market.Key] = source.Get("path").Str()
			}
		}
	}
	data := func(name, market string) string { return filepath.Join(user, "plugin-data", market, name) }
	for _, plugin := range state.Get("installedPlugins").Items() {
		name, market := plugin.Get("name").Str(), plugin.Get("marketplace").Str()
		if delete(enabled, name+"@"+market); plugin.Get("enabled").IsTrue() {
			// One that came from no marketplace has its data under a digest.
			readPlugin(c, plugin.Get("cache_path").Str(), data(name, cmp.Or(market, "_direct")))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(enabled)) {
		name, market, _ := strings.Cut(id, "@")
		if !enabled[id] || markets[market] == "" {
			continue
		}
		listed := manifestIn(c, markets[market], "marketplace.json").Get("plugins").Items()
		if i := slices.IndexFunc(listed, func(n *settings.Node) bool { return n.Get("name").Str() == name && n.Get("source").Str() != "" }); i >= 0 {
			readPlugin(c, filepath.Join(markets[market], listed[i].Get("source").Str()), data(name, market))
		} else {
			c.Unread = append(c.Unread, "the plugin "+id)
		}
	}
}

func manifestIn(c *settings.Config, root, name string) *settings.Node {
	return cmp.Or(c.Tree(root, name), c.Tree(root, ".github", "plugin", name), c.Tree(root, ".claude-plugin", name))
}

func readPlugin(c *settings.Config, root, data string) {
	manifest := manifestIn(c, root, "plugin.json")
	name := cmp.Or(manifest.Get("name").Str(), filepath.Base(root))
	if manifest.Get("hooks").Is(settings.Object) {
		c.Unread = append(c.Unread, "the hooks in the manifest of the plugin "+name)
	}
	for _, path := range []string{cmp.Or(manifest.Get("hooks").Str(), "hooks.json"), "hooks/hooks.json"} {
		if f := c.Read(Agent.Interpret, settings.Plugin, root, path); f != nil {
			f.PluginID, f.PluginRoot = name, root
			common.GiveData(&facts, data, f.Hooks)
			for _, h := range f.Hooks {
				h.Fill("PLUGIN_ROOT", root)
				h.Fill("CLAUDE_PLUGIN_ROOT", root)
				h.FillCommand()
			}
			return
		}
	}
}
