package trial

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"hookcap/capture"
	"hookcap/internal/agent"
	"hookcap/internal/agent/agents"
	"hookcap/internal/diagnose"
	"hookcap/internal/environ"
	"hookcap/internal/history"
	"hookcap/internal/home"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
	"hookcap/replay"
)

// A Planner turns calls into jobs.
//
// The user's own capture is run as it was, with the same command, folder and recorded
// variables. A stranger's gives only its payload, its encoding settings and, with
// the user's consent, its command.
type Planner struct {
	Project home.Project
	Own     bool          // the calls come from hookcap's own folder
	Program []string      // runs in place of each call's command
	Timeout time.Duration // replaces each hook's own
	// Note is told, once each, of the ways in which a job departs from its call.
	Note func(message string)

	configs map[agent.Agent]*settings.Config
	noted   map[string]bool
}

// Jobs returns the job that repeats each call. For a bare payload, which has no
// command, it returns one for each of the project's hooks that would get it.
func (p *Planner) Jobs(calls ...*diagnose.Analysis) (jobs []Job, err error) {
	for _, c := range calls {
		if len(p.Program) == 0 && history.PayloadOnly(c.Call) {
			jobs = append(jobs, p.configured(c.Call)...)
			continue
		}
		job, err := p.repeat(c)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, job)
	}
	if len(jobs) == 0 {
		return nil, ErrNoHook
	}
	return jobs, nil
}

func (p *Planner) repeat(c *diagnose.Analysis) (Job, error) {
	job := p.job(c)
	switch {
	case len(p.Program) > 0:
		job.Target.Command.Args = p.program(job.Target.Dir)
	case c.Command.Text == "" && len(c.Command.Args) == 0:
		return job, fmt.Errorf("the capture has lost the command of call %s; name the hook: -- PROGRAM [ARG...]", history.ShortID(c.ID))
	case p.atHome(c) && len(c.Command.Args) > 0 || c.Command.Text == "":
		job.Target.Command, job.Stranger = c.Command, !p.Own
	default:
		// The text is what the user is shown, so the file's own Args must not run.
		field := ""
		if len(c.Command.Args) > 0 && shell.IsPowerShell(c.Command.Args[0]) {
			field = shell.PowerShell
		}
		job.Target.Command = capture.Command{Text: c.Command.Text, Args: c.Agent.Argv(field, c.Command.Text)}
		job.Stranger = !p.Own
	}
	return job, nil
}

// ErrNoHook means that no payload had a hook to run on.
var ErrNoHook = errors.New("no hook of this project matches these payloads; name one: -- PROGRAM [ARG...]")

func (p *Planner) configured(c *capture.Call) []Job {
	var jobs []Job
	for _, h := range agents.All() {
		// The built-in payloads are meant for any agent's hooks.
		if h.Facts().Name != c.Host && c.Context.CodePage == 0 {
			continue
		}
		for _, hook := range p.Config(h).Live() {
			if hook.IsCommand() && p.Selector(h, hook.Event, hook.Matcher, hook.If).Accepts(c.Stdin.Data) {
				jobs = append(jobs, p.ForHook(c, h, hook))
			}
		}
	}
	return jobs
}

// Config returns what a host reads in the project.
func (p *Planner) Config(h agent.Agent) *settings.Config {
	if p.configs[h] == nil {
		if p.configs == nil {
			p.configs = map[agent.Agent]*settings.Config{}
		}
		p.configs[h] = h.Load(p.Project)
	}
	return p.configs[h]
}

