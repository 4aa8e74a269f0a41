package diagnose

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
)

// IsSettings reports whether a file holds hook settings, sound or not, rather than calls.
func IsSettings(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 64<<10))
	// Without its NULs, UTF-16 can be recognised too.
	head = bytes.TrimLeft(bytes.ReplaceAll(head, []byte{0}, nil), "\xef\xbb\xbf\xff\xfe \t\r\n")
	payload := agents.Sender(head).Payload(head)
	switch name := strings.ToLower(filepath.Base(path)); {
	case payload.Has(payload.Fields.Event), payload.Has(payload.Fields.Session), payload.Has("v"):
		return false
	case settings.FormatOf(name) != settings.JSON:
		return true
	default:
		return strings.HasSuffix(name, ".json") && phrase.ContainsAny(name, "settings", "hooks", "plugin") || bytes.Contains(head, []byte(`"hooks"`))
	}
}

// ReadLoose reads one settings file by itself. Its place tells which project or
// plugin it belongs to; where it does not, the Config has neither.
func ReadLoose(h agent.Agent, path string) agent.Config {
	path, _ = filepath.Abs(path)
	c := agent.Config{Agent: h, Config: &settings.Config{}}
	name, root, inProject := filepath.Base(path), filepath.Dir(filepath.Dir(path)), false
	for _, a := range agents.All() {
		if top := agents.InFolder(a, filepath.Dir(path)); top != "" {
			root, inProject = top, true
		}
	}
	scope := settings.Project
	switch {
	case strings.HasSuffix(name, ".md"):
		scope = settings.Skill
	case !inProject && (strings.HasSuffix(name, "hooks.json") || name == "plugin.json"):
		scope = settings.Plugin
	}
	file := settings.Read(h.Interpret, path, scope)
	if file == nil {
		return c
	}
	if userHome, _ := os.UserHomeDir(); inProject && root != userHome {
		c.Project = home.Project{Dir: root, Root: root}
	}
	if scope == settings.Plugin && slices.ContainsFunc(agents.All(), func(a agent.Agent) bool {
		return a.Facts().PluginFolder != "" && files.Exists(root, a.Facts().PluginFolder)
	}) {
		file.PluginRoot = root
	}
	c.Files, c.Hooks = []*settings.File{file}, file.Hooks
	return c
}

// addLoose examines what ReadLoose returned. Scripts and programs are looked for
// only if the file stands in its project or plugin: any other may be from another machine.
func (e *exam) addLoose(c agent.Config) {
	if c.Project.Dir != "" || slices.ContainsFunc(c.Files, func(f *settings.File) bool { return f.PluginRoot != "" }) {
		e.addSettings(c, &e.disk)
	} else {
		e.addSettings(c, nil)
		e.ScriptsUnread = len(c.Hooks) > 0
	}
}
