package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"hookcap/internal/files"
	"hookcap/internal/proc"
	"hookcap/internal/settings"
)

// What keeps hooks that are well formed from running: switches, an administrator's policy, and trust.

// unreadPolicies names the managed settings on this machine that are not kept in files which
// hookcap reads. They can add hooks, or switch all others off.
func unreadPolicies() (unread []string) {
	for _, path := range []string{filepath.Join(userDir(), "remote-settings.json"), "/Library/Managed Preferences/com.anthropic.claudecode.plist"} {
		if info, err := os.Stat(path); err == nil && info.Size() > int64(len("{}\n")) {
			unread = append(unread, "the managed settings in "+path)
		}
	}
	if key := `SOFTWARE\Policies\ClaudeCode`; proc.InRegistry(key) {
		unread = append(unread, "the managed settings in the registry, under "+key)
	}
	return unread
}

func (l *loader) applySwitches() {
	l.Unread = append(l.Unread, unreadPolicies()...)
	all, managedOnly := l.switchOn("disableAllHooks", false), l.switchOn("allowManagedHooksOnly", true)
	pluginsOnly := l.switchOn("strictPluginOnlyCustomization", true)
	for _, h := range l.Hooks {
		// Only the administrator can switch off the administrator's hooks.
		managed := h.File.Scope == settings.Managed
		if all != nil && (!managed || all.File.Scope == settings.Managed) {
			h.TurnOff(settings.Disabled, all)
		}
		if managedOnly != nil && !managed && !l.forced(h.File.PluginID) {
			h.TurnOff(settings.Disabled, managedOnly)
		}
		if pluginsOnly != nil && !managed && h.File.PluginRoot == "" {
			h.TurnOff(settings.Disabled, pluginsOnly)
		}
	}
}

// forced reports whether the administrator has enabled a plugin.
func (l *loader) forced(id string) bool {
	return slices.ContainsFunc(l.Files, func(f *settings.File) bool {
		return f.Scope == settings.Managed && !f.Dropped && f.Root.Get("enabledPlugins", id).IsTrue()
	})
}

// switchOn returns a setting if the last file to give it says true, or lists "hooks". Otherwise it returns nil.
func (l *loader) switchOn(name string, managedOnly bool) *settings.Switch {
	for _, f := range slices.Backward(l.Files) {
		switch n := f.Root.Get(name); {
		case f.Dropped || f.PluginRoot != "" || !n.Is(settings.Bool) && !n.Is(settings.Array) || managedOnly && f.Scope != settings.Managed:
		case n.IsTrue() || slices.Contains(n.Strings(), "hooks"):
			return &settings.Switch{File: f, Line: f.LineOf(n), Name: name, Fix: strconv.Quote(name) + ": false"}
		default:
			return nil
		}
	}
	return nil
}

// applyTrust turns off the hooks of a project's subagents and plugins until its folder is trusted.
// Those in its settings and skills run under -p even so.
func (l *loader) applyTrust() {
	trusted := sync.OnceValue(l.trustsFolder)
	for _, h := range l.Hooks {
		needsTrust := h.File.Scope == settings.Agent || strings.HasSuffix(h.File.PluginID, amongSkills)
		if needsTrust && h.Live() && !files.Within(userDir(), h.File.Path) && !trusted() {
			h.Off, h.Distrust = settings.Untrusted, &settings.Distrust{
				Project: true, Why: "the folder " + l.Project.Dir + " is not trusted yet",
				Fix:  "start claude in this folder without -p once, and accept its question about trust",
				Hint: "this holds only for hooks of the project's subagents, and of plugins among its skills",
			}
		}
	}
}

// stateFile returns the file in which the agent keeps the folders that are trusted, and the user's MCP servers.
func stateFile() string {
	user, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv(facts.HomeVar), user), ".claude.json")
}

// trustsFolder reports whether the user has accepted the question about trust, here or in a folder above.
func (l *loader) trustsFolder() bool {
	state := l.Tree(stateFile())
	return slices.ContainsFunc(state.Get("projects").Members(), func(folder *settings.Node) bool {
		dir := filepath.FromSlash(folder.Key)
		return folder.Get("hasTrustDialogAccepted").IsTrue() && (files.Within(dir, l.Project.Dir) || files.Same(dir, l.Project.Main))
	})
}