// ForHook returns the job that gives a call's payload to a configured hook, as h would.
func (p *Planner) ForHook(c *capture.Call, h agent.Agent, hook *settings.Hook) Job {
	addressed := *c
	addressed.Host, addressed.Hook = h.Facts().Name, hook.Definition()
	job := p.job(diagnose.Analyze(&addressed))
	target := &job.Target
	facts, prefix := h.Facts(), ""
	if prefixer, ok := h.(agent.Prefixer); ok {
		prefix, _ = prefixer.Prefix()
	}
	for _, file := range p.Config(h).Files {
		for name, value := range file.Env {
			if !file.Dropped && name != prefix {
				target.Env = environ.Set(target.Env, name, value)
			}
		}
	}
	for _, name := range facts.PluginRootVars {
		if root := hook.File.PluginRoot; root != "" {
			target.Env = environ.Set(target.Env, name, root)
		}
	}
	if text := hook.CommandOn(runtime.GOOS); hook.Args == nil {
		target.Command = capture.Command{Text: text, Args: h.Argv(hook.Shell, text)}
		return job
	}
	placeholders := strings.NewReplacer("${"+facts.ProjectDirVar+"}", p.Project.Dir, "${"+facts.PluginRootVars[0]+"}", hook.File.PluginRoot)
	for _, arg := range append([]string{hook.Command}, hook.Args...) {
		target.Command.Args = append(target.Command.Args, placeholders.Replace(arg))
	}
	return job
}

// atHome reports whether c was recorded by this user on this kind of machine.
func (p *Planner) atHome(c *diagnose.Analysis) bool { return p.Own && c.Context.OS == runtime.GOOS }

// job returns a Job that lacks only its command.
func (p *Planner) job(c *diagnose.Analysis) Job {
	target := replay.Target{Dir: p.Project.Dir, Env: os.Environ(), Timeout: cmp.Or(p.Timeout, timeout(c.Call))}
	if name := c.Agent.Facts().ProjectDirVar; name != "" {
		target.Env = environ.Set(target.Env, name, p.Project.Dir)
	}
	names := environ.Encoding
	if p.atHome(c) {
		names = slices.Concat(names, agents.Variables())
		if info, err := os.Stat(c.Context.Dir); err == nil && info.IsDir() {
			target.Dir = c.Context.Dir
		} else {
			p.notef("%s is gone, so its calls run in %s", c.Context.Dir, target.Dir)
		}
	}
	for _, name := range names {
		value, recorded := c.Context.Env[name]
		switch {
		case len(c.Context.Env) == 0: // nothing is known of its environment
		case len(p.Program) > 0 && (name == "PATH" || name == "VIRTUAL_ENV"): // the user typed it in this shell
		case recorded && (p.Own || isLocaleName(value)):
			target.Env = environ.Set(target.Env, name, value)
		case name != c.Agent.Facts().ProjectDirVar:
			target.Env = environ.Unset(target.Env, name)
		}
	}
	return Job{Recorded: c, Call: *c.Call, Target: target}
}

// isLocaleName keeps a stranger from pointing a locale variable at a file.
func isLocaleName(value string) bool {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.:@-"
	return len(value) <= 64 && strings.Trim(value, allowed) == "" && !strings.Contains(value, "..")
}

// timeout is the hook's own limit, or else one that suits how the call went.
func timeout(c *capture.Call) time.Duration {
	switch {
	case c.Hook != nil && c.Hook.Timeout > 0:
		return c.Hook.Timeout
	case c.Result.Interrupted != "":
		return max(c.Result.Duration, time.Second)
	case c.Result.Status == capture.Unfinished:
		return 10 * time.Second
	}
	return max(time.Minute, 3*c.Result.Duration)
}

// program returns the user's program, with the paths that were typed relative to
// this folder made to work in dir.
func (p *Planner) program(dir string) []string {
	args := slices.Clone(p.Program)
	for i, arg := range args {
		if filepath.IsAbs(arg) || i == 0 && filepath.Base(arg) == arg {
			continue
		}
		here, err := os.Stat(arg)
		if err != nil || !here.Mode().IsRegular() {
			continue
		}
		if there, err := os.Stat(filepath.Join(dir, arg)); err != nil || !os.SameFile(here, there) {
			args[i], _ = filepath.Abs(arg)
			p.notef("the hook runs in %s, so %s is passed as an absolute path", dir, arg)
		}
	}
	return args
}

func (p *Planner) notef(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if p.Note == nil || p.noted[message] {
		return
	}
	if p.noted == nil {
		p.noted = map[string]bool{}
	}
	p.noted[message] = true
	p.Note(message)
}
