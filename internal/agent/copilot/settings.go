package copilot

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/agent/common"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/settings"
)

func (client) Load(project home.Project, given ...string) *settings.Config {
	args, user := common.Args(given), settings.UserDir(facts.HomeVar, ".copilot")
	root := cmp.Or(project.Root, project.Dir)
	if args.Has("--trust-folder") {
		root = project.Dir
	}
	c := &settings.Config{Project: project}
	readFolder(c, settings.User, filepath.Join(user, "hooks"))
	c.Read(Agent.Interpret, settings.User, user, "settings.json")
	readFolder(c, settings.Project, filepath.Join(root, facts.Folder))
	c.Read(common.Borrow(Agent.Interpret), settings.Project, root, common.SharedFolder, "settings.json")
	c.Read(common.Borrow(Agent.Interpret), settings.Local, root, common.SharedFolder, "settings.local.json")
	c.Read(Agent.Interpret, settings.Project, root, ".github", "copilot", "settings.json")
	c.Read(Agent.Interpret, settings.Local, root, ".github", "copilot", "settings.local.json")
	state := c.Tree(user, "config.json")
	readInstalled(c, state, user)
	for _, dir := range args.Options("--plugin-dir") {
		readPlugin(c, common.Under(project.Dir, dir.Value), "")
	}

	var allOff *settings.Switch
	for _, f := range c.Files {
		if n := f.Root.Get("disableAllHooks"); n != nil && !f.Dropped && strings.HasPrefix(filepath.Base(f.Path), "settings.") {
			allOff = switchIn(f)
		}
	}
	distrust := distrustOf(state, args, root)
	for _, h := range c.Hooks {
		h.Dir = common.Under(root, cmp.Or(h.Dir, h.File.PluginRoot))
		if !isSettings(h.File) {
			h.Env = append(h.Env, hookDirVar+"="+filepath.Dir(h.File.Path))
		}
		if off := cmp.Or(allOff, switchIn(h.File)); off != nil {
			h.TurnOff(settings.Disabled, off)
		} else if distrust != nil && (h.File.Scope == settings.Project || h.File.Scope == settings.Local) {
			h.Distrust = distrust
			h.TurnOff(settings.Untrusted, nil)
		}
	}
	return c
}

// readFolder reads the files at any depth, in the order in which their hooks run.
func readFolder(c *settings.Config, scope settings.Scope, dir string) {
	var paths []string
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) == ".json" {
			paths = append(paths, path)
		}
		return nil // a folder that cannot be read has no hooks for Copilot either
	})
	for _, path := range slices.Backward(paths) {
		c.Read(Agent.Interpret, scope, path)
	}
}

// switchIn returns a file's disableAllHooks if that is on. In a file of hooks it covers that file alone.
func switchIn(f *settings.File) *settings.Switch {
	n := f.Root.Get("disableAllHooks")
	if !n.IsTrue() {
		return nil
	}
	return &settings.Switch{File: f, Line: f.LineOf(n), Name: n.Key, Fix: `"disableAllHooks": false`}
}

func distrustOf(state *settings.Node, args common.Args, root string) *settings.Distrust {
	if args.Has("--trust-folder") || os.Getenv("COPILOT_ALLOW_ALL") == "true" || os.Getenv("GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS") == "true" ||
		slices.ContainsFunc(state.Get("trustedFolders").Strings(), func(folder string) bool { return files.Within(files.FollowLinks(folder), root) }) {
		return nil
	}
	return &settings.Distrust{
		Project: true, Asks: true, Why: "the folder is not trusted yet, and with -p " + facts.Title + " does not ask",
		Fix: "start copilot in it once and trust it, or pass --trust-folder",
	}
}
