package settings

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// claude is Claude Code's dialect.
type claude struct{}

func claudeUserDir() string { return userDir("CLAUDE_CONFIG_DIR", ".claude") }

func claudeManagedDir() string {
	switch runtime.GOOS {
	case "darwin":
		return managedDir("/Library/Application Support/ClaudeCode")
	case "windows":
		return managedDir(`C:\Program Files\ClaudeCode`)
	}
	return managedDir("/etc/claude-code")
}

func (claude) loadMain(l *loader) {
	user := claudeUserDir()
	if user != "" && !slices.Contains(l.Without, User) {
		l.read(User, user, "settings.json")
	}
	if !slices.Contains(l.Without, Project) {
		l.read(Project, l.Project.Dir, ".claude", "settings.json")
	}
	if !slices.Contains(l.Without, Local) {
		l.read(Local, l.Project.Dir, ".claude", "settings.local.json")
		l.read(Local, l.Project.Root, ".claude", "settings.local.json")
	}
	l.add(l.Flags)
	managed := claudeManagedDir()
	l.read(Managed, managed, "managed-settings.json")
	for _, path := range entries(filepath.Join(managed, "managed-settings.d")) {
		if filepath.Ext(path) == ".json" && !strings.HasPrefix(filepath.Base(path), ".") {
			l.read(Managed, path)
		}
	}
}

func (claude) loadRest(l *loader) {
	for _, p := range claudePlugins(l) {
		p.load(l)
	}
	var dirs []string
	user := claudeUserDir()
	if user != "" && !slices.Contains(l.Without, User) {
		dirs = append(dirs, user)
	}
	if !slices.Contains(l.Without, Project) {
		for _, dir := range downTo(l.Project.Root, l.Project.Dir) {
			if dir = filepath.Join(dir, ".claude"); !sameFile(dir, user) {
				dirs = append(dirs, dir)
			}
		}
	}
	for _, dir := range dirs {
		first := len(l.Hooks)
		readSkills(l, filepath.Join(dir, "skills"))
		// The user's skill wins over a project's of the same name.
		for _, h := range l.Hooks[first:] {
			if name := filepath.Base(filepath.Dir(h.File.Path)); dir != user && dirs[0] == user && exists(user, "skills", name, "SKILL.md") {
				h.turnOff(Shadowed, nil)
			}
		}
		readMarkdown(l, Skill, filepath.Join(dir, "commands"), markdownDepth)
		readMarkdown(l, Agent, filepath.Join(dir, "agents"), markdownDepth)
	}
}

// markdownDepth bounds the search for agents and commands, which links can make endless.
const markdownDepth = 3

// readSkills reads a skill's folder, or a folder of them.
func readSkills(l *loader, dir string) {
	for _, skill := range append(entries(dir), dir) {
		readMarkdown(l, Skill, filepath.Join(skill, "SKILL.md"), 0)
	}
}

// readMarkdown adds the Markdown files at or below path that have hooks.
func readMarkdown(l *loader, scope Scope, path string, depth int) {
	if filepath.Ext(path) != ".md" {
		if depth > 0 {
			for _, entry := range entries(path) {
				readMarkdown(l, scope, entry, depth-1)
			}
		}
		return
	}
	raw, err := readRegular(path)
	if err != nil || !mayHaveHooks(raw) {
		return
	}
	if target, _ := filepath.EvalSymlinks(path); !l.first(target) {
		return
	}
	if f := Parse(l.Host, path, scope, raw); len(f.Hooks)+len(f.Problems) > 0 {
		l.add(f)
	}
}

func (claude) resolve(l *loader) {
	var all, managedOnly *Switch
	for _, f := range l.Files {
		if f.disable != nil && !f.Dropped {
			all = f.disable
		}
		if f.managedOnly != nil && !f.Dropped {
			managedOnly = f.managedOnly
		}
	}
	for _, h := range l.Hooks {
		// Only the administrator can switch off the administrator's hooks.
		managed := h.File.Scope == Managed
		if all != nil && all.hooksOff && (!managed || all.File.Scope == Managed) {
			h.turnOff(Disabled, all)
		}
		if managedOnly != nil && managedOnly.hooksOff && !managed {
			h.turnOff(Disabled, managedOnly)
		}
	}
	deduplicate(l.Hooks)
}

// deduplicate keeps the last of identical hooks. The host does so after matching,
// so those under different matchers all stay live.
func deduplicate(hooks []*Hook) {
	last := map[string]*Hook{}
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
			h.Off, h.DuplicateOf = Duplicate, last[key]
		} else {
			last[key] = h
		}
	}
}

// Identity is equal for the hooks of which Claude Code runs only one, the last,
// when several of them match a call. It disregards wrapping.
func (h *Hook) Identity() string {
	owner := h.File.PluginRoot
	if h.File.Format == FrontMatter {
		owner = h.File.Path
	}
	shell := h.Shell
	if shell == "bash" {
		shell = ""
	}
	return fmt.Sprintf("%q %q %t", []string{owner, h.Event, h.Type, h.Command, h.Target, shell, h.If}, h.Args, h.Args != nil)
}
