package codex

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hookcap/internal/agent/common"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/settings"
)

// A loader reads Codex's files for one project.
type loader struct {
	*settings.Config
	// needsTrust lists for each of a project's files the folders, one of which must be trusted.
	needsTrust map[*settings.File][]string

	// These come from its arguments.
	flags                                 *settings.File
	profile                               string // names a second file of user settings
	ignoreUser, bypassTrust, trustProject bool

	early bool // the release is known to be lastEarly or older
}

func (client) Load(project home.Project, args ...string) *settings.Config {
	return newLoader(project, args).load()
}

// FlagsPath returns the name that Codex gives to the settings of its -c flags.
func FlagsPath() string {
	if runtime.GOOS == "windows" {
		return `C:\<session-flags>\config.toml`
	}
	return "/<session-flags>/config.toml"
}

// userDir resolves links in CODEX_HOME, as Codex does before it makes keys of paths.
func userDir() string {
	dir := settings.UserDir(facts.HomeVar, facts.Folder)
	if os.Getenv(facts.HomeVar) != "" {
		return files.FollowLinks(dir)
	}
	return dir
}

// loadFiles adds the files that are at fixed places.
func (l *loader) loadFiles() {
	managed := settings.ManagedDir("/etc/codex", "/etc/codex", filepath.Join(cmp.Or(os.Getenv("ProgramData"), `C:\ProgramData`), "OpenAI", "Codex"))
	for _, name := range []string{"requirements.toml", "hooks.json", "config.toml"} {
		l.Read(Agent.Interpret, settings.Managed, managed, name)
	}
	user := userDir()
	if user != "" {
		l.Read(Agent.Interpret, settings.User, user, "hooks.json")
		if !l.ignoreUser {
			l.Read(Agent.Interpret, settings.User, user, "config.toml")
		}
		if l.profile != "" {
			l.Read(Agent.Interpret, settings.User, user, l.profile+".config.toml")
		}
	}
	root, checkout := nearestWith(l.Project.Dir, l.rootMarkers()), nearestWith(l.Project.Dir, []string{".git"})
	main := home.MainCheckout(checkout)
	for _, dir := range files.DownTo(root, l.Project.Dir) {
		if !files.Exists(dir, facts.Folder) || files.Same(filepath.Join(dir, facts.Folder), user) {
			continue
		}
		// A worktree gets the hooks of the same folder in the main checkout.
		from := dir
		if below, err := filepath.Rel(checkout, dir); err == nil && filepath.IsLocal(below) {
			from = filepath.Join(main, below)
		}
		for _, name := range []string{"hooks.json", "config.toml"} {
			if f := l.Read(Agent.Interpret, settings.Project, from, facts.Folder, name); f != nil {
				l.needsTrust[f] = []string{dir, root, main}
			}
		}
	}
	l.Add(l.flags)
}

// rootMarkers returns the names of the files that mark the top of a project.
func (l *loader) rootMarkers() []string {
	markers := []string{".git"}
	for _, f := range append(slices.Clip(l.Files), l.flags) {
		if f != nil && f.Root.Get("project_root_markers") != nil {
			markers = f.Root.Get("project_root_markers").Strings()
		}
	}
	return markers
}

// nearestWith returns the nearest folder at or above start that holds one of the
// markers, or else start.
func nearestWith(start string, markers []string) string {
	for dir := start; ; dir = filepath.Dir(dir) {
		if slices.ContainsFunc(markers, func(marker string) bool { return files.Exists(dir, marker) }) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return start
		}
	}
}

// loadPlugins adds the hooks of enabled plugins.
func (l *loader) loadPlugins() {
	if allowed, _ := l.Setting("features", "plugins"); allowed.IsFalse() {
		return
	}
	enabled := map[string]bool{}
	for _, f := range l.Files {
		for _, plugin := range f.Root.Get("plugins").Members() {
			enabled[plugin.Key] = !plugin.Get("enabled").IsFalse()
		}
	}
	for _, id := range slices.Sorted(maps.Keys(enabled)) {
		name, marketplace, _ := strings.Cut(id, "@")
		versions := files.In(filepath.Join(userDir(), "plugins", "cache", marketplace, name))
		if enabled[id] && len(versions) > 0 {
			first, root := len(l.Hooks), slices.MaxFunc(versions, compareVersions)
			l.readPlugin(id, root)
			common.GiveData(&facts, filepath.Join(userDir(), "plugins", "data", name+"-"+marketplace), l.Hooks[first:])
			for _, h := range l.Hooks[first:] {
				for _, variable := range facts.PluginRootVars {
					h.Fill(variable, root)
				}
				h.FillCommand()
			}
		}
	}
}

