package claude

import (
	"cmp"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/settings"
)

// A loader reads Claude Code's files for one project.
type loader struct {
	*settings.Config
	// These come from its arguments.
	flags                 *settings.File
	without               []settings.Scope // of User, Project and Local, those that are not loaded
	pluginDirs, addedDirs []string

	oneFolder bool // the release reads local settings only where it starts
}

func (client) Load(project home.Project, args ...string) *settings.Config {
	return newLoader(project, args).load()
}

// Search starts with the plugin that the environment names, if it names one.
func (client) Search(project home.Project, args ...string) iter.Seq[[]*settings.Hook] {
	return func(yield func([]*settings.Hook) bool) {
		l := newLoader(project, args)
		stages := []func(){l.loadMain, l.loadRest}
		if root := os.Getenv(pluginRootVar); root != "" {
			stages = slices.Insert(stages, 0, func() { plugin{root: root}.loadHooks(l) })
		}
		for _, stage := range stages {
			read := len(l.Hooks)
			stage()
			if l.setTimeouts(); !yield(l.Hooks[read:]) {
				return
			}
		}
	}
}

func userDir() string { return settings.UserDir(facts.HomeVar, facts.Folder) }

// loadMain adds the few files that are at fixed places.
func (l *loader) loadMain() {
	user := userDir()
	if user != "" && !slices.Contains(l.without, settings.User) {
		l.Read(Agent.Interpret, settings.User, user, "settings.json")
	}
	if !slices.Contains(l.without, settings.Project) {
		l.Read(Agent.Interpret, settings.Project, l.Project.Dir, facts.Folder, "settings.json")
	}
	if !slices.Contains(l.without, settings.Local) {
		for _, dir := range l.Project.Checkouts() {
			if dir == l.Project.Dir || !l.oneFolder {
				l.Read(Agent.Interpret, settings.Local, dir, facts.Folder, localFile)
			}
		}
	}
	l.Add(l.flags)
	managed := settings.ManagedDir("/etc/claude-code", "/Library/Application Support/ClaudeCode", `C:\Program Files\ClaudeCode`)
	l.Read(Agent.Interpret, settings.Managed, managed, "managed-settings.json")
	for _, path := range files.In(filepath.Join(managed, "managed-settings.d")) {
		if filepath.Ext(path) == ".json" && !strings.HasPrefix(filepath.Base(path), ".") {
			l.Read(Agent.Interpret, settings.Managed, path)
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
	for _, p := range l.pluginsAmongSkills(dirs) {
		p.load(l)
	}
	for _, dir := range l.addedDirs {
		l.readSkills(filepath.Join(dir, facts.Folder, "skills"))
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
	raw, err := files.Read(path)
	if err != nil && files.IsFile(path) {
		l.Unread = append(l.Unread, fmt.Sprintf("%s (%v)", path, err))
	}
	if settings.MayHaveHooks(raw) && l.First(files.FollowLinks(path)) {
		l.AddIfAboutHooks(settings.Parse(Agent.Interpret, path, scope, raw))
	}
}

// load reads all the files, and decides which hooks are live.
func (l *loader) load() *settings.Config {
	l.loadMain()
	l.loadRest()
	l.applySwitches()
	l.applyTrust()
	l.setTimeouts()
	deduplicate(l.Hooks)
	l.listElsewhere()
	return l.Config
}

// setTimeouts applies the variable that lengthens the short time which hooks have at the end of a session.
func (l *loader) setTimeouts() {
	const name = "CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS"
	value, _ := l.Env(name)
	milliseconds, _ := strconv.Atoi(cmp.Or(value, os.Getenv(name)))
	for _, h := range l.Hooks {
		if limit := time.Duration(milliseconds) * time.Millisecond; h.Event == "SessionEnd" && limit > 0 {
			h.Timeout = min(limit, cmp.Or(h.Timeout, limit))
		}
	}
}

// listElsewhere lists the hooks of the folders above, which people expect to apply here too.
// Their files are not among the Files, as nothing else in them applies either.
func (l *loader) listElsewhere() {
	user, _ := os.UserHomeDir()
	for dir := l.Project.Dir; dir != filepath.Dir(dir) && !files.Exists(dir, ".git") && len(l.without) == 0; {
		if dir = filepath.Dir(dir); files.Same(dir, user) {
			return
		}
		for _, name := range []string{"settings.json", localFile} {
			path, scope := filepath.Join(dir, facts.Folder, name), settings.Project
			if name == localFile {
				scope = settings.Local
			}
			if !l.First(path) {
				continue
			}
			for _, h := range cmp.Or(settings.Read(Agent.Interpret, path, scope), &settings.File{}).Hooks {
				h.Off, l.Hooks = settings.Elsewhere, append(l.Hooks, h)
			}
		}
	}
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
