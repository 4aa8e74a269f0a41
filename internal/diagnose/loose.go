package diagnose

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"hookcap/internal/agent"
	"hookcap/internal/home"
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
	switch name := strings.ToLower(filepath.Base(path)); {
	case gjson.GetBytes(head, "hook_event_name").Exists(), gjson.GetBytes(head, "session_id").Exists(), gjson.GetBytes(head, "v").Exists():
		return false
	case strings.HasSuffix(name, ".toml"), strings.HasSuffix(name, ".md"):
		return true
	default:
		return strings.HasSuffix(name, ".json") && containsAny(name, "settings", "hooks", "plugin") || bytes.Contains(head, []byte(`"hooks"`))
	}
}

// pluginRoot returns the folder of the plugin that a hooks file or a manifest would belong to.
func pluginRoot(path string) string { return filepath.Dir(filepath.Dir(path)) }

func hasManifest(root, folder string) bool {
	_, err := os.Stat(filepath.Join(root, folder))
	return err == nil
}

// readLoose reads one settings file by itself. Its place tells which project or
// plugin it belongs to; where it does not, the Config has neither.
func readLoose(h agent.Agent, path string) agent.Config {
	path, _ = filepath.Abs(path)
	c := agent.Config{Agent: h, Config: &settings.Config{}}
	name, folder, root := filepath.Base(path), filepath.Base(filepath.Dir(path)), pluginRoot(path)
	inProject := folder == ".claude" || folder == ".codex"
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
	if scope == settings.Plugin && (hasManifest(root, ".claude-plugin") || hasManifest(root, ".codex-plugin")) {
		file.PluginRoot = root
	}
	c.Files, c.Hooks = []*settings.File{file}, file.Hooks
	return c
}

// AddLoose examines what readLoose returned. Scripts and programs are looked for
// only if the file stands in its project or plugin: any other may be from another machine.
func (e *Exam) AddLoose(c agent.Config) {
	if c.Project.Dir != "" || slices.ContainsFunc(c.Files, func(f *settings.File) bool { return f.PluginRoot != "" }) {
		e.AddSettings(c)
		return
	}
	e.addConfig(newConfig(c, nil, &e.seen))
}