// compareVersions orders a plugin's folders: by their numbers, and "local" last.
func compareVersions(a, b string) int {
	parts := func(path string) []string {
		if filepath.Base(path) == "local" {
			return []string{strings.Repeat("9", 20)}
		}
		return strings.Split(filepath.Base(path), ".")
	}
	return slices.CompareFunc(parts(a), parts(b), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
}

func (l *loader) readPlugin(id, root string) {
	defer l.Claim(len(l.Files), id, root)
	manifest := settings.Read(Agent.Interpret, filepath.Join(root, facts.PluginFolder, "plugin.json"), settings.Plugin)
	if manifest == nil {
		manifest = settings.Read(Agent.Interpret, filepath.Join(root, ".claude-plugin", "plugin.json"), settings.Plugin)
	}
	if manifest == nil {
		return
	}
	l.AddIfAboutHooks(manifest)
	declared := manifest.Root.Get("hooks").OneOrMany()
	if len(declared) == 0 {
		l.Read(Agent.Interpret, settings.Plugin, root, "hooks", "hooks.json")
	}
	for _, n := range declared {
		if filepath.IsLocal(n.Str()) {
			l.Read(Agent.Interpret, settings.Plugin, root, n.Text)
		}
	}
}

// load reads all the files, and decides which hooks are live.
func (l *loader) load() *settings.Config {
	l.loadFiles()
	l.loadPlugins()
	store := readTrust(l.Files)
	var all, managedOnly *settings.Switch
	stopped := false
	for _, f := range l.Files {
		var refusal *settings.Distrust
		if f.Scope == settings.Project {
			refusal = store.refuseProject(l.trustProject, l.needsTrust[f]...)
		}
		for _, h := range f.Hooks {
			if h.Live() && f.Scope != settings.Managed {
				h.Distrust = cmp.Or(refusal, store.refuseHook(l.trustee(h), l.bypassTrust))
			}
		}
		if refusal != nil || f.Format != settings.TOML {
			continue
		}
		for _, name := range []string{"codex_hooks", "hooks"} {
			all = setSwitch(all, f, false, "features", name)
		}
		if f.Scope == settings.Managed {
			managedOnly = setSwitch(managedOnly, f, true, "allow_managed_hooks_only")
		}
		stopped = stopped || slices.ContainsFunc(f.Problems, func(p settings.Problem) bool { return p.Effect == settings.StopsHost })
	}
	for _, h := range l.Hooks {
		switch {
		case stopped:
			h.TurnOff(settings.HostStopped, nil)
		case all != nil:
			h.TurnOff(settings.Disabled, all)
		case managedOnly != nil && h.File.Scope != settings.Managed:
			h.TurnOff(settings.Disabled, managedOnly)
		case h.Distrust != nil:
			h.TurnOff(settings.Untrusted, nil)
		}
	}
	return l.Config
}

// trustee returns a hook as the release that is being started sees it.
func (l *loader) trustee(h *settings.Hook) identity {
	if l.early {
		return trustee(h).early()
	}
	return trustee(h)
}

// setSwitch returns the switch that turns hooks off once a file has had its say, or nil.
// They are off when the boolean under the keys equals off.
func setSwitch(earlier *settings.Switch, f *settings.File, off bool, keys ...string) *settings.Switch {
	n := f.Root.Get(keys...)
	switch {
	case !n.Is(settings.Bool):
		return earlier
	case n.IsTrue() != off:
		return nil
	}
	return &settings.Switch{File: f, Line: f.LineOf(n), Name: strings.Join(keys, "."), Fix: fmt.Sprintf("%s = %t", n.Key, !off)}
}
