package trial

import (
	"cmp"
	"runtime"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/diagnose"
	"hookcap/internal/environ"
	"hookcap/internal/files"
	"hookcap/internal/history"
	"hookcap/internal/settings"
)

type configKey struct {
	agent, dir string
}

func (p *Planner) configured(c *capture.Call) []Job {
	var jobs []Job
	for _, h := range agents.All() {
		// The built-in payloads are meant for any agent's hooks.
		if h.Facts().Name != c.Host && c.Context.CodePage == 0 {
			continue
		}
		for _, hook := range p.Heeded(h).Live() {
			if hook.IsCommand() && strings.Contains(hook.String(), p.Hook) && p.Selector(h, hook.Event, hook.Matcher, hook.If).Accepts(c.Stdin.Data) {
				jobs = append(jobs, p.ForHook(c, h, hook))
			}
		}
	}
	return jobs
}

// Config returns what a host reads in the project.
func (p *Planner) Config(h agent.Agent) *settings.Config { return p.configIn(h, p.Project.Dir) }

// Heeded is like Config. If the project does not use the agent, it leaves out the files that belong to another agent.
func (p *Planner) Heeded(h agent.Agent) agent.Config {
	return agent.Config{Agent: h, Config: p.Config(h)}.Heeded()
}

func (p *Planner) configIn(h agent.Agent, dir string) *settings.Config {
	key := configKey{h.Facts().Name, dir}
	if p.configs[key] == nil {
		if p.configs == nil {
			p.configs = map[configKey]*settings.Config{}
		}
		project := p.Project
		project.Dir = dir
		config := h.Load(project)
		if p.Env != nil {
			config = agent.Config{Config: config}.Only(func(f *settings.File) bool { return files.Within(project.Root, f.Path) }).Config
		}
		p.configs[key] = config
	}
	return p.configs[key]
}

// ForHook returns the job that gives a call's payload to a configured hook, as h would.
func (p *Planner) ForHook(c *capture.Call, h agent.Agent, hook *settings.Hook) Job {
	addressed := *c
	addressed.Host, addressed.Hook = h.Facts().Name, hook.Definition()
	job := p.job(diagnose.Analyze(&addressed), site{project: p.Project.Dir, dir: cmp.Or(hook.Dir, p.Project.Dir), plugin: hook.File.PluginRoot, entry: hook})
	job.Target.Command = p.commandOf(h, hook)
	for _, name := range h.Facts().PluginRootVars {
		if root := hook.File.PluginRoot; root != "" {
			job.Target.Env = environ.Set(job.Target.Env, name, root)
		}
	}
	return job
}

// commandOf returns what h starts for a configured hook.
func (p *Planner) commandOf(h agent.Agent, hook *settings.Hook) capture.Command {
	if text := cmp.Or(hook.Filled, hook.CommandOn(runtime.GOOS)); hook.Args == nil {
		return capture.Command{Text: text, Args: h.Argv(hook.Shell, text, p.Config(h).Environ()...)}
	}
	return capture.Command{Args: mapped(append([]string{hook.Command}, hook.Args...), p.placeholders(h, hook).Replace)}
}

// placeholders fills in the folders that an agent itself puts into a hook's command.
func (p *Planner) placeholders(h agent.Agent, hook *settings.Hook) *strings.Replacer {
	pairs := []string{"${" + h.Facts().ProjectDirVar + "}", p.Project.Dir}
	for _, name := range h.Facts().PluginRootVars {
		pairs = append(pairs, "${"+name+"}", hook.File.PluginRoot)
	}
	return strings.NewReplacer(append(pairs, hook.Fills...)...)
}

// entryEnv returns the variables that a call's own entry gives it today.
func (p *Planner) entryEnv(c *diagnose.Analysis, site site, project string) []string {
	entry := site.entry
	for _, h := range p.configIn(c.Agent, project).Hooks {
		// The entry of an exec form with an option in it cannot be told while the call is recorded.
		known := c.Hook != nil || site.plugin != ""
		if entry == nil && len(h.Env)+len(h.Secrets) > 0 && known && h.Event == cmp.Or(c.Hook, &capture.Definition{Event: c.Event}).Event &&
			(h.File.PluginRoot == "" || site.plugin == "" || files.Same(h.File.PluginRoot, site.plugin)) && p.couldHaveRun(c, h, nil) {
			entry = h
		}
	}
	if entry == nil {
		return nil
	}
	for _, name := range entry.Secrets {
		if environ.Get(p.environ(), name) == "" {
			p.notef("%s holds a secret of a plugin, which hookcap does not read; if the hook reads that variable, set it first", name)
		}
	}
	return entry.Env
}

// noteOutdated says where a call is run as it was recorded, though the agent would now run it otherwise.
func (p *Planner) noteOutdated(c *diagnose.Analysis, job Job) {
	config := p.configIn(c.Agent, job.project)
	known := c.Hook != nil && slices.ContainsFunc(config.Files, func(f *settings.File) bool { return f.Path == c.Hook.File })
	if known && !slices.ContainsFunc(config.Hooks, func(h *settings.Hook) bool { return h.String() == c.Command.String() || p.couldHaveRun(c, h, nil) }) {
		p.notef("%s no longer has the command %s, which runs here as it was recorded; hookcap fire tries today's hooks", c.Hook.File, history.HookName(c.Command))
	}
	for _, name := range environ.Encoding {
		if strings.HasPrefix(name, "PYTHON") && c.Context.Env[name] != "" && environ.Get(p.environ(), name) == "" && !slices.Contains(job.configured, name) {
			p.notef("%s is set as it was recorded, though neither the settings nor this shell set it now", name)
		}
	}
}
