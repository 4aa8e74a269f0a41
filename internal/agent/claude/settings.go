package claude

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/settings"
)

// A loader reads Claude Code's files for one project.
type loader struct {
	*settings.Config
	// These come from its arguments.
	flags      *settings.File
	without    []settings.Scope // of User, Project and Local, those that are not loaded
	pluginDirs []string
}

func (client) Load(project home.Project) *settings.Config { return newLoader(project, nil).load() }

// A plugin's hook is told which plugin it is from.
func (client) Search(project home.Project) iter.Seq[[]*settings.Hook] {
	return func(yield func([]*settings.Hook) bool) {
		l := newLoader(project, nil)
		stages := []func(){l.loadMain, l.loadRest}
		if root := os.Getenv(pluginRootVar); root != "" {
			stages = slices.Insert(stages, 0, func() { plugin{root: root}.loadHooks(l) })
		}
		for _, stage := range stages {
			read := len(l.Hooks)
			if stage(); !yield(l.Hooks[read:]) {
				return
			}
		}
	}
}

func userDir() string { return settings.UserDir(facts.HomeVar, facts.Folder) }

func administratorDir() string {
	switch runtime.GOOS {
	case "darwin":
		return settings.ManagedDir("/Library/Application Support/ClaudeCode")
	case "windows":
		return settings.ManagedDir(`C:\Program Files\ClaudeCode`)
	}
	return settings.ManagedDir("/etc/claude-code")
}

// loadMain adds the few files that are at fixed places.
func (l *loader) loadMain() {
	user := userDir()
	if user != "" && !slices.Contains(l.without, settings.User) {
		l.Read(interpret, settings.User, user, "settings.json")
	}
	if !slices.Contains(l.without, settings.Project) {
		l.Read(interpret, settings.Project, l.Project.Dir, facts.Folder, "settings.json")
	}
	if !slices.Contains(l.without, settings.Local) {
		l.Read(interpret, settings.Local, l.Project.Dir, facts.Folder, localFile)
		l.Read(interpret, settings.Local, l.Project.Root, facts.Folder, localFile)
	}
	l.Add(l.flags)
	managed := administratorDir()
	l.Read(interpret, settings.Managed, managed, "managed-settings.json")
	for _, path := range files.In(filepath.Join(managed, "managed-settings.d")) {
		if filepath.Ext(path) == ".json" && !strings.HasPrefix(filepath.Base(path), ".") {
			l.Read(interpret, settings.Managed, path)
		}
	}
}

// loadRest adds the files that take a search.
func (l *loader) loadRest() {
	for _, p := range l.plugins() {
		p.load(l)
	}
	var dirs []string
	user := userDir()
	if user != "" && !slices.Contains(l.without, settings.User) {
		dirs = append(dirs, user)
	}
	if !slices.Contains(l.without, settings.Project) {
		for _, dir := range files.DownTo(l.Project.Root, l.Project.Dir) {
			if dir = filepath.Join(dir, facts.Folder); !files.Same(dir, user) {
				dirs = append(dirs, dir)
			}
		}
	}
	for _, dir := range dirs {
		first := len(l.Hooks)
		l.readSkills(filepath.Join(dir, "skills"))
		// The user's skill wins over a project's of the same name.
		for _, h := range l.Hooks[first:] {
			if name := filepath.Base(filepath.Dir(h.File.Path)); dir != user && dirs[0] == user && files.Exists(user, "skills", name, "SKILL.md") {
				h.TurnOff(settings.Shadowed, nil)
			}
		}
		l.readMarkdown(settings.Skill, filepath.Join(dir, "commands"), markdownDepth)
		l.readMarkdown(settings.Agent, filepath.Join(dir, "agents"), markdownDepth)
	}
}

// markdownDepth bounds the search for agents and commands, which links can make endless.
const markdownDepth = 3

// readSkills reads a skill's folder, or a folder of them.
func (l *loader) readSkills(dir string) {
	for _, skill := range append(files.In(dir), dir) {
		l.readMarkdown(settings.Skill, filepath.Join(skill, "SKILL.md"), 0)
	}
}

// readMarkdown adds the Markdown files at or below path that have hooks.
func (l *loader) readMarkdown(scope settings.Scope, path string, depth int) {
	if filepath.Ext(path) != ".md" {
		if depth > 0 {
			for _, entry := range files.In(path) {
				l.readMarkdown(scope, entry, depth-1)
			}
		}
		return
	}
	raw, _ := files.Read(path)
	if !settings.MayHaveHooks(raw) {
		return
	}
	if target, _ := filepath.EvalSymlinks(path); !l.First(target) {
		return
	}
	if f := settings.Parse(interpret, path, scope, raw); len(f.Hooks)+len(f.Problems) > 0 {
		l.Add(f)
	}
}

// load reads all the files, and decides which hooks are live.
func (l *loader) load() *settings.Config {
	l.loadMain()
	all, managedOnly := l.switchOn("disableAllHooks", false), l.switchOn("allowManagedHooksOnly", true)
	l.loadRest()
	for _, h := range l.Hooks {
		// Only the administrator can switch off the administrator's hooks.
		managed := h.File.Scope == settings.Managed
		if all != nil && (!managed || all.File.Scope == settings.Managed) {
			h.TurnOff(settings.Disabled, all)
		}
		if managedOnly != nil && !managed {
			h.TurnOff(settings.Disabled, managedOnly)
		}
	}
	deduplicate(l.Hooks)
	return l.Config
}

// switchOn returns a boolean setting if the last file to give it says true, and else nil.
func (l *loader) switchOn(name string, managedOnly bool) *settings.Switch {
	for _, f := range slices.Backward(l.Files) {
		switch n := f.Root.Get(name); {
		case f.Dropped || !n.Is(settings.Bool) || managedOnly && f.Scope != settings.Managed:
		case n.IsTrue():
			return &settings.Switch{File: f, Line: f.LineOf(n), Name: name, Fix: strconv.Quote(name) + ": false"}
		default:
			return nil
		}
	}
	return nil
}

// deduplicate keeps the last of identical hooks. Claude Code does so after matching,
// so those under different matchers all stay live.
func deduplicate(hooks []*settings.Hook) {
	last := map[string]*settings.Hook{}
	for _, h := range slices.Backward(hooks) {
		if !h.Live() {
			continue
		}
		matcher := h.Matcher
		if matcher == "*" {
			matcher = ""
		}
		key := h.Identity() + fmt.Sprintf("%q %q", h.OnDisk, matcher)
		if last[key] != nil {
			h.Off, h.DuplicateOf = settings.Duplicate, last[key]
		} else {
			last[key] = h
		}
	}
}
