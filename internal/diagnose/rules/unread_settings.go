package rules

import (
	"path/filepath"
	"slices"

	"hookcap/capture"
	"hookcap/internal/files"
	"hookcap/internal/history"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

// spare is the name of a file that is kept as an example or a backup.
const spare lazy.Pattern = `(?i)example|sample|template|backup|\.bak|\.old|\.orig|disabled|snippet|\.dist|schema|windows|linux|macos`

// unreadSettings finds hooks in a file that the agent does not read.
func unreadSettings(c *config) (found *report) {
	if !c.Searched() {
		return nil
	}
	for _, path := range c.strayFiles() {
		file := settings.Read(c.Agent.Interpret, path, settings.Project)
		if file == nil || spare.In(filepath.Base(path)) || slices.ContainsFunc(c.Files, func(f *settings.File) bool { return files.Same(f.Path, path) }) {
			continue
		}
		// A file that some tool merges into the settings, or a plugin's, has done its job.
		lost := slices.DeleteFunc(file.Hooks, func(h *settings.Hook) bool {
			return !isEvent(c.Agent, h.Event) || phrase.ContainsAny(h.Command, c.facts.PluginRootVars...) || slices.ContainsFunc(c.Hooks, func(read *settings.Hook) bool {
				return read.Event == h.Event && history.HookName(capture.Command{Text: read.String()}) == history.HookName(capture.Command{Text: h.String()})
			})
		})
		if len(lost) > 0 {
			name, inside := files.Below(c.Project.Dir, path)
			if !inside {
				name = path
			}
			f := failure(phrase.Count(len(lost), "hook")+" will never run", c.facts.Title+" does not read "+filepath.ToSlash(name),
				"move them to "+c.facts.Folder+"/"+c.facts.SettingsFile+`, under "hooks"`)
			if f.File, f.Line = path, lost[0].Line; len(lost) == len(file.Hooks) { // any other would then run twice
				f.Edit = c.adopt(file)
			}
			found = found.and(f)
		}
	}
	return found
}

// strayFiles lists the places where people put hooks by mistake.
func (c *config) strayFiles() (paths []string) {
	user := settings.UserDir(c.facts.HomeVar, c.facts.Folder)
	for _, folder := range []string{filepath.Join(c.Project.Dir, c.facts.Folder), user} {
		for _, path := range slices.Concat(files.In(folder), files.In(filepath.Join(folder, "hooks")), []string{folder + ".json"}) {
			name := filepath.Base(path)
			if phrase.ContainsAny(name, "hook", "setting", "config", c.facts.Name) && phrase.Listed(".json .jsonc .toml", filepath.Ext(name)) && (filepath.Ext(name) != ".toml" || slices.Contains(c.facts.Formats, settings.TOML)) {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
