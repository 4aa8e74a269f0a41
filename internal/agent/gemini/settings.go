package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/agent/common"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/settings"
)

func userDir() string {
	user, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv(facts.HomeVar), user), facts.Folder)
}

// systemFiles returns the administrator's defaults, and the file that overrides all others.
func systemFiles() (defaults, last string) {
	dir := settings.ManagedDir("/etc/gemini-cli", "/Library/Application Support/GeminiCli", `C:\ProgramData\gemini-cli`)
	last = cmp.Or(os.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), filepath.Join(dir, facts.SettingsFile))
	return cmp.Or(os.Getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), filepath.Join(filepath.Dir(last), "system-defaults.json")), last
}

// Load also lists the hooks at the top of the repository, as off. Gemini CLI reads only the folder that it starts in.
func (client) Load(project home.Project, args ...string) *settings.Config {
	c := &settings.Config{Project: project}
	defaults, last := systemFiles()
	c.Read(Agent.Interpret, settings.Managed, defaults)
	c.Read(Agent.Interpret, settings.User, userDir(), facts.SettingsFile)
	c.Read(Agent.Interpret, settings.Project, project.Dir, facts.Folder, facts.SettingsFile)
	c.Read(Agent.Interpret, settings.Managed, last)
	var disabled []string
	stopped := slices.ContainsFunc(c.Files, func(f *settings.File) bool { return f.Dropped })
	for _, f := range c.Files {
		disabled = append(disabled, f.Root.Get("hooksConfig", "disabled").Strings()...)
	}
	var off *settings.Switch
	if n, f := c.Setting("hooksConfig", "enabled"); n.IsFalse() {
		off = &settings.Switch{File: f, Line: f.LineOf(n), Name: "hooksConfig.enabled", Fix: `"enabled": true`}
	}
	distrust := distrustOf(c, args)
	readExtensions(c, args)
	if project.Root != project.Dir && project.Root != "" {
		if top := c.Read(Agent.Interpret, settings.Project, project.Root, facts.Folder, facts.SettingsFile); top != nil {
			for _, h := range top.Hooks {
				h.TurnOff(settings.Elsewhere, nil)
			}
		}
	}
	first := map[string]*settings.Hook{}
	for _, h := range c.Hooks {
		h.Filled, h.Dir = fill(strings.NewReplacer(h.Fills...).Replace(h.Command), project.Dir), project.Dir
		switch key := h.Identity() + h.Matcher; {
		case stopped:
			h.TurnOff(settings.HostStopped, nil)
		case off != nil:
			h.TurnOff(settings.Disabled, off)
		case slices.Contains(disabled, cmp.Or(h.Name, h.Command)):
			h.Distrust = &settings.Distrust{Chosen: true, Why: "it is listed in hooksConfig.disabled", Fix: "take it off that list, or use /hooks enable"}
			h.TurnOff(settings.Untrusted, nil)
		case distrust != nil && h.File.Scope != settings.Plugin:
			h.Distrust = distrust
			h.TurnOff(settings.Untrusted, nil)
		case h.Live() && first[key] != nil:
			h.Off, h.DuplicateOf = settings.Duplicate, first[key]
		case h.Live():
			first[key] = h
		}
	}
	return c
}

// distrustOf is nil for a folder about which nothing is decided, as Gemini CLI then asks, or refuses to start.
func distrustOf(c *settings.Config, args common.Args) *settings.Distrust {
	const variable = "GEMINI_CLI_TRUST_WORKSPACE"
	distrust := &settings.Distrust{Project: true, Why: "the folder is marked as not trusted", Fix: "trust it with /permissions in " + facts.Title}
	checked, _ := c.Setting("security", "folderTrust", "enabled")
	switch {
	case args.Has("--skip-trust"):
		return nil
	case os.Getenv(variable) == "false":
		distrust.Why, distrust.Fix = variable+" is false", "unset "+variable
		return distrust
	case os.Getenv(variable) == "true", checked.IsFalse():
		return nil
	}
	var nearest settings.Node
	for _, rule := range c.Tree(userDir(), "trustedFolders.json").Members() {
		folder := rule.Key
		if rule.Text == "TRUST_PARENT" {
			folder = filepath.Dir(folder)
		}
		if files.Within(files.FollowLinks(folder), c.Project.Dir) && len(rule.Key) > len(nearest.Key) {
			nearest = *rule
		}
	}
	if nearest.Text == "DO_NOT_TRUST" {
		return distrust
	}
	return nil
}
