package diagnose

import (
	"cmp"
	"os"
	"runtime"

	"hookcap/internal/agent"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
)

// A config is one host's settings under examination.
type config struct {
	agent.Config
	hooks []*hook
	// disk is nil for a loose file, whose project and machine are not known.
	disk *disk
	seen *sightings
	// slow holds, for each matcher that has been tried, whether it backtracks for too long.
	slow   map[string]bool
	stalls int
}

// A hook is a settings entry under examination.
type hook struct {
	subject
	entry  *settings.Hook
	config *config
}

func newConfig(c agent.Config, d *disk, seen *sightings) *config {
	cfg := &config{Config: c, disk: d, seen: seen, slow: map[string]bool{}}
	for _, entry := range c.Hooks {
		// A hook that is off for a reason outside its entry will run once that is cured.
		if off := entry.Off; off == "" || off == settings.Untrusted || off == settings.FileDropped {
			cfg.hooks = append(cfg.hooks, cfg.newHook(entry))
		}
	}
	return cfg
}

func (c *config) newHook(entry *settings.Hook) *hook {
	h := &hook{entry: entry, config: c}
	h.subject = subject{
		host: c.Agent, project: c.Project.Dir, dir: c.Project.Dir, file: entry.File.Path, disk: c.disk,
		vars: h.variable, failsClosed: entry.OnFailure == "block",
	}
	h.event, _ = c.Agent.Facts().Event(entry.Event)
	h.isSet = func(name string) bool {
		_, known := h.variable(name)
		return known || c.seen.variables[name]
	}
	if c.disk != nil {
		h.os = runtime.GOOS
		fromSettings, _ := c.Env("PATH")
		h.path = cmp.Or(fromSettings, c.seen.path, os.Getenv("PATH"))
	}
	text := entry.CommandOn(h.os)
	switch {
	case !entry.IsCommand():
		h.form = execForm
		return h
	case entry.Args != nil:
		h.command = execCommand(append([]string{text}, entry.Args...), h.vars)
		return h
	case c.disk != nil:
		h.shell = c.Agent.Argv(entry.Shell, text)[0]
	}
	if entry.Shell == shell.PowerShell || shell.IsPowerShell(h.shell) {
		h.command = powerShellCommand(text, h.vars)
	} else {
		h.command = posixCommand(text, h.vars)
	}
	return h
}

// variable returns a value that the hook is sure to find in its environment.
func (h *hook) variable(name string) (value string, known bool) {
	switch name {
	case h.host.Facts().ProjectDirVar:
		return h.project, h.project != ""
	case "CLAUDE_PLUGIN_ROOT", "PLUGIN_ROOT":
		if root := h.entry.File.PluginRoot; root != "" {
			return root, true
		}
	case "HOME":
		home, err := os.UserHomeDir()
		return home, err == nil && h.disk != nil
	}
	value, from := h.config.Env(name)
	return value, from != nil
}

// fault returns an error that leads with what follows when the hook fails each time.
func (h *hook) fault(status2 bool, why, fix string) Finding {
	return Finding{Severity: Error, Message: h.ifItFails(status2) + ": " + why, Fix: fix}
}

// at places a finding at one of the entry's fields.
func (h *hook) at(field string, f Finding) Finding {
	f.File, f.Line = h.entry.File.Path, h.entry.LineOf(field)
	return f
}

// name returns the hook's command as a capture would give it.
func (h *hook) name() string {
	if h.form != execForm {
		return h.text
	}
	return h.entry.String()
}

func (h *hook) matcher() agent.Matcher { return h.host.Matcher(h.entry.Event, h.entry.Matcher) }

// atMatcher places a finding at the entry's matcher, whose hooks all share it.
func (h *hook) atMatcher(f Finding) []Finding {
	f.File, f.Line, f.detail, f.shared = h.file, h.entry.File.LineOf(h.entry.MatcherNode), h.entry.Matcher, true
	return one(f)
}
