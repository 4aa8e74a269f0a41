package settings

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hookcap/internal/trust"
)

// codex is Codex's dialect.
type codex struct{}

// CodexFlagsPath returns the name that Codex gives to the settings of its -c flags.
func CodexFlagsPath() string {
	if runtime.GOOS == "windows" {
		return `C:\<session-flags>\config.toml`
	}
	return "/<session-flags>/config.toml"
}

// codexUserDir resolves links in CODEX_HOME, as Codex does before it makes keys of paths.
func codexUserDir() string {
	dir := userDir("CODEX_HOME", ".codex")
	if resolved, err := filepath.EvalSymlinks(dir); err == nil && os.Getenv("CODEX_HOME") != "" {
		return resolved
	}
	return dir
}

func codexManagedDir() string {
	if runtime.GOOS == "windows" {
		return managedDir(filepath.Join(cmp.Or(os.Getenv("ProgramData"), `C:\ProgramData`), "OpenAI", "Codex"))
	}
	return managedDir("/etc/codex")
}

func (codex) loadMain(l *loader) {
	for _, name := range []string{"requirements.toml", "hooks.json", "config.toml"} {
		l.read(Managed, codexManagedDir(), name)
	}
	user := codexUserDir()
	if user != "" {
		l.read(User, user, "hooks.json")
		if !slices.Contains(l.Without, User) {
			l.read(User, user, "config.toml")
		}
		if l.Profile != "" {
			l.read(User, user, l.Profile+".config.toml")
		}
	}
	root, checkout := nearestWith(l.Project.Dir, rootMarkers(l)), nearestWith(l.Project.Dir, []string{".git"})
	main := mainCheckout(checkout)
	for _, dir := range downTo(root, l.Project.Dir) {
		if !exists(dir, ".codex") || sameFile(filepath.Join(dir, ".codex"), user) {
			continue
		}
		// A worktree gets the hooks of the same folder in the main checkout.
		from := dir
		if below, err := filepath.Rel(checkout, dir); err == nil && filepath.IsLocal(below) {
			from = filepath.Join(main, below)
		}
		for _, name := range []string{"hooks.json", "config.toml"} {
			if f := l.read(Project, from, ".codex", name); f != nil {
				f.needsTrust = []string{dir, root, main}
			}
		}
	}
	l.add(l.Flags)
}

// rootMarkers returns the names of the files that mark the top of a project.
func rootMarkers(l *loader) []string {
	markers := []string{".git"}
	for _, f := range append(slices.Clip(l.Files), l.Flags) {
		if f != nil && f.root.get("project_root_markers") != nil {
			markers = nil
			for _, marker := range f.root.get("project_root_markers").items() {
				markers = append(markers, marker.text)
			}
		}
	}
	return markers
}

// nearestWith returns the nearest folder at or above start that holds one of the
// markers, or else start.
func nearestWith(start string, markers []string) string {
	for dir := start; ; dir = filepath.Dir(dir) {
		if slices.ContainsFunc(markers, func(marker string) bool { return exists(dir, marker) }) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return start
		}
	}
}

// mainCheckout returns the checkout that root is a git worktree of, or else root.
func mainCheckout(root string) string {
	link, _ := readRegular(filepath.Join(root, ".git"))
	gitDir, ok := strings.CutPrefix(string(link), "gitdir:")
	if gitDir = strings.TrimSpace(gitDir); !filepath.IsAbs(gitDir) {
		gitDir = filepath.Join(root, gitDir)
	}
	if worktrees := filepath.Dir(gitDir); ok && filepath.Base(worktrees) == "worktrees" {
		return filepath.Dir(filepath.Dir(worktrees))
	}
	return root
}

