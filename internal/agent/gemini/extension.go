package gemini

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"hookcap/internal/agent/common"
	"hookcap/internal/files"
	"hookcap/internal/settings"
)

func readExtensions(c *settings.Config, args common.Args) {
	dir, chosen := filepath.Join(userDir(), "extensions"), args.Options("-e", "--extensions")
	enablement := c.Tree(dir, "extension-enablement.json")
	for _, installed := range files.In(dir) {
		root := installed
		if install := c.Tree(root, ".gemini-extension-install.json"); install.Get("type").Str() == "link" {
			root = install.Get("source").Str()
		}
		manifest := c.Tree(root, facts.PluginFolder)
		name := manifest.Get("name").Str()
		active := enabledIn(c.Project.Dir, enablement.Get(name, "overrides").Strings())
		if len(chosen) > 0 {
			active = slices.ContainsFunc(chosen, func(o common.Option) bool { return slices.Contains(strings.Split(o.Value, ","), name) })
		}
		if name == "" || !active {
			continue
		}
		if f := c.Read(Agent.Interpret, settings.Plugin, root, "hooks", "hooks.json"); f != nil {
			f.PluginID, f.PluginRoot = name, root
			supply(f, manifest, installed, c.Project.Dir)
		}
	}
}

// supply fills in the variables of an extension's entries, and gives them its settings. Gemini CLI keeps
// those in a file called .env, but for the sensitive ones.
func supply(f *settings.File, manifest *settings.Node, installed, project string) {
	var env, secrets []string
	saved := sync.OnceValue(func() string {
		content, _ := files.Read(filepath.Join(installed, ".env")) // without it, nothing is set
		return strings.TrimPrefix(string(content), settings.UTF8BOM)
	})
	for _, setting := range manifest.Get("settings").Items() {
		name := setting.Get("envVar").Str()
		if setting.Get("sensitive").IsTrue() {
			secrets = append(secrets, name)
			continue
		}
		for line := range strings.Lines(saved()) {
			if value, found := strings.CutPrefix(strings.TrimSpace(line), name+"="); found {
				env = append(env, name+"="+strings.Trim(value, `"'`))
			}
		}
	}
	for _, h := range f.Hooks {
		h.Fill("extensionPath", f.PluginRoot)
		h.Fill("workspacePath", project)
		h.Fill("/", string(filepath.Separator))
		h.Fill("pathSeparator", string(filepath.Separator))
		h.Env, h.Secrets = append(h.Env, env...), secrets
	}
}

// enabledIn applies an extension's rules, such as "!/home/*", of which the last that fits the folder counts.
func enabledIn(dir string, rules []string) bool {
	enabled, folder := true, "/"+strings.Trim(filepath.ToSlash(dir), "/")+"/"
	for _, rule := range rules {
		path, negated := strings.CutPrefix(rule, "!")
		if path, below := strings.CutSuffix(path, "*"); path == folder || below && strings.HasPrefix(folder, path) {
			enabled = !negated
		}
	}
	return enabled
}
