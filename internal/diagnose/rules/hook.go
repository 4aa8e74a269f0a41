package rules

import (
	"cmp"
	"os"
	"runtime"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/diagnose/script"
	"hookcap/internal/environ"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
)

// A config is one host's settings under examination.
type config struct {
	agent.Config
	facts *agent.Facts
	hooks []*hook
	disk  *script.Disk
	seen  *Sightings
	// slow holds, for each matcher that has been tried, whether it backtracks for too long.
	slow   map[string]bool
	stalls int
}

// A hook is a settings entry under examination.
type hook struct {
	subject
	config *config
}

func newConfig(c agent.Config, d *script.Disk, seen *Sightings) *config {
	cfg := &config{Config: c, facts: c.Agent.Facts(), disk: d, seen: seen, slow: map[string]bool{}}
	for _, entry := range c.Hooks {
		// A hook that is off for a reason outside its entry will run once that is cured.
		if off := entry.Off; off == "" || off == settings.Untrusted || off == settings.FileDropped {
			cfg.hooks = append(cfg.hooks, cfg.newHook(entry))
		}
	}
	return cfg
}

// fromProblems turns the mistakes of some kinds in the settings files into findings.
func (c *config) fromProblems(fix func(*settings.File, settings.Problem) string, kinds ...settings.Kind) (found *report) {
	for _, file := range c.Files {
		for _, p := range file.Problems {
			if slices.Contains(kinds, p.Kind) {
				f := failure(p.Consequence(c.facts.Title), p.Message, cmp.Or(p.Fix, fix(file, p)))
				f.File, f.Line, f.Column, f.Detail = file.Path, p.Line, p.Column, p.Message
				found = found.and(f)
			}
		}
	}
	return found
}

func (c *config) newHook(entry *settings.Hook) *hook {
	h := &hook{config: c}
	h.subject = subject{
		host: c.Agent, facts: c.facts.On(entry.Event), project: c.Project.Dir, dir: cmp.Or(entry.Dir, c.Project.Dir), file: entry.File.Path, disk: c.disk,
		entry: entry, vars: h.variable, failsClosed: entry.OnFailure == "block",
	}
	h.event, _ = c.facts.Event(entry.Event)
	h.isSet = func(name string) bool {
		_, known := h.variable(name)
		return known || name != "" && c.facts.Mark == name || c.seen.variables[name]
	}
	if c.disk != nil {
		h.os = runtime.GOOS
		fromSettings, _ := c.Env("PATH")
		h.path = cmp.Or(fromSettings, c.seen.path, os.Getenv("PATH"))
	}
	text := entry.CommandOn(h.os)
	h.field = entry.FieldOf(h.os)
	switch {
	case !entry.IsCommand():
		h.Form = script.ExecForm
	case entry.Args != nil:
		h.read("", append([]string{text}, entry.Args...))
	case c.disk != nil || entry.Shell == shell.PowerShell:
		h.shell = c.Agent.Argv(entry.Shell, text, c.Environ()...)[0]
		fallthrough
	default:
		h.read(text, nil)
		// The shell could not fill these in, so the agent has done it first.
		if entry.Fills != nil && entry.Filled != "" && (h.ParseErr != nil || strings.Contains(text, "'${")) {
			h.read(entry.Filled, nil)
		}
	}
	return h
}

// variable returns a value that the hook is sure to find in its environment.
func (h *hook) variable(name string) (value string, known bool) {
	switch root, own := h.entry.File.PluginRoot, environ.Get(h.entry.Env, name); {
	case name == "":
		return "", false
	case own != "":
		return own, true
	case h.facts.NamesProject(name):
		return h.project, h.project != ""
	case root != "" && slices.Contains(h.facts.PluginRootVars, name):
		return root, true
	case name == script.RepositoryRoot:
		return h.config.Project.Root, h.project != ""
	case name == "HOME":
		home, err := os.UserHomeDir()
		return home, err == nil && h.disk != nil
	}
	value, from := h.config.Env(name)
	return value, from != nil
}

// fault returns an error that leads with what follows when the hook fails each time.
func (h *hook) fault(status2 bool, why, fix string) *report {
	return failure(h.ifItFails(status2), why, fix)
}

// explain makes a cause the reason that a step never starts its script, so that no vaguer rule speaks.
func (h *hook) explain(st script.Step, f *report) *report {
	h.explained = true
	return f.costs(h.ifItFails(st.MissingIs2())).about(h.Text)
}

// at places a finding at one of the entry's fields.
func (h *hook) at(field string, f *report) *report {
	return f.placed(h.file, h.entry.LineOf(field))
}

// name returns the hook's command as a capture would give it.
func (h *hook) name() string {
	if h.Form != script.ExecForm {
		return h.Text
	}
	return h.entry.String()
}

func (h *hook) matcher() agent.Matcher { return h.host.Matcher(h.entry.Event, h.entry.Matcher) }

// atMatcher places a finding at the entry's matcher, whose hooks all share it.
func (h *hook) atMatcher(f *report) *report {
	f.Shared = true
	return f.placed(h.file, h.entry.File.LineOf(h.entry.MatcherNode)).about(h.entry.Matcher)
}