// loadRest adds the hooks of enabled plugins.
func (codex) loadRest(l *loader) {
	enabled, allowed := map[string]bool{}, true
	for _, f := range l.Files {
		if feature := f.root.get("features", "plugins"); feature != nil {
			allowed = !feature.isFalse()
		}
		for _, plugin := range f.root.get("plugins").members() {
			enabled[plugin.key] = !plugin.get("enabled").isFalse()
		}
	}
	for _, id := range slices.Sorted(maps.Keys(enabled)) {
		name, marketplace, _ := strings.Cut(id, "@")
		versions := entries(filepath.Join(codexUserDir(), "plugins", "cache", marketplace, name))
		if allowed && enabled[id] && len(versions) > 0 {
			readCodexPlugin(l, id, slices.MaxFunc(versions, compareVersions))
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

func readCodexPlugin(l *loader, id, root string) {
	first := len(l.Files)
	manifest := Read(l.Host, filepath.Join(root, ".codex-plugin", "plugin.json"), Plugin)
	if manifest == nil {
		manifest = Read(l.Host, filepath.Join(root, ".claude-plugin", "plugin.json"), Plugin)
	}
	if manifest == nil {
		return
	}
	if len(manifest.Hooks)+len(manifest.Problems) > 0 {
		l.add(manifest)
	}
	declared := manifest.root.get("hooks").oneOrMany()
	if len(declared) == 0 {
		l.read(Plugin, root, "hooks", "hooks.json")
	}
	for _, n := range declared {
		if filepath.IsLocal(n.str()) {
			l.read(Plugin, root, n.text)
		}
	}
	for _, f := range l.Files[first:] {
		f.PluginID, f.PluginRoot = id, root
	}
}

// keySource returns the part of a hook's trust key that names its file.
func keySource(h *Hook) string {
	f := h.File
	if f.Scope != Plugin {
		return f.Path
	}
	if filepath.Base(f.Path) == "plugin.json" {
		index, _, _ := strings.Cut(strings.TrimPrefix(h.Pointer, "/hooks/"), "/")
		if index == "hooks" {
			index = "0"
		}
		return f.PluginID + ":plugin.json#hooks[" + index + "]"
	}
	below, _ := filepath.Rel(f.PluginRoot, f.Path)
	return f.PluginID + ":" + filepath.ToSlash(below)
}

// readTrust collects the trust state. A project cannot vouch for itself.
func readTrust(files []*File) *trust.Store {
	store := &trust.Store{Projects: map[string]bool{}, Hashes: map[string]string{}, Disabled: map[string]bool{}}
	for _, f := range files {
		if f.Format != TOML || f.Scope == Project {
			continue
		}
		for _, project := range f.root.get("projects").members() {
			if level := project.get("trust_level"); level != nil {
				store.Projects[project.key] = level.str() == "trusted"
			}
		}
		if f.Scope == Managed {
			continue
		}
		for _, state := range f.root.get("hooks", "state").members() {
			if hash := state.get("trusted_hash"); hash.is(text) {
				store.Hashes[state.key] = hash.text
			}
			if enabled := state.get("enabled"); enabled.is(boolean) {
				store.Disabled[state.key] = enabled.isFalse()
			}
		}
	}
	return store
}

func (codex) resolve(l *loader) {
	store := readTrust(l.Files)
	var all, managedOnly *Switch
	stopped := false
	for _, f := range l.Files {
		var refusal *trust.Status
		if f.Scope == Project {
			refusal = store.RefuseProject(f.needsTrust...)
		}
		for _, h := range f.Hooks {
			if h.Live() {
				h.Trust = l.standing(h, store, refusal)
			}
		}
		if refusal == nil {
			all, managedOnly = cmp.Or(f.disable, all), cmp.Or(f.managedOnly, managedOnly)
			stopped = stopped || slices.ContainsFunc(f.Problems, func(p Problem) bool { return p.Effect == StopsHost })
		}
	}
	for _, h := range l.Hooks {
		switch {
		case stopped:
			h.turnOff(HostStopped, nil)
		case all != nil && all.hooksOff:
			h.turnOff(Disabled, all)
		case managedOnly != nil && managedOnly.hooksOff && h.File.Scope != Managed:
			h.turnOff(Disabled, managedOnly)
		case h.Trust != nil && h.Trust.State != trust.Trusted:
			h.turnOff(Untrusted, nil)
		}
	}
}

// standing takes a hook through both gates; refusal is the first one's answer.
func (l *loader) standing(h *Hook, store *trust.Store, refusal *trust.Status) *trust.Status {
	t := trustee(h, keySource(h))
	status := store.Check(t)
	switch {
	case refusal != nil:
		status = *refusal
		status.Hook = t
	case h.File.Scope == Managed, l.BypassTrust && status.State != trust.Disabled:
		status = trust.Status{State: trust.Trusted, Hook: t}
	}
	return &status
}
